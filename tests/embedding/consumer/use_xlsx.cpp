#include <assay/io/detail/table/xlsx_reader.hpp>
#include <assay/write/xlsx.hpp>

int main() {
    const assay::report results{.header = {.job = "kernels"}, .rows = {{"gemm"}}, .summary = {.passed = 1}};
    assay::write_report(results, assay::xlsx_writer(assay::output::atomic_file("run.xlsx")));
    return assay::detail::xlsx_reader("run.xlsx").sheet_names().size() == 2 ? 0 : 1;
}
