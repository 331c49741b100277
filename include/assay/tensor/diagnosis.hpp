/// Why a pair failed, and the concept of a policy that finds out.
///
///     std::optional<assay::diagnosis> all_zero(const assay::failed_pair& pair) {
///         if (pair.statistics.actual.l2norm != 0) return std::nullopt;
///         return assay::diagnosis{"unwritten", "the output buffer was never written"};
///     }
#pragma once

#include <assay/tensor/rule.hpp>
#include <assay/tensor/tensor.hpp>

#include <concepts>
#include <functional>
#include <optional>
#include <string>

namespace assay::inline ASSAY_ABI {

struct diagnosis {
    std::string cause{};     ///< One word, such as "scale".
    std::string evidence{};  ///< One sentence.
};

/// What a diagnosis may look at.
struct failed_pair {
    const tensor& actual;
    const tensor& expected;
    const tensor_statistics& statistics;  ///< Empty when the shapes differ.
    pair_context context{};
    double noise = 0;  ///< The rel_l2 that rounding can explain here. A cause must leave no more than that.
};

/// Gives a cause only if it has checked that it explains the error. It may be called from several threads at once.
template <class Policy>
concept diagnosis_policy = requires(const Policy policy, const failed_pair& pair) {
    { policy(pair) } -> std::convertible_to<std::optional<diagnosis>>;
};

/// Any diagnosis policy.
using any_diagnosis = std::function<std::optional<diagnosis>(const failed_pair&)>;

}  // namespace assay::inline ASSAY_ABI
