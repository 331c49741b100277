/// A small profiler: it times a few GEMM kernels, verifies them, and reports as CUTLASS's profiler does.
///
///     gemm_profiler --sizes=64,128 --output=run.csv --junit-output=run.xml --tags=cpu:zen3 --verbose=false
///     assay bench earlier.gemm.csv run.gemm.csv
///
/// It takes CUTLASS's report flags, and --sizes, a list of the square problems to run.
#include <assay/profile/cutlass.hpp>
#include <assay/tensor/compare.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <iostream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

namespace {

using matrix = std::vector<float>;  // Square, row by row.

struct problem {
    std::size_t n = 0;
    matrix a{};
    matrix b{};
};

template <class Sum>
void dot_products(const problem& given, matrix& c) {
    const std::size_t n = given.n;
    for (std::size_t i = 0; i < n; ++i) {
        for (std::size_t j = 0; j < n; ++j) {
            Sum sum = 0;
            for (std::size_t k = 0; k < n; ++k) sum += static_cast<Sum>(given.a[i * n + k]) * given.b[k * n + j];
            c[i * n + j] = static_cast<float>(sum);
        }
    }
}

/// Adds whole rows of B, `Depth` at a time.
template <std::size_t Depth>
void row_updates(const problem& given, matrix& c) {
    const std::size_t n = given.n;
    std::fill(c.begin(), c.end(), 0.0F);
    for (std::size_t i = 0; i < n; ++i) {
        for (std::size_t k = 0; k < n; k += Depth) {
            for (std::size_t j = 0; j < n; ++j) {
                float sum = c[i * n + j];
                for (std::size_t d = k; d < k + Depth; ++d) sum += given.a[i * n + d] * given.b[d * n + j];
                c[i * n + j] = sum;
            }
        }
    }
}

struct kernel {
    const char* name;
    void (*run)(const problem&, matrix&);
    std::size_t alignment;  // It supports only sizes that are a multiple of this.
};

constexpr std::array kernels{kernel{"sgemm_dot_products", dot_products<float>, 1},
                             kernel{"sgemm_row_updates", row_updates<1>, 1},
                             kernel{"sgemm_row_updates_x8", row_updates<8>, 8}};

problem random_problem(std::size_t n) {
    std::mt19937 generator(1);
    std::uniform_real_distribution<float> uniform(-1, 1);
    problem made{n, matrix(n * n), matrix(n * n)};
    for (matrix* each : {&made.a, &made.b})
        std::generate(each->begin(), each->end(), [&] { return uniform(generator); });
    return made;
}

std::vector<double> milliseconds_of(const kernel& timed, const problem& given, matrix& c) {
    std::vector<double> samples(10);
    for (double& sample : samples) {
        const auto start = std::chrono::steady_clock::now();
        timed.run(given, c);
        sample = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }
    return samples;
}

std::vector<std::size_t> sizes_from(const std::vector<std::string>& arguments) {
    std::string list = "36,64";
    for (const std::string& each : arguments) {
        if (each.starts_with("--sizes=")) list = each.substr(each.find('=') + 1);
    }
    std::vector<std::size_t> sizes;
    std::istringstream items(list);
    for (std::string item; std::getline(items, item, ',');) sizes.push_back(std::stoul(item));
    return sizes;
}

assay::profile_result profile(const kernel& each, const problem& given, const matrix& expected) {
    const auto n = static_cast<std::int64_t>(given.n);
    assay::profile_result result{.provider = "example",
                                 .operation = each.name,
                                 .arguments = {{"m", n}, {"n", n}, {"k", n}},
                                 .bytes = 3 * n * n * std::int64_t{sizeof(float)},
                                 .flops = 2 * n * n * n};
    if (given.n % each.alignment != 0) {
        result.disposition = assay::disposition::not_supported;
        return result;
    }
    matrix actual(expected.size());
    each.run(given, actual);
    result.verify("reference_host", assay::compare(actual, expected));
    result.samples_ms = milliseconds_of(each, given, actual);
    return result;
}

}  // namespace

int main(int argc, char** argv) try {
    constexpr auto integer = assay::column_type::integer;
    const assay::operation_kind gemm{"gemm", {{"m", integer}, {"n", integer}, {"k", integer}}};
    auto report = assay::cutlass_report(assay::parse_cutlass_flags(argc, argv), {.kinds = {gemm}}, std::cout);

    for (const std::size_t n : sizes_from({argv + 1, argv + argc})) {
        const problem given = random_problem(n);
        matrix expected(n * n);
        dot_products<double>(given, expected);
        report.next_problem();
        for (const kernel& each : kernels) report.add(profile(each, given, expected));
    }
    return report.close().outcome() == assay::verdict::pass ? 0 : 1;
} catch (const std::exception& trouble) {
    std::cerr << "gemm_profiler: " << trouble.what() << '\n';
    return 2;
}
