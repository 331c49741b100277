/// test_frameworks.py expects a failure at each line marked "fails", and nowhere else.
#include <assay/testing/gtest.hpp>

#include "tensors.hpp"

#include <gtest/gtest.h>

TEST(Assay, RangesAndViews) {
    ASSAY_EXPECT_CLOSE(reference, reference);
    ASSAY_ASSERT_CLOSE(assay::tensor_view(rounded, {3, 4}), assay::tensor_view(reference, {3, 4}),
                       {.precision = assay::dtype::tf32});
    ASSAY_EXPECT_CLOSE(rounded, reference, assay::elementwise_rule{.rtol = 1e-2, .atol = 0});
    ASSAY_EXPECT_CLOSE(rounded, reference);  // fails
    ASSAY_ASSERT_CLOSE(doubled, reference);  // fails
    ASSAY_EXPECT_CLOSE(doubled, reference);  // is never reached
}

TEST(Assay, Baseline) {
    ASSAY_EXPECT_CLOSE(reference, assay::stored_baseline("baselines/ramp"));  // fails until it is stored
}
