/// The bodies of tensor/element.hpp.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/tensor/element.hpp>

#include <cmath>
#include <cstdint>
#include <string>

namespace assay::inline ASSAY_ABI {

ASSAY_API std::string detail::shortest_text(double number) {
    const bool whole = is_finite(number) && std::abs(number) < 1e15 && number == std::trunc(number);
    if (whole) return fixed_text(number, 0);
    if (!is_finite(number) || std::abs(number) > 3e38 || static_cast<float>(number) != number)
        return exact_text(number);
    std::string text;
    append_chars(text, static_cast<float>(number));
    return text;
}

ASSAY_API std::string to_string(const element& number) {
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
