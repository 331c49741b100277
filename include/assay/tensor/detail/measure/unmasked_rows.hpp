/// The rows of a tensor with zeros in place of its mask, which would otherwise be all of each row's norm.
#pragma once

#include <assay/tensor/detail/measure/masks.hpp>
#include <assay/tensor/detail/measure/row_metric.hpp>

#include <array>

namespace assay::inline ASSAY_ABI::detail {

struct unmasked_row_metric {
    const tensor_statistics* measured;  ///< Of an earlier pass, which found the mask.
    row_metric rows;

    template <class Work>
    void add(const tensor_block<Work>& next) {
        std::array<Work, longest_block<Work>> actual;
        std::array<Work, longest_block<Work>> expected;
        for (std::size_t i = 0; i < next.size(); ++i) {
            const bool is_masked = is_mask(*measured, real_part(next.expected[i]));
            actual[i] = is_masked ? Work{} : next.actual[i];
            expected[i] = is_masked ? Work{} : next.expected[i];
        }
        rows.add(
            tensor_block<Work>{{actual.data(), next.size()}, {expected.data(), next.size()}, next.offset, next.hints});
    }

    void merge(const unmasked_row_metric& later) { rows.merge(later.rows); }
};

}  // namespace assay::inline ASSAY_ABI::detail
