// Fuzz targets for files of results. Each format is reached as a user reaches it: by the content of the file.
#include <assay/profile/bench.hpp>
#include <assay/profile/cutlass_writers.hpp>
#include <assay/profile/report.hpp>
#include <assay/results/gunzip.hpp>

#include <fuzz/target.hpp>

#include <sstream>

namespace {

struct rows_fit_header {
    std::size_t columns = 0;

    void begin(const assay::report_header& header) { columns = header.columns.size(); }
    void write(const assay::row& next) const { fuzz::require(next.cells.size() <= columns, "each cell has a column"); }
    void end(const assay::summary&) const {}
};

/// A form feed parts two runs. The input's length picks what else is done with one that can be read.
void fuzz_results(std::string_view bytes) {
    const std::size_t second = bytes.find('\f');
    const std::filesystem::path run = fuzz::file("run", bytes.substr(0, second));
    if (second != std::string_view::npos) {
        const std::filesystem::path later = fuzz::file("later", bytes.substr(second + 1));
        fuzz::accepted([&] { assay::report_results({run, later}, rows_fit_header{}); });
        assay::compare_benchmarks(run, later, rows_fit_header{});
    } else if (bytes.size() % 4 == 0) {
        std::ostringstream text;
        assay::report_results({run},
                              assay::fan_out(assay::cutlass_block_writer(text), assay::cutlass_csv_writer(text)));
    } else if (bytes.size() % 4 == 1) {
        assay::report_results({run}, rows_fit_header{}, {.best = true});
    } else {
        fuzz::require(assay::compare_benchmarks(run, run, rows_fit_header{}).failed == 0, "a run is as good as itself");
    }
}

bool opens_as_json(std::string_view bytes) { return assay::detail::trim(bytes).starts_with('{'); }

void fuzz_results_text(std::string_view bytes) {
    if (!opens_as_json(bytes)) fuzz_results(bytes);
}

void fuzz_results_json(std::string_view bytes) {
    if (opens_as_json(bytes)) fuzz_results(bytes);
}

/// Traces, gzipped or not, and the other profilers' tables.
void fuzz_profiles(std::string_view bytes) {
    const std::filesystem::path run = fuzz::file("run", bytes);
    assay::report_results({run}, rows_fit_header{}, {.decompress = assay::gunzip});
    const assay::summary totals = assay::compare_benchmarks(run, run, rows_fit_header{}, {.decompress = assay::gunzip});
    fuzz::require(totals.failed == 0, "a run is as good as itself");
}

const fuzz::target profiles_target("profiles", fuzz_profiles);
const fuzz::target results_text_target("results_text", fuzz_results_text);
const fuzz::target results_json_target("results_json", fuzz_results_json);

}  // namespace
