/// UTF-8 coding, and making arbitrary bytes safe to show.
#pragma once

#include <assay/core/version.hpp>

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::string_view no_break_space = "\xC2\xA0";

struct code_point {
    char32_t value = 0;    ///< The first byte, when not valid.
    std::size_t size = 1;  ///< In bytes.
    bool valid = false;
};

/// The character that a non-empty text starts with. Overlong forms and surrogates are not valid.
constexpr code_point first_code_point(std::string_view text) noexcept {
    const char32_t lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) return {lead, 1, true};
    const std::size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC2 || lead > 0xF4 || size > text.size()) return {lead};
    char32_t decoded = lead & (0x7FU >> size);
    for (std::size_t i = 1; i < size; ++i) {
        const char32_t next = static_cast<unsigned char>(text[i]);
        if ((next & 0xC0U) != 0x80) return {lead};
        decoded = decoded << 6U | (next & 0x3FU);
    }
    constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
    if (decoded < least[size] || decoded > 0x10FFFF || (decoded >= 0xD800 && decoded < 0xE000)) return {lead};
    return {decoded, size, true};
}

inline void append_utf8(std::string& text, char32_t character) {
    if (character < 0x80) {
        text += static_cast<char>(character);
        return;
    }
    const unsigned trailing = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    text += static_cast<char>(0xFF80U >> trailing | character >> (6 * trailing));
    for (unsigned i = trailing; i-- > 0;) text += static_cast<char>(0x80U | (character >> (6 * i) & 0x3FU));
}

inline void append_hex_byte(std::string& text, char byte) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    text += digits[static_cast<unsigned char>(byte) / 16U];
    text += digits[static_cast<unsigned char>(byte) % 16U];
}

/// Controls, the marks that reorder a line, and the two characters that XML forbids.
constexpr bool is_unprintable(char32_t c) noexcept {
    return c < 0x20 || (c >= 0x7F && c < 0xA0) || (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069) ||
           c == 0xFFFE || c == 0xFFFF;
}

/// `text` with invalid bytes and control characters spelled `\x1B`, other than the controls in `kept`.
inline std::string printable(std::string_view text, std::string_view kept = {}) {
    std::string shown;
    shown.reserve(text.size());
    while (!text.empty()) {
        std::size_t plain = 0;
        while (plain < text.size() && text[plain] >= ' ' && text[plain] <= '~') ++plain;
        shown += text.substr(0, plain);
        text.remove_prefix(plain);
        if (text.empty()) break;
        const code_point next = first_code_point(text);
        const std::string_view bytes = text.substr(0, next.size);
        if (next.valid && (!is_unprintable(next.value) || kept.find(bytes) != std::string_view::npos)) {
            shown += bytes;
        } else {
            for (const char byte : bytes) append_hex_byte(shown += "\\x", byte);
        }
        text.remove_prefix(next.size);
    }
    return shown;
}

}  // namespace assay::inline ASSAY_ABI::detail
