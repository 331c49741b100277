#include <assay/profile/bench.hpp>
#include <assay/results/gunzip.hpp>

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
        "  assay bench old_traces/ new_traces/ --include 'gemm|attention'\n"
        "  assay bench old.txt new.txt --ignore note --fail-on slower -o bench.html";

    void declare(flag_set& flags) override {
        flags.option("OLD", "", old_file_,
                     "The earlier results: a file that assay report reads, or a folder of repetitions");
        flags.option("NEW", "", new_file_, "The later results");
        flags.option("--old", "FILE", old_files_, "A repetition of the earlier run, repeatable");
        flags.option("--new", "FILE", new_files_, "A repetition of the later run, repeatable");
        flags.option("--include", "REGEX", options_.include, "Only names that hold this pattern, repeatable");
        flags.option("--exclude", "REGEX", options_.exclude, "No names that hold this pattern, repeatable");
        flags.list("--key", "COLUMN,..", options_.keys, "Match rows on these (default: the name and all arguments)");
        flags.list("--ignore", "COLUMN,..", options_.ignored_columns, "Do not match rows on these");
        flags.option("--threshold", "PERCENT", threshold_, "The least change that counts (default: 5)");
        flags.option("--alpha", "P", options_.alpha, "The chance of any false alarm in a run (default: 0.05)");
        flags.list("--fail-on", "CHANGE,..", fail_on_,
                   "Of slower, broken, removed (the default), added, unclear, faster; or none");
        flags.option("--value", "COLUMN", options_.value, "The measurement to compare (default: the time)");
        flags.option("--unit", "s|ms|us|ns", options_.unit, "Of times whose heading gives none (default: s)");
        flags.toggle("--higher-is-better", options_.higher_is_better, "For a --value that is not plainly a rate");
        flags.toggle("--lower-is-better", options_.lower_is_better, "For a --value that only looks like a rate");
        flags.list("--sort", "COLUMN,..", sort_, "Order the rows, smallest first");
        flags.toggle("--descending", descending_, "Sort largest first");
    }

    assay::summary run(invocation& call) override {
        if (old_file_ && !new_file_) throw assay::error("NEW is required; or give every file with --old or --new");
        if (old_file_) old_files_.insert(old_files_.begin(), *old_file_);
        if (new_file_) new_files_.insert(new_files_.begin(), *new_file_);
        if (old_files_.empty() || new_files_.empty())
            throw assay::error("OLD and NEW are required; see assay bench --help");
        for (const std::filesystem::path& file : old_files_) call.reads(file);
        for (const std::filesystem::path& file : new_files_) call.reads(file);
        options_.decompress = assay::gunzip;
        options_.threshold = threshold_.share;
        if (!fail_on_.empty()) options_.fail_on.clear();
        for (const std::string& word : fail_on_) {
            if (word != "none") options_.fail_on.push_back(change_named(word));
        }
        for (const std::string& column : sort_) options_.sort.push_back({column, descending_});
        if (descending_ && sort_.empty()) throw assay::error("--descending needs --sort COLUMN");
        options_.progress = call.progress();
        assay::summary totals = assay::compare_benchmark_runs(old_files_, new_files_, call.writer(), options_);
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

    std::optional<std::filesystem::path> old_file_;
    std::optional<std::filesystem::path> new_file_;
    std::vector<std::filesystem::path> old_files_;
    std::vector<std::filesystem::path> new_files_;
    percentage threshold_{assay::bench_options().threshold};
    std::vector<std::string> fail_on_;
    std::vector<std::string> sort_;
    bool descending_ = false;
    assay::bench_options options_;
};

const registration<bench_command> bench_registration;

}  // namespace
}  // namespace cli
