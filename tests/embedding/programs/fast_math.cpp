/// Built with -ffast-math, under which the compiler assumes that there are no NaNs. Prints what wrongly passes.
#include <assay/tensor/compare.hpp>
#include <assay/tensor/elementwise_rules.hpp>

#include <cstdint>
#include <cstring>
#include <iostream>
#include <vector>

namespace {

template <class Number, class Bits, class Rule>
bool fails_wherever_it_is(Bits bits, const Rule& rule) {
    const std::vector<Number> expected(1031, 1);
    bool held = assay::compare(expected, expected, rule).passed;
    for (const std::size_t position : {0U, 517U, 1030U}) {
        std::vector<Number> actual = expected;
        std::memcpy(&actual[position], &bits, sizeof bits);
        for (const auto& result : {assay::compare(actual, expected, rule), assay::compare(expected, actual, rule)}) {
            if (!result && result.statistics.nonfinite.mismatched == 1) continue;
            std::cout << "bits " << bits << " at " << position << ": " << result << '\n';
            held = false;
        }
    }
    return held;
}

}  // namespace

int main() {
    constexpr std::uint32_t nan = 0x7FC00000;
    constexpr std::uint32_t infinity = 0x7F800000;
    constexpr std::uint64_t wide_nan = 0x7FF8000000000000;
    const bool held = fails_wherever_it_is<float>(nan, assay::auto_rule()) &&
                      fails_wherever_it_is<float>(infinity, assay::auto_rule()) &&
                      fails_wherever_it_is<float>(nan, assay::elementwise_rule()) &&
                      fails_wherever_it_is<double>(wide_nan, assay::auto_rule());
    return held ? 0 : 1;
}
