/// Writes profiler results in one of several ways, and prints the seconds that took. For bench_profile.py.
///
///     profile_stream ofstream|cutlass|csv|both COUNT BATCH FOLDER
#include <assay/profile/cutlass.hpp>
#include <assay/write/csv.hpp>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

namespace {

/// A GEMM as CUTLASS 2.9 describes one, whose arguments are all text.
assay::profile_result typical_result() {
    assay::profile_result result{.provider = "CUTLASS",
                                 .kind = "gemm",
                                 .operation = "cutlass_tensorop_s16816gemm_f16_256x128_32x3_nn_align8",
                                 .disposition = assay::disposition::passed,
                                 .bytes = 180'355'072,
                                 .flops = 231'956'545'536};
    const auto names = assay::detail::split(
        "gemm_kind m n k A B C alpha beta split_k_slices batch_count op_class accum cta_m cta_n cta_k stages warps_m "
        "warps_n warps_k inst_m inst_n inst_k min_cc max_cc",
        ' ');
    const auto values = assay::detail::split(
        "universal 3456 4096 8192 f16:column f16:column f32:column 1 0 1 1 tensorop f32 256 128 32 3 4 2 1 16 8 16 80 "
        "1024",
        ' ');
    for (std::size_t i = 0; i < names.size(); ++i) result.arguments.push_back({std::string(names[i]), values[i]});
    return result;
}

void vary(assay::profile_result& result, std::size_t i) {
    result.arguments[1].value = std::to_string(i);
    result.runtime_ms = 0.98647 + static_cast<double>(i) * 1.37e-6;
}

void write_with_ofstream(std::size_t count, const std::filesystem::path& folder) {
    assay::profile_result result = typical_result();
    std::ofstream out(folder / "ofstream.csv");
    for (std::size_t i = 0; i < count; ++i) {
        vary(result, i);
        out << i + 1 << "," << result.provider << "," << result.kind << "," << result.operation << ","
            << to_string(result.disposition) << "," << to_string(result.status);
        for (const assay::field& each : result.arguments) out << "," << *each.value.get_if<std::string>();
        out << "," << result.bytes << "," << result.flops << "," << result.flops / result.bytes << ","
            << result.runtime_ms << "," << *result.gibibytes_per_second() << "," << *result.gigaflops_per_second()
            << std::endl;
    }
}

void write_with_assay(const std::string& way, std::size_t count, std::size_t batch,
                      const std::filesystem::path& folder) {
    assay::profile_result result = typical_result();
    assay::operation_kind gemm{"gemm"};
    for (const assay::field& each : result.arguments) gemm.arguments.push_back({each.name});
    assay::profile_report report({.kinds = {gemm}, .rows_per_batch = batch});
    if (way == "csv") {
        report.add_file<assay::csv_writer>(folder / "csv.csv");
    } else {
        report.add_file<assay::cutlass_csv_writer>(folder / "cutlass.csv");
    }
    if (way == "both") report.add_file<assay::junit_writer>(folder / "both.xml");
    for (std::size_t i = 0; i < count; ++i) {
        vary(result, i);
        report.next_problem();
        report.add(result);
    }
    report.close();
}

}  // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() != 4) {
        std::cerr << "usage: profile_stream ofstream|cutlass|csv|both COUNT BATCH FOLDER\n";
        return 2;
    }
    const auto start = std::chrono::steady_clock::now();
    if (arguments[0] == "ofstream") {
        write_with_ofstream(std::stoul(arguments[1]), arguments[3]);
    } else {
        write_with_assay(arguments[0], std::stoul(arguments[1]), std::stoul(arguments[2]), arguments[3]);
    }
    std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n';
}
