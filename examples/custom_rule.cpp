/// A verdict rule of your own. The same rule serves compare(), the test assertions and dump_options::rule.
#include <assay/tensor/compare.hpp>

#include <iostream>
#include <string>
#include <vector>

/// For embeddings, where the direction matters and the length does not.
struct direction_rule {
    double least_cosine = 0.999;

    [[nodiscard]] assay::judgement judge(const assay::tensor_statistics& measured, const assay::pair_context&) const {
        if (measured.cosine >= least_cosine) return {};
        return {false, "cosine " + std::to_string(measured.cosine) + " is under " + std::to_string(least_cosine)};
    }
};

int main() {
    const std::vector<float> expected{3, 4};
    const assay::comparison longer = assay::compare(std::vector<float>{6, 8}, expected, direction_rule{});
    const assay::comparison turned = assay::compare(std::vector<float>{4, 3}, expected, direction_rule{});
    std::cout << longer << '\n' << turned << '\n';
    return longer && !turned ? 0 : 1;
}
