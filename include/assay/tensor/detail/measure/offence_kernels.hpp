/// The kernels of the rules that judge each element. Non-finite values are never offenders here.
#pragma once

#include <assay/tensor/detail/measure/kernel_set.hpp>
#include <assay/tensor/detail/measure/vectors.hpp>

#include <cstddef>
#include <cstring>
#include <limits>

namespace assay::inline ASSAY_ABI::detail {

#if defined(ASSAY_DETAIL_VECTORS)

/// It works in the input's type, so it is sure only where a few roundings would change no outcome.
struct tolerance_kernel {
    template <std::size_t Bytes, class Real>
    [[gnu::always_inline]] static offences run(const tensor_block<Real>& next, double rtol, double atol) noexcept {
        using types = vectors<Real, Bytes>;
        using real = typename types::real;
        constexpr Real margin = 8 * std::numeric_limits<Real>::epsilon();
        constexpr Real underflow = (std::numeric_limits<Real>::min)();
        const real zero{};
        typename types::mask surely_fine{};
        typename types::mask perhaps_fine{};
        real most{};
        real nonfinite{};
        for (std::size_t i = 0; i < next.size(); i += types::lanes) {
            real error;
            real size;
            std::memcpy(&error, next.actual.data() + i, sizeof error);
            std::memcpy(&size, next.expected.data() + i, sizeof size);
            error -= size;
            drop_signs(error);
            drop_signs(size);
            const real allowed = static_cast<Real>(atol) + static_cast<Real>(rtol) * size;
            const real rounding = margin * (error + allowed) + underflow;
            const real doubt = rounding < error ? rounding : error;
            const real excess = error - allowed;
            count_at_least(surely_fine, zero, excess + doubt);
            count_at_least(perhaps_fine, zero, excess - doubt);
            most = most > excess + doubt ? most : excess + doubt;
            nonfinite += 0 * rounding;
        }
        const auto fine = folded<fold::sum>(surely_fine);
        return {fine == folded<fold::sum>(perhaps_fine) && folded<fold::sum>(nonfinite) == 0,
                next.size() - static_cast<std::size_t>(fine), folded<fold::largest>(most)};
    }
};

/// Exact.
struct ulp_kernel {
    template <std::size_t Bytes, class Real>
    [[gnu::always_inline]] static offences run(const tensor_block<Real>& next, const ulp_grid& grid) noexcept {
        if (grid.digits == std::numeric_limits<Real>::digits) return count_steps<Bytes, false>(next, grid);
        return is_surely_near<Bytes>(next, grid) ? offences{true} : count_steps<Bytes, true>(next, grid);
    }

private:
    /// Whether no error is more than `grid.ulps` of the spacing at the smaller of its two values. Rounding to the grid
    /// costs three times as much as this test.
    template <std::size_t Bytes, class Real>
    [[gnu::always_inline]] static bool is_surely_near(const tensor_block<Real>& next, const ulp_grid& grid) noexcept {
        using types = vectors<Real, Bytes>;
        using real = typename types::real;
        using mask = typename types::mask;
        // Beyond a quarter of a value, the way from one side to the other may cross finer spacings near zero.
        const std::uint64_t in_a_binade = std::uint64_t{1} << (grid.digits - 1);
        const auto ulps = static_cast<Real>(grid.ulps < in_a_binade / 4 ? grid.ulps : in_a_binade / 4);
        // The margin is for two ties that round away from each other, and for the rounding of their difference.
        const Real share = (ulps == 0 ? 0 : ulps - static_cast<Real>(0.01)) / static_cast<Real>(in_a_binade);
        const mask exponent_only = reinterpret_cast<mask>(real{} + std::numeric_limits<Real>::infinity());
        const real least_normal = real{} + static_cast<Real>(grid.least_normal);
        real most{};
        for (std::size_t i = 0; i < next.size(); i += types::lanes) {
            real a;
            real e;
            std::memcpy(&a, next.actual.data() + i, sizeof a);
            std::memcpy(&e, next.expected.data() + i, sizeof e);
            real error = a - e;
            drop_signs(error);
            a = reinterpret_cast<real>(reinterpret_cast<mask>(a) & exponent_only);
            e = reinterpret_cast<real>(reinterpret_cast<mask>(e) & exponent_only);
            real binade = a < e ? a : e;
            binade = binade > least_normal ? binade : least_normal;
            const real excess = error - share * binade;
            most = excess > most ? excess : most;
        }
        return folded<fold::largest>(most) <= 0;
    }

