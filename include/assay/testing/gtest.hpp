/// Tensor assertions for GoogleTest, which you include yourself, before or after. Standard library only.
///
///     ASSAY_EXPECT_CLOSE(output, reference) << "in layer " << layer;
///     ASSAY_ASSERT_CLOSE(output, reference, {.precision = assay::dtype::tf32});
///     ASSAY_EXPECT_CLOSE(output, assay::stored_baseline("baselines/gemm"), assay::ulp_rule{2});
///
/// The arguments are those of assay::compare(). The data must be in host memory.
#pragma once

#include <assay/tensor/elementwise_rules.hpp>
#include <assay/testing/stored_baseline.hpp>

namespace assay::inline ASSAY_ABI::detail {

/// A predicate-formatter. Its result type is a parameter, so that GoogleTest need not be included yet.
template <class AssertionResult>
AssertionResult gtest_verdict(const char* expression, const comparison& result) {
    return AssertionResult(result.passed) << expression << "\n" << result.message;
}

}  // namespace assay::inline ASSAY_ABI::detail

#define ASSAY_EXPECT_CLOSE(...) \
    EXPECT_PRED_FORMAT1(::assay::detail::gtest_verdict<::testing::AssertionResult>, ::assay::compare(__VA_ARGS__))
#define ASSAY_ASSERT_CLOSE(...) \
    ASSERT_PRED_FORMAT1(::assay::detail::gtest_verdict<::testing::AssertionResult>, ::assay::compare(__VA_ARGS__))
