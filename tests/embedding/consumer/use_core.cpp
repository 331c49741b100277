#include <assay/tensor/compare.hpp>

#include <vector>

int main() {
    const std::vector<float> expected{1, 2, 3};
    return assay::compare(expected, expected) && !assay::compare(std::vector<float>{1, 2, 4}, expected) ? 0 : 1;
}
