/// The causes that two sketches can prove: nonfinite, scale, offset, outliers and order.
#pragma once

#include <assay/tensor/detail/causes/values.hpp>
#include <assay/tensor/detail/fingerprint/estimate.hpp>
#include <assay/tensor/detail/fingerprint/sketch_of.hpp>

#include <algorithm>
#include <optional>
#include <span>

namespace assay::inline ASSAY_ABI::detail::causes {

struct failed_sketches {
    const sketched_pair& pair;
    const failed_pair& failed;
    sketch_parts parts = pair.beside_mask();

    /// Whether the norm that a guess `left` is noise beside `size`, and far less than the error was.
    [[nodiscard]] bool is_explained(double left, double size) const noexcept {
        return left <= failed.noise * size && 2 * left < norm_of(parts.error);
    }
};

inline std::optional<diagnosis> sketched_scale(const failed_sketches& given) {
    const sketch_part& a = given.parts.actual;
    const sketch_part& e = given.parts.expected;
    if (norm_of(e.weighted) == 0) return std::nullopt;
    if (a.norm == 0) return diagnosis{"scale", "actual is all zeros: 0 x expected"};
    const double factor = std::copysign(a.norm / e.norm, cosine_of(a.weighted, e.weighted));
    const double left = norm_of(without(a.weighted, e.weighted, factor));
    if (!given.is_explained(left, a.norm)) return std::nullopt;
    // Huge rows alone may fit one factor, so the others must fit it too.
    if (const clipped_sketch& rows = given.pair.expected->clipped;
        rows.norm != 0 &&
        std::abs(given.pair.actual->clipped.norm / rows.norm - std::abs(factor)) > std::abs(factor - 1) / 4)
        return std::nullopt;
    const double uncertainty =
        0.2 * left / e.norm + unit_roundoff(given.failed.context.precision()) / 4 * std::abs(factor);
    return diagnosis{"scale", concat({"actual is ", factor_text(factor, uncertainty), " x expected"})};
}

struct all_ones {
    using value_type = float;
    std::int64_t count;

    [[nodiscard]] extents shape() const { return {count}; }
    static void read(std::uint64_t, std::span<float> values) { std::fill(values.begin(), values.end(), 1.0F); }
};

/// The proof takes the sketch of a constant, which costs a pass, so the means must first suggest it.
inline std::optional<diagnosis> sketched_offset(const failed_sketches& given) {
    constexpr std::uint64_t most_elements = std::uint64_t{1} << 30U;
    const sketch_parts& parts = given.parts;
    const std::uint64_t size = given.failed.expected.size();
    if (given.pair.is_complex || parts.expected.count != size || size > most_elements) return std::nullopt;
    const double root_size = std::sqrt(static_cast<double>(size));
    const double offset = (parts.actual.sum - parts.expected.sum) / static_cast<double>(size);
    if (2 * std::abs(offset) * root_size < norm_of(parts.error)) return std::nullopt;
    const sketch_part ones(*sketch_of(tensor(all_ones{static_cast<std::int64_t>(size)})), 1, parts.error.size(), 1);
    const double left = norm_of(without(parts.error, ones.weighted, offset));
    if (!given.is_explained(left, larger(parts.actual.norm, parts.expected.norm))) return std::nullopt;
    const double uncertainty = larger(0.2 * left / root_size, 1e-4 * std::abs(offset));
    return diagnosis{"offset", concat({"actual is expected ", offset < 0 ? "- " : "+ ",
                                       text_within(std::abs(offset) / parts.unit, uncertainty / parts.unit)})};
}

inline std::optional<diagnosis> sketched_outliers(const failed_sketches& given) {
    constexpr std::size_t most_outliers = 8;
    const sketch_parts& parts = given.parts;
    const std::vector<std::size_t> places = by_magnitude(parts.error);
    for (std::size_t count = 1; count <= most_outliers; ++count) {
        const std::span<const std::size_t> wrong(places.data(), count);
        const double left = norm_without(parts.error, wrong);
        if (!given.is_explained(left, norm_without(parts.expected.weighted, wrong)) ||
            std::abs(parts.error[wrong.back()]) < left)
            continue;
        return diagnosis{"outliers",
                         concat({"the error lies in about ", counted(count, "element"), ", and reaches about ",
                                 rounded_text(std::abs(parts.error[wrong.front()]) / parts.unit, 1)})};
    }
    return std::nullopt;
}

/// Other values would hardly have these four figures to twelve digits. Of complex ones they tell only the moduli.
inline std::optional<diagnosis> sketched_order(const failed_sketches& given) {
    const sketch_part& a = given.parts.actual;
    const sketch_part& e = given.parts.expected;
    const double slack = 1e-12 * e.norm;
    if (given.pair.is_complex || a.count != e.count || a.max != e.max || a.min != e.min ||
        std::abs(a.norm - e.norm) > slack || std::abs(a.sum - e.sum) > slack ||
        norm_of(given.parts.error) <= 1000 * slack)
        return std::nullopt;
    return diagnosis{"order", "same values, in other places: the sum, the norm and the extremes are unchanged"};
}

inline std::optional<diagnosis> of_sketches(const sketched_pair& pair, const failed_pair& failed) {
    if (const nonfinite_statistics& odd = failed.statistics.nonfinite; odd.mismatched != 0) {
        return diagnosis{"nonfinite", concat({"actual has ", count_text(odd.actual), " NaN or inf and expected has ",
                                              count_text(odd.expected),
                                              odd.actual == odd.expected ? ", of other kinds or places" : ""})};
    }
    if (pair.mask_differs()) return std::nullopt;
    const failed_sketches given{pair, failed};
    // If the whole is within its noise, the fault lies in small rows, of which the sums say too little.
    if (beside_mask(failed.statistics).rel_l2 <= failed.noise && failed.statistics.rows) return std::nullopt;
    for (const auto cause : {sketched_scale, sketched_offset, sketched_order, sketched_outliers}) {
        if (auto found = cause(given)) return found;
    }
    return std::nullopt;
}

}  // namespace assay::inline ASSAY_ABI::detail::causes
