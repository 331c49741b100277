/// What the writers that hold every row cost, against the CSV writer in the same run, at two sizes.
#include <assay/write/csv.hpp>
#include <assay/write/html.hpp>
#include <assay/write/xlsx.hpp>

#include <sys/resource.h>

#include <chrono>
#include <cstdio>

namespace {

/// Seconds for a report shaped like a comparison's.
double time_report(std::size_t rows, assay::writer_ref writer) {
    const auto start = std::chrono::steady_clock::now();
    assay::report_header header{"benchmark"};
    for (const char* name : {"rel_l2", "limit", "cosine", "max", "min", "mean", "max_abs_err", "max_rel_err"}) {
        header.columns.push_back({name, assay::column_type::real});
    }
    assay::summary totals;
    writer.begin(header);
    for (std::size_t i = 0; i < rows; ++i) {
        assay::row next{"layer" + std::to_string(i) + ".output.0",
                        i % 100 == 0 ? assay::verdict::fail : assay::verdict::pass};
        while (next.cells.size() < header.columns.size())
            next.cells.emplace_back(1 / static_cast<double>(i + 1 + next.cells.size()));
        totals.count(next.verdict);
        writer.write(next);
    }
    writer.end(totals);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double peak_mebibytes() {
    rusage usage{};
    ::getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) / 1024;
}

template <class Writer>
void measure(const char* name) {
    const auto nowhere = [] { return assay::output::atomic_file("/dev/null"); };
    for (const std::size_t rows : {std::size_t{110'000}, std::size_t{1'100'000}}) {
        const double csv = time_report(rows, assay::csv_writer(nowhere()));
        const double own = time_report(rows, Writer(nowhere()));
        std::printf("%s, %zu rows: %.2f s, %.1fx CSV, peak so far %.0f MiB\n", name, rows, own, own / csv,
                    peak_mebibytes());
    }
}

}  // namespace

int main() {
    measure<assay::xlsx_writer>("xlsx");
    measure<assay::html_writer>("HTML");
}
