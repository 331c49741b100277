/// A profiler in miniature, for the tests of embedded reporting.
#pragma once

#include <assay/profile/cutlass.hpp>

#include <support/xmllint.hpp>

#include <sstream>
#include <string>
#include <vector>

namespace support {

inline assay::profile_options gemm_options() { return {.kinds = {{"gemm", {{"m"}, {"n"}}}}}; }

/// 2 GiB and 8 GiFLOP: in 2 ms that is 1000 GiB/s and 4294.97 GFLOP/s.
inline assay::profile_result gemm_result(std::string operation = "tiled", double milliseconds = 2) {
    return {.provider = "CUTLASS",
            .kind = "gemm",
            .operation = std::move(operation),
            .disposition = assay::disposition::passed,
            .arguments = {{"m", 4096}, {"n", 64}},
            .bytes = std::int64_t{1} << 31,
            .flops = std::int64_t{1} << 33,
            .runtime_ms = milliseconds};
}

inline constexpr const char* gemm_header =
    "Problem,Provider,OperationKind,Operation,Disposition,Status,m,n,Bytes,Flops,Flops/Byte,Runtime,GB/s,GFLOPs\n";
inline constexpr const char* gemm_row =
    "1,CUTLASS,gemm,tiled,passed,success,4096,64,2147483648,8589934592,4,2,1000,4294.97\n";

/// Runs with CUTLASS's flags, by default into out.gemm.csv and out.gemm.junit.xml.
struct profiler {
    scratch_folder folder{};
    std::ostringstream console{};
    assay::profile_options options = gemm_options();
    assay::cutlass_flags flags{.files = {folder / "out", folder / "out"}};

    assay::profile_report start() {
        assay::profile_report report = assay::cutlass_report(flags, options, console);
        report.next_problem();
        return report;
    }

    void run(const std::vector<assay::profile_result>& results) {
        assay::profile_report report = start();
        for (const assay::profile_result& each : results) report.add(each);
        report.close();
    }

    [[nodiscard]] std::string csv() const { return content_of(folder / "out.gemm.csv"); }
    [[nodiscard]] std::filesystem::path xml() const { return folder / "out.gemm.junit.xml"; }
    [[nodiscard]] std::string xml(const std::string& expression) const { return xpath(xml(), expression); }
};

/// The report that writers get from these results.
inline assay::report rows_of(const std::vector<assay::profile_result>& results,
                             assay::profile_options options = gemm_options()) {
    assay::report kept;
    assay::profile_report report(std::move(options));
    report.add_writer(assay::writer_ref(kept));
    for (const assay::profile_result& each : results) report.add(each);
    report.close();
    return kept;
}

}  // namespace support
