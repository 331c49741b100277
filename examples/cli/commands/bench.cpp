#include <assay/profile/bench.hpp>

#include "../command.hpp"

namespace cli {
namespace {

class bench_command : public command {
public:
    static constexpr std::string_view name = "bench";
    static constexpr std::string_view purpose = "Tell which benchmarks of a second run are slower";
    static constexpr std::string_view examples =
        "  assay bench old.json new.json\n"
        "  assay bench old.gemm.csv new.gemm.csv --key Operation,m,n,k --threshold 3\n"
        "  assay bench old.txt new.txt --ignore note --fail-on slower -o bench.html";

    void declare(flag_set& flags) override {
        flags.option("OLD", "", old_file_, "The earlier results, in any format that assay report reads");
        flags.require_last();
        flags.option("NEW", "", new_file_, "The later results");
        flags.require_last();
        flags.list("--key", "COLUMN,..", options_.keys, "Match rows on these (default: the name and all arguments)");
        flags.list("--ignore", "COLUMN,..", options_.ignored_columns, "Do not match rows on these");
        flags.option("--threshold", "PERCENT", threshold_, "The least change that counts (default: 5)");
        flags.option("--alpha", "P", options_.alpha, "The chance of any false alarm in a run (default: 0.05)");
        flags.list("--fail-on", "CHANGE,..", fail_on_,
                   "Of slower, broken, removed (the default), added, unclear, faster; or none");
        flags.option("--value", "COLUMN", options_.value, "The measurement to compare (default: the time)");
        flags.option("--unit", "s|ms|us|ns", options_.unit, "Of times whose heading gives none (default: s)");
        flags.toggle("--higher-is-better", options_.higher_is_better, "For a --value that is not plainly a rate");
        flags.list("--sort", "COLUMN,..", sort_, "Order the rows, smallest first");
        flags.toggle("--descending", descending_, "Sort largest first");
    }

    assay::summary run(invocation& call) override {
        call.reads(old_file_);
        call.reads(new_file_);
        options_.threshold = threshold_.share;
        if (!fail_on_.empty()) options_.fail_on.clear();
        for (const std::string& word : fail_on_) {
            if (word != "none") options_.fail_on.push_back(change_named(word));
        }
        for (const std::string& column : sort_) options_.sort.push_back({column, descending_});
        if (descending_ && sort_.empty()) throw assay::error("--descending needs --sort COLUMN");
        options_.progress = call.progress();
        assay::summary totals = assay::compare_benchmarks(old_file_, new_file_, call.writer(), options_);
        if (call.flags.compat) totals.warnings.emplace_back("bench has only one layout, so --compat changes nothing");
        return totals;
    }

private:
    static assay::bench_change change_named(const std::string& word) {
        try {
            return assay::parse_bench_change(word);
        } catch (const assay::error& problem) {
            throw assay::error(std::string("--fail-on: ") + problem.what());
        }
    }

    std::filesystem::path old_file_;
    std::filesystem::path new_file_;
    percentage threshold_{assay::bench_options().threshold};
    std::vector<std::string> fail_on_;
    std::vector<std::string> sort_;
    bool descending_ = false;
    assay::bench_options options_;
};

const registration<bench_command> bench_registration;

}  // namespace
}  // namespace cli
