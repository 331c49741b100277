#include <assay/profile/cutlass_writers.hpp>
#include <assay/profile/report.hpp>
#include <assay/results/gunzip.hpp>

#include "../command.hpp"

#include <iostream>

namespace cli {
namespace {

class report_command : public command {
public:
    static constexpr std::string_view name = "report";
    static constexpr std::string_view purpose = "Show, sort and convert profiler results, or convert a JSON report";
    static constexpr std::string_view examples =
        "  assay report results.gemm.csv --sort GFLOPs --descending\n"
        "  assay report console.log --best -o best.xlsx\n"
        "  assay report results.gemm.csv --compat --format csv\n"
        "  assay report compare.json -o compare.html";
    static constexpr bool draws_charts = true;

    void declare(flag_set& flags) override {
        flags.option("RESULTS", "", files_,
                     "From CUTLASS, a benchmark library, Nsight, rocprof or assay; a Chrome trace; or any CSV");
        flags.require_last();
        flags.list("--sort", "COLUMN,..", sort_, "Order the rows, smallest first");
        flags.toggle("--descending", descending_, "Sort largest first");
        flags.toggle("--best", options_.best, "Keep the fastest correct result of each problem");
        flags.list("--best-per", "COLUMN,..", options_.best_per, "As --best, where these columns make a problem");
        flags.option("--value", "COLUMN", options_.value, "The measurement to go by (default: the time)");
        flags.option("--unit", "s|ms|us|ns", options_.unit, "Of times whose heading gives none (default: s)");
        flags.toggle("--higher-is-better", options_.higher_is_better, "For a --value that is not plainly a rate");
        flags.toggle("--lower-is-better", options_.lower_is_better, "For a --value that only looks like a rate");
    }

    assay::summary run(invocation& call) override {
        for (const std::filesystem::path& file : files_) call.reads(file);
        for (const std::string& column : sort_) options_.sort.push_back({column, descending_});
        if (descending_ && sort_.empty()) throw assay::error("--descending needs --sort COLUMN");
        if (call.flags.compat) use_cutlass_layout(call);
        options_.decompress = assay::gunzip;
        options_.progress = call.progress();
        return assay::report_results(files_, call.writer(), options_);
    }

private:
    /// As in CUTLASS, -o out.csv stands for out.gemm.csv and its like.
    static void use_cutlass_layout(invocation& call) {
        assay::cutlass_files named;
        const auto open = [&call](const std::filesystem::path& path) {
            call.writes(path);
            return assay::output::atomic_file(path);
        };
        for (const std::filesystem::path& path : std::exchange(call.flags.outputs, {})) {
            if (auto writer = named.add(path, open)) {
                call.add_writer(std::move(*writer));
            } else {
                call.flags.outputs.push_back(path);
            }
        }
        call.add_format({"csv", "", [](assay::output to) { return assay::cutlass_csv_writer(std::move(to)); }});
        call.add_format({"junit", "", [](assay::output to) { return assay::cutlass_junit_writer(std::move(to)); }});
        call.add_format({"pretty", "", [named, color = call.colored()](assay::output to) {
                             return assay::fan_out(assay::cutlass_block_writer(std::move(to), {color}),
                                                   assay::cutlass_closing_writer(std::cout, named));
                         }});
    }

    std::vector<std::filesystem::path> files_;
    std::vector<std::string> sort_;
    bool descending_ = false;
    assay::report_options options_;
};

const registration<report_command> report_registration;

}  // namespace
}  // namespace cli
