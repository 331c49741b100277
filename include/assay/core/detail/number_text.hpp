/// Numbers to text and back, exactly and whatever the locale.
#pragma once

#include <assay/core/detail/float_bits.hpp>
#include <assay/core/detail/strings.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

template <class... Arguments>
void append_chars(std::string& text, Arguments... arguments) {
    std::array<char, 400> buffer;  // The largest double has 309 digits before the point.
    const char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), arguments...).ptr;
    text.append(buffer.data(), static_cast<std::size_t>(end - buffer.data()));
}

inline void append_integer(std::string& text, std::int64_t number) { append_chars(text, number); }

template <class... Format>
void append_formatted(std::string& text, double number, Format... format) {
    if (is_finite(number)) return append_chars(text, number, format...);
    text += is_nan(number) ? "nan" : has_sign_bit(number) ? "-inf" : "inf";
}

/// The shortest text that reads back as `number`; "nan", "inf" or "-inf" when it is not finite.
inline void append_real(std::string& text, double number) { append_formatted(text, number); }

inline std::string exact_text(double number) {
    std::string text;
    append_real(text, number);
    return text;
}

/// As printf's %.{digits}g.
inline std::string rounded_text(double number, int digits = 3) {
    std::string text;
    append_formatted(text, number, std::chars_format::general, digits);
    return text;
}

/// As printf's %.{decimals}f, for up to 60 decimals.
inline std::string fixed_text(double number, int decimals) {
    std::string text;
    append_formatted(text, number, std::chars_format::fixed, decimals);
    return text;
}

/// "1,536"
inline std::string count_text(std::uint64_t count) {
    std::string text = std::to_string(count);
    for (std::size_t end = text.size(); end > 3;) text.insert(end -= 3, 1, ',');
    return text;
}

/// "1 row", "1,536 rows"
inline std::string counted(std::uint64_t count, std::string_view noun) {
    return count_text(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

/// "2.5x", "91,300x"
inline std::string ratio_text(double ratio, int digits = 3) {
    if (!is_finite(ratio)) return rounded_text(ratio);
    if (ratio < 100 || ratio >= 1e9) return rounded_text(ratio, digits) + "x";
    const double step = ratio < 1000 ? 1 : std::pow(10.0, std::floor(std::log10(ratio)) - 2);
    return count_text(static_cast<std::uint64_t>(std::round(ratio / step) * step)) + "x";
}

/// A share as a percentage. Only none shows as 0%, and only all as 100%.
inline std::string percent_text(double share) {
    int digits = 3;
    while (share != 1 && digits < 17 && rounded_text(100 * share, digits) == "100") ++digits;
    return (share >= 9.995 ? fixed_text(100 * share, 0) : rounded_text(100 * share, digits)) + "%";
}

constexpr std::string_view without_plus(std::string_view text) noexcept {
    return text.size() > 1 && text[0] == '+' && text[1] != '-' ? text.substr(1) : text;
}

/// The whole of `text`, blanks aside, as an integer; nothing if it is none or does not fit.
template <std::integral Integer = std::int64_t>
std::optional<Integer> parse_integer(std::string_view text) noexcept {
    text = without_plus(trim(text));
    Integer number{};
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (problem != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return number;
}

/// What a well-formed number beyond the range of double rounds to: zero or infinity.
inline double out_of_range_value(std::string_view text) noexcept {
    const std::size_t exponent_at = text.find_first_of("eE");
    const std::string_view digits = text.substr(0, exponent_at);
    const std::size_t point = contains(digits, ".") ? digits.find('.') : digits.size();
    double magnitude = static_cast<double>(point) - static_cast<double>(digits.find_first_of("123456789"));
    if (exponent_at != std::string_view::npos) {
        const std::string_view exponent = text.substr(exponent_at + 1);
        magnitude += parse_integer<int>(exponent).value_or(exponent.starts_with('-') ? -1'000'000'000 : 1'000'000'000);
    }
    const std::uint64_t sign = text.starts_with('-') ? std::uint64_t{1} << 63 : 0;
    return std::bit_cast<double>(sign | (magnitude > 0 ? infinity_bits : 0));
}

/// The whole of `text`, blanks aside, as a number. Takes nan, inf, Infinity and Microsoft's 1.#INF, 1.#QNAN, -1.#IND.
inline std::optional<double> parse_real(std::string_view text) noexcept {
    text = without_plus(trim(text));
    double number = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (problem == std::errc::invalid_argument) return std::nullopt;
    std::string_view rest = text.substr(static_cast<std::size_t>(end - text.data()));
    if (rest.empty()) return problem == std::errc{} ? number : out_of_range_value(text);
    if (!text.starts_with("1.#") && !text.starts_with("-1.#")) return std::nullopt;
    while (rest.ends_with('0')) rest.remove_suffix(1);
    if (rest == "#INF") return text.starts_with('-') ? -infinity : infinity;
    if (rest == "#QNAN" || rest == "#SNAN" || rest == "#IND") return quiet_nan;
    return std::nullopt;
}

}  // namespace assay::inline ASSAY_ABI::detail
