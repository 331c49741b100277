#include <assay/io/report_reader.hpp>

#include <fstream>

int main() {
    std::ofstream("run.json") << R"({"schema": 1, "job": "kernels", "tags": {}, "settings": {}, "columns": [],
        "rows": [{"name": "gemm", "verdict": "pass", "message": ""}],
        "summary": {"passed": 1, "failed": 0, "skipped": 0, "errors": 0}})";
    assay::report kept;
    assay::read_report("run.json", kept);
    return kept.rows.at(0).name == "gemm" ? 0 : 1;
}
