/// One element of any type, held exactly.
#pragma once

#include <assay/core/detail/number_text.hpp>

#include <cmath>
#include <cstdint>
#include <string>

namespace assay::inline ASSAY_ABI {

/// Its value is real + rest + i·imag.
struct element {
    double real = 0;
    double imag = 0;
    double rest = 0;  ///< What a 64-bit integer loses when it is rounded to `real`.
};

/// Both sides at one place.
struct element_pair {
    std::uint64_t position = 0;  ///< In row-major order, whatever the order in memory.
    element actual{};
    element expected{};
};

namespace detail {

constexpr double real_part(double number) noexcept { return number; }
constexpr double real_part(const element& number) noexcept { return number.real; }
constexpr element as_element(double number) noexcept { return {number}; }
constexpr element as_element(const element& number) noexcept { return number; }

inline bool is_finite(const element& number) noexcept { return is_finite(number.real) && is_finite(number.imag); }
inline bool is_nan(const element& number) noexcept { return is_nan(number.real) || is_nan(number.imag); }

/// Both have a NaN, or both have the same infinite parts.
inline bool same_nonfinite(const element& a, const element& b) noexcept {
    const auto same = [](double x, double y) { return is_finite(x) && is_finite(y) ? x == y : same_nonfinite(x, y); };
    return is_nan(a) || is_nan(b) ? is_nan(a) && is_nan(b) : same(a.real, b.real) && same(a.imag, b.imag);
}

inline double magnitude(double number) noexcept { return std::abs(number); }
inline double magnitude(const element& number) noexcept {
    return number.imag == 0 ? std::abs(number.real) : std::hypot(number.real, number.imag);
}

inline double distance(double a, double b) noexcept { return std::abs(a - b); }
inline double distance(const element& a, const element& b) noexcept {
    // Volatile, or -ffast-math would regroup the sum and lose the rests.
    const volatile double rounded = a.real - b.real;
    return magnitude(element{rounded + (a.rest - b.rest), a.imag - b.imag});
}

/// The shortest text that tells a value from its neighbours in float, if it is one, or else in double.
inline std::string shortest_text(double number) {
    const bool whole = is_finite(number) && std::abs(number) < 1e15 && number == std::trunc(number);
    if (whole) return fixed_text(number, 0);
    if (!is_finite(number) || std::abs(number) > 3e38 || static_cast<float>(number) != number)
        return exact_text(number);
    std::string text;
    append_chars(text, static_cast<float>(number));
    return text;
}

}  // namespace detail

/// "0.5", "9007199254740993", "1-5j"
inline std::string to_string(const element& number) {
    const double size = std::abs(number.real);
    if (detail::is_finite(size) && size >= 1e15 && size <= 0x1p64 && size == std::trunc(size) && number.imag == 0) {
        // 2^64 itself does not fit; the sum wraps round to the right value.
        const std::uint64_t rounded = size == 0x1p64 ? 0 : static_cast<std::uint64_t>(size);
        const auto rest = static_cast<std::int64_t>(number.real < 0 ? -number.rest : number.rest);
        const std::uint64_t whole = rounded + static_cast<std::uint64_t>(rest);
        if (whole != 0) return (number.real < 0 ? "-" : "") + std::to_string(whole);
    }
    std::string text = detail::shortest_text(number.real);
    if (detail::magnitude_bits(number.imag) == 0) return text;
    return text.append(number.imag < 0 ? "" : "+").append(detail::shortest_text(number.imag)).append("j");
}

}  // namespace assay::inline ASSAY_ABI
