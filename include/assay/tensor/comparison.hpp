/// The result of comparing two tensors.
#pragma once

#include <assay/tensor/rule.hpp>

#include <iosfwd>
#include <string>

namespace assay::inline ASSAY_ABI {

struct comparison {
    bool passed = false;
    std::string message{};   ///< All of the result, in a few lines for people.
    std::string cause{};     ///< Of a failure: "scale", "region", "unknown", ...
    std::string evidence{};  ///< One sentence that bears out the cause.
    extents worst_index{};   ///< Of the largest absolute error.
    assay::judgement judgement{};
    tensor_statistics statistics{};

    explicit operator bool() const noexcept { return passed; }

    template <class Traits>
    friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                                        const comparison& result) {
        return stream << result.message;
    }
};

namespace detail {

inline judgement shapes_differ(const extents& actual, const extents& expected) {
    return {false, "shapes differ: actual " + extents_text(actual) + ", expected " + extents_text(expected)};
}

/// "[0, 13, 5]: actual 0, expected 2.88"; empty if no element is to blame.
inline std::string offender_text(const judgement& made, const tensor_statistics& measured, const extents& shape) {
    if (!made.offender && measured.max_abs_err == 0) return {};
    const element_pair& shown = made.offender ? *made.offender : measured.worst;
    return extents_text(index_at(shown.position, shape))
        .append(": actual ")
        .append(to_string(shown.actual))
        .append(", expected ")
        .append(to_string(shown.expected));
}

/// The reason, with where its limit came from.
inline std::string reason_text(const judgement& made, const tensor_statistics& measured) {
    if (made.limit_source.empty() || measured.nonfinite.mismatched != 0 || measured.count == 0) return made.reason;
    return made.reason + " (" + made.limit_source + ")";
}

}  // namespace detail
}  // namespace assay::inline ASSAY_ABI
