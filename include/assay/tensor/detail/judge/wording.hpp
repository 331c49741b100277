/// The sentences of a judgement.
#pragma once

#include <assay/tensor/detail/shape_math.hpp>
#include <assay/tensor/rule.hpp>

#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

/// "rel_l2 0.44 is over its limit 6.1e-05", with digits enough to tell the two apart.
inline std::string over_limit_text(std::string_view what, double figure, double limit) {
    int digits = 3;
    while (digits < 17 && rounded_text(figure, digits) == rounded_text(limit, digits)) ++digits;
    return std::string(what)
        .append(" ")
        .append(rounded_text(figure, digits))
        .append(" is over its limit ")
        .append(rounded_text(limit, digits));
}

/// "1 of 453,120 elements (0.000221%)"
inline std::string share_text(std::uint64_t part, std::uint64_t whole) {
    return count_text(part)
        .append(" of ")
        .append(counted(whole, "element"))
        .append(" (")
        .append(percent_text(static_cast<double>(part) / static_cast<double>(whole)))
        .append(")");
}

/// Whether a pass would say next to nothing: NaNs and infinities only have to be in the same places.
inline bool has_little_finite(const tensor_statistics& measured) noexcept {
    return measured.count <= measured.size / 20;
}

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

}  // namespace assay::inline ASSAY_ABI::detail
