/// Turns text as people save it into UTF-8 with LF line ends, a piece at a time.
///
/// UTF-16 is known by its BOM, or by the zero bytes of its first characters. Bytes that are not UTF-8 are read as
/// Windows-1252, which includes Latin-1. CRLF and a lone CR both end a line.
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/core/detail/utf8.hpp>
#include <assay/core/error.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::string_view utf8_byte_order_mark = "\xEF\xBB\xBF";

inline constexpr std::string_view zip_signature = "PK\3\4";

/// 0 if `bytes` start with none.
constexpr std::size_t byte_order_mark_size(std::string_view bytes) noexcept {
    if (bytes.starts_with(utf8_byte_order_mark)) return utf8_byte_order_mark.size();
    return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ? 2 : 0;
}

enum class text_encoding { utf8, utf16_little, utf16_big };

/// By a file's first bytes.
constexpr text_encoding encoding_of(std::string_view start) noexcept {
    const auto zero_at = [&](std::size_t first) {
        return start.size() >= 4 && start[first] == 0 && start[first + 2] == 0 && start[1 - first] != 0 &&
               start[3 - first] != 0;
    };
    if (start.starts_with("\xFF\xFE") || zero_at(1)) return text_encoding::utf16_little;
    return start.starts_with("\xFE\xFF") || zero_at(0) ? text_encoding::utf16_big : text_encoding::utf8;
}

/// Names the files that people take for text, and that would decode to nonsense. `start` is a file's first bytes.
inline void require_text(std::string_view start, const std::string& name) {
    const auto refuse = [&](std::string_view signature, const char* problem) {
        if (start.starts_with(signature)) throw error({name}, problem);
    };
    for (const char* packed : {"\x1F\x8B\x08",
                               "\xFD"
                               "7zXZ",
                               "\x28\xB5\x2F\xFD", "BZh91AY&SY"}) {
        refuse(packed, "the file is compressed; unpack it first");
    }
    for (const char* mark : {"\xFF\xFE\0\0", "\0\0\xFE\xFF"}) refuse({mark, 4}, "the text is UTF-32; save it as UTF-8");
    refuse("\xD0\xCF\x11\xE0", "this is an old .xls workbook, or one with a password; save it as plain .xlsx or CSV");
}

/// Whether bytes that are read as UTF-8 hold a stretch of ASCII in UTF-16, as PowerShell's `>>` appends it.
constexpr bool holds_utf16(std::string_view bytes) noexcept {
    constexpr std::size_t shortest_run = 8;
    for (std::size_t at = 0; (at = bytes.find('\0', at)) != std::string_view::npos; ++at) {
        std::size_t run = 0;
        for (; at + 2 < bytes.size() && bytes[at + 1] >= '\t' && bytes[at + 1] <= '~' && bytes[at + 2] == 0; at += 2) {
            if (++run == shortest_run) return true;
        }
    }
    return false;
}

/// Whether bytes that are read as UTF-16 end with a line of plain ASCII.
constexpr bool ends_in_ascii(std::string_view bytes) noexcept {
    constexpr std::size_t shortest_run = 5;
    if (bytes.size() < shortest_run || bytes.back() != '\n') return false;
    bytes.remove_prefix(bytes.size() - shortest_run);
    return skip_while(bytes, 0, [](char c) { return c >= '\t' && c <= '~'; }) == shortest_run;
}

class text_decoder {
public:
    /// Appends the text of `bytes`. A character cut by the end of a piece waits for the next one, unless it is `last`.
    /// `text` keeps what it had of an unfinished line.
    void decode(std::string_view bytes, bool last, std::string& text) {
        if (!encoding_) bytes.remove_prefix(detect_encoding(bytes));
        std::string joined;
        if (!waiting_.empty()) bytes = joined = waiting_.append(bytes);
        waiting_ = bytes.substr(encoding_ == text_encoding::utf8 ? decode_utf8(bytes, last, text)
                                                                 : decode_utf16(bytes, last, text));
    }

    /// True when decoding would leave `bytes` as they are, as it does most files.
    [[nodiscard]] bool passes_unchanged(std::string_view bytes) noexcept {
        if (!encoding_ && plain_prefix(bytes.substr(0, 4)) == 4) detect_encoding(bytes);  // No BOM.
        return encoding_ == text_encoding::utf8 && waiting_.empty() && !after_return_ &&
               plain_prefix(bytes) == bytes.size();
    }

