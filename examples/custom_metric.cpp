/// A metric of your own, measured in the same pass over the data as the built-in ones.
#include <assay/tensor/compare.hpp>

#include <iostream>
#include <vector>

/// Counts the elements whose sign changed: for a gradient, the steps that go the wrong way.
struct sign_flips {
    std::size_t count = 0;

    void add(const assay::tensor_block<double>& next) {
        for (std::size_t i = 0; i < next.size(); ++i) count += next.actual[i] * next.expected[i] < 0 ? 1U : 0U;
    }
    void merge(const sign_flips& later) { count += later.count; }
};

int main() {
    const std::vector<float> expected{0.5F, -2e-8F, 3e-8F, -1.25F};
    const std::vector<float> actual{0.5F, 1e-8F, -1e-8F, -1.25F};

    sign_flips flips;
    const assay::comparison result = assay::compare(actual, expected, assay::auto_rule(), {}, flips);
    std::cout << result << "\nsign flips: " << flips.count << '\n';
    return result && flips.count == 2 ? 0 : 1;
}