    /// Where each value, rounded to the grid if `Rounds`, stands among the grid's values, counted from zero.
    template <std::size_t Bytes, bool Rounds, class Real>
    [[gnu::always_inline]] static void load_ordinals(typename vectors<Real, Bytes>::mask& ordinals,
                                                     typename vectors<Real, Bytes>::mask& largest_size,
                                                     const Real* values, const ulp_grid& grid) noexcept {
        using types = vectors<Real, Bytes>;
        using real = typename types::real;
        using mask = typename types::mask;
        using bits = typename types::unsigned_mask;
        constexpr int digits = std::numeric_limits<Real>::digits;
        mask stored;
        std::memcpy(&stored, values, sizeof stored);
        const mask size = stored & types::magnitude_only;
        largest_size = largest_size > size ? largest_size : size;
        mask steps = size;
        if constexpr (Rounds) {
            const int dropped = digits - grid.digits;
            const real least_normal = real{} + static_cast<Real>(grid.least_normal);
            const bits one = bits{} + 1;
            const bits rebased =
                reinterpret_cast<bits>(size) - reinterpret_cast<bits>(least_normal) + (one << (digits - 1));
            const bits if_normal = (rebased + ((one << (dropped - 1)) - 1) + (rebased >> dropped & 1)) >> dropped;
            // Adding a number whose own spacing is the grid's rounds to it.
            const real base = least_normal * static_cast<Real>(std::uint64_t{1} << dropped);
            const mask if_subnormal =
                reinterpret_cast<mask>(reinterpret_cast<real>(size) + base) - reinterpret_cast<mask>(base);
            steps = reinterpret_cast<real>(size) < least_normal ? if_subnormal : reinterpret_cast<mask>(if_normal);
        }
        ordinals = stored < 0 ? -steps : steps;
    }

    template <std::size_t Bytes, bool Rounds, class Real>
    [[gnu::always_inline]] static offences count_steps(const tensor_block<Real>& next, const ulp_grid grid) noexcept {
        using types = vectors<Real, Bytes>;
        using mask = typename types::mask;
        using bits = typename types::unsigned_mask;
        using word = std::make_unsigned_t<typename types::integer>;
        const bits too_many = bits{} + (grid.ulps < ~word{0} ? static_cast<word>(grid.ulps + 1) : ~word{0});
        const mask infinite = reinterpret_cast<mask>(typename types::real{} + std::numeric_limits<Real>::infinity());
        mask count{};
        bits most{};
        for (std::size_t i = 0; i < next.size(); i += types::lanes) {
            mask a;
            mask e;
            mask size{};
            load_ordinals<Bytes, Rounds>(a, size, next.actual.data() + i, grid);
            load_ordinals<Bytes, Rounds>(e, size, next.expected.data() + i, grid);
            bits steps = reinterpret_cast<bits>(a > e ? a : e) - reinterpret_cast<bits>(a < e ? a : e);
            steps = size < infinite ? steps : bits{};
            count_at_least(count, steps, too_many);
            most = most > steps ? most : steps;
        }
        return {true, static_cast<std::size_t>(folded<fold::sum>(count)),
                static_cast<double>(folded<fold::largest>(most)) - static_cast<double>(grid.ulps)};
    }
};

#endif

}  // namespace assay::inline ASSAY_ABI::detail
