#include <assay/tensor/compare.hpp>

#include <vector>

#ifndef ASSAY_SEPARATE_COMPILATION
#error "the target should have defined this"
#endif

int main() { return assay::compare(std::vector<float>{1, 2, 4}, std::vector<float>{1, 2, 3}) ? 1 : 0; }