    /// Throws if `bytes`, which it has taken, are in part of another encoding: those lines would match nothing.
    void require_one_encoding(std::string_view bytes, bool last, const std::string& name) const {
        if (encoding_ == text_encoding::utf8
                ? holds_utf16(bytes)
                : last && encoding_ == text_encoding::utf16_little && ends_in_ascii(bytes)) {
            throw error({name}, "the text is partly UTF-16 and partly not; save all of it as UTF-8");
        }
    }

private:
    /// Returns the size of the BOM.
    std::size_t detect_encoding(std::string_view bytes) noexcept {
        encoding_ = encoding_of(bytes);
        return byte_order_mark_size(bytes);
    }

    static bool is_plain(char byte) noexcept { return byte != '\r' && static_cast<unsigned char>(byte) < 0x80; }

    /// How many leading bytes are plain.
    static std::size_t plain_prefix(std::string_view bytes) noexcept {
        constexpr std::size_t stride = 64;
        std::size_t size = 0;
        for (; size + stride <= bytes.size(); size += stride) {
            unsigned char special = 0;  // Without an early exit this loop vectorises.
            for (std::size_t i = 0; i < stride; ++i) {
                const auto byte = static_cast<unsigned char>(bytes[size + i]);
                special |= static_cast<unsigned char>(byte | -static_cast<int>(byte == '\r'));
            }
            if (special >= 0x80) break;
        }
        while (size < bytes.size() && is_plain(bytes[size])) ++size;
        return size;
    }

    static char32_t from_windows_1252(char32_t byte) noexcept {
        constexpr std::u32string_view from_0x80 =
            U"\u20AC\uFFFD\u201A\u0192\u201E\u2026\u2020\u2021\u02C6\u2030\u0160\u2039\u0152\uFFFD\u017D\uFFFD"
            U"\uFFFD\u2018\u2019\u201C\u201D\u2022\u2013\u2014\u02DC\u2122\u0161\u203A\u0153\uFFFD\u017E\u0178";
        return byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
    }

    void put(char32_t character, std::string& text) {
        // Files joined end to end leave their BOMs at the start of lines.
        if (character == 0xFEFF && (text.empty() || text.back() == '\n')) return;
        const bool ends_the_same_line = character == '\n' && after_return_;
        after_return_ = character == '\r';
        if (!ends_the_same_line) append_utf8(text, after_return_ ? U'\n' : character);
    }

    /// Both return how many bytes they used.
    std::size_t decode_utf8(std::string_view bytes, bool last, std::string& text) {
        std::size_t at = 0;
        while (at < bytes.size()) {
            if (!after_return_ && is_plain(bytes[at])) {
                const std::size_t plain = plain_prefix(bytes.substr(at));
                text += bytes.substr(at, plain);
                at += plain;
                continue;
            }
            const code_point next = first_code_point(bytes.substr(at));
            if (!next.valid && !last && bytes.size() - at < 4) break;
            put(next.valid ? next.value : from_windows_1252(next.value), text);
            at += next.size;
        }
        return at;
    }

    /// Appends the UTF-16 at the start of `bytes` that is plain ASCII, and returns how many bytes that was.
    static std::size_t copy_plain_units(std::string_view bytes, std::size_t high, std::string& text) {
        std::size_t count = 0;
        while (2 * count + 2 <= bytes.size() && bytes[2 * count + high] == 0 && is_plain(bytes[2 * count + 1 - high]))
            ++count;
        text.resize(text.size() + count);
        char* const copy = text.data() + text.size() - count;
        for (std::size_t i = 0; i < count; ++i) copy[i] = bytes[2 * i + 1 - high];
        return 2 * count;
    }

    std::size_t decode_utf16(std::string_view bytes, bool last, std::string& text) {
        constexpr char32_t replacement_character = 0xFFFD;
        const std::size_t high = encoding_ == text_encoding::utf16_little ? 1 : 0;
        const auto unit = [&](std::size_t at) -> char32_t {
            if (at + 2 > bytes.size()) return replacement_character;
            return static_cast<unsigned char>(bytes[at + high]) * 256U +
                   static_cast<unsigned char>(bytes[at + 1 - high]);
        };
        std::size_t at = 0;
        for (; at < bytes.size() && (last || at + 4 <= bytes.size()); at += 2) {
            const char32_t first = unit(at);
            if (first < 0x80 && first != '\r' && !after_return_) {
                at += copy_plain_units(bytes.substr(at), high, text) - 2;
            } else if ((first & 0xFC00U) == 0xD800 && (unit(at + 2) & 0xFC00U) == 0xDC00) {
                at += 2;
                put(0x10000 + ((first & 0x3FFU) << 10U | (unit(at) & 0x3FFU)), text);
            } else {
                put((first & 0xF800U) == 0xD800 ? replacement_character : first, text);
            }
        }
        return at < bytes.size() ? at : bytes.size();
    }

    std::optional<text_encoding> encoding_;
    std::string waiting_;
    bool after_return_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail
