/// Tensor assertions for Catch2, which you include yourself, before or after. Standard library only.
///
///     ASSAY_CATCH_CHECK_CLOSE(output, reference);
///     ASSAY_CATCH_REQUIRE_CLOSE(output, reference, {.precision = assay::dtype::tf32});
///     ASSAY_CATCH_CHECK_CLOSE(output, assay::stored_baseline("baselines/gemm"), assay::ulp_rule{2});
///
/// The arguments are those of assay::compare(). The data must be in host memory.
#pragma once

#include <assay/tensor/elementwise_rules.hpp>
#include <assay/testing/stored_baseline.hpp>

#if defined(CATCH_CONFIG_PREFIX_ALL)
#define ASSAY_CATCH_CHECK_CLOSE(...) CATCH_CHECK(::assay::compare(__VA_ARGS__))
#define ASSAY_CATCH_REQUIRE_CLOSE(...) CATCH_REQUIRE(::assay::compare(__VA_ARGS__))
#else
#define ASSAY_CATCH_CHECK_CLOSE(...) CHECK(::assay::compare(__VA_ARGS__))
#define ASSAY_CATCH_REQUIRE_CLOSE(...) REQUIRE(::assay::compare(__VA_ARGS__))
#endif
