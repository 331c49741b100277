/// test_frameworks.py expects a failure at each line marked "fails", and nowhere else.
#include <assay/testing/catch2.hpp>

#include "tensors.hpp"

#if __has_include(<catch2/catch_test_macros.hpp>)  // From Catch2 3 on.
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

TEST_CASE("ranges and views") {
    ASSAY_CATCH_CHECK_CLOSE(reference, reference);
    ASSAY_CATCH_REQUIRE_CLOSE(assay::tensor_view(rounded, {3, 4}), assay::tensor_view(reference, {3, 4}),
                              {.precision = assay::dtype::tf32});
    ASSAY_CATCH_CHECK_CLOSE(rounded, reference, assay::elementwise_rule{.rtol = 1e-2, .atol = 0});
    ASSAY_CATCH_CHECK_CLOSE(rounded, reference);    // fails
    ASSAY_CATCH_REQUIRE_CLOSE(doubled, reference);  // fails
    ASSAY_CATCH_CHECK_CLOSE(doubled, reference);    // is never reached
}

TEST_CASE("a baseline") {
    ASSAY_CATCH_CHECK_CLOSE(reference, assay::stored_baseline("baselines/ramp"));  // fails until it is stored
}
