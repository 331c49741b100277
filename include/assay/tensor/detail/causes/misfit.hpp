/// How far a block of finite values is from actual = factor · expected + offset. Diagnosis spends its time here.
#pragma once

#include <assay/tensor/detail/measure/totals.hpp>

namespace assay::inline ASSAY_ABI::detail::causes {

struct straight_line {
    double factor = 1;
    double offset = 0;
    double unit = 1;  ///< Values are multiplied by it first.
};

/// All in the line's unit.
struct misfit {
    double squares = 0;
    double guess_squares = 0;
    double worst = 0;

    void add(const straight_line& line, double actual, double expected) noexcept {
        const double guess = line.factor * (expected * line.unit) + line.offset * line.unit;
        const double left = std::abs(actual * line.unit - guess);
        merge({left * left, guess * guess, left});
    }

    void merge(const misfit& other) noexcept {
        squares += other.squares;
        guess_squares += other.guess_squares;
        worst = larger(worst, other.worst);
    }
};

#if ASSAY_DETAIL_VECTORS

/// Of the first `count` elements, a multiple of kernel_group.
template <std::size_t Bytes>
[[gnu::always_inline]] inline misfit misfit_with(const tensor_block<double>& next, std::size_t count,
                                                 straight_line line) noexcept {
    using doubles = typename vectors<double, Bytes>::real;
    doubles squares{};
    doubles guess_squares{};
    doubles highest{};
    doubles lowest{};
    for (std::size_t i = 0; i < count; i += Bytes / sizeof(double)) {
        __builtin_prefetch(next.hints.actual.start + i * next.hints.actual.per_element);
        __builtin_prefetch(next.hints.expected.start + i * next.hints.expected.per_element);
        doubles left;
        doubles guess;
        load_as_doubles(left, next.actual.data() + i);
        load_as_doubles(guess, next.expected.data() + i);
        guess = line.factor * (guess * line.unit) + line.offset * line.unit;
        left = left * line.unit - guess;
        squares += left * left;
        guess_squares += guess * guess;
        highest = highest > left ? highest : left;
        lowest = lowest < left ? lowest : left;
    }
    return {sum_of_lanes(squares), sum_of_lanes(guess_squares), larger(largest_lane(highest), largest_lane(-lowest))};
}

#if ASSAY_DETAIL_AVX2
ASSAY_DETAIL_TARGET_AVX2 inline misfit avx2_misfit(const tensor_block<double>& next, std::size_t count,
                                                   straight_line line) noexcept {
    return misfit_with<32>(next, count, line);
}
#endif

inline misfit misfit_of_groups(const tensor_block<double>& next, std::size_t count, straight_line line) noexcept {
#if ASSAY_DETAIL_AVX2
    if (next.hints.instructions == instruction_set::avx2) return avx2_misfit(next, count, line);
#endif
    return misfit_with<16>(next, count, line);
}

#endif

inline misfit misfit_of(const tensor_block<double>& next, straight_line line) noexcept {
    misfit found;
    std::size_t done = 0;
#if ASSAY_DETAIL_VECTORS
    done = next.size() - next.size() % kernel_group;
    found = misfit_of_groups(next, done, line);
#endif
    for (; done < next.size(); ++done) found.add(line, next.actual[done], next.expected[done]);
    return found;
}

}  // namespace assay::inline ASSAY_ABI::detail::causes
