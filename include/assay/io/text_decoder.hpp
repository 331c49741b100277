/// Turns text as people save it into UTF-8 with LF line ends, a piece at a time.
///
/// UTF-16 is known by its BOM, or by the zero bytes of its first characters. Bytes that are not UTF-8 are read as
/// Windows-1252, which includes Latin-1. CRLF and a lone CR both end a line.
#pragma once

#include <assay/core/utf8.hpp>

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

class text_decoder {
public:
    /// Appends the text of `bytes`. A character cut by the end of a piece waits for the next one, unless it is `last`.
    void decode(std::string_view bytes, bool last, std::string& text) {
        if (encoding_ == encoding::unknown) bytes.remove_prefix(detect_encoding(bytes));
        std::string joined;
        if (!waiting_.empty()) bytes = joined = waiting_.append(bytes);
        waiting_ = bytes.substr(encoding_ == encoding::utf8 ? decode_utf8(bytes, last, text)
                                                            : decode_utf16(bytes, last, text));
    }

    /// True when decoding would leave `bytes` as they are, as it does most files.
    [[nodiscard]] bool passes_unchanged(std::string_view bytes) noexcept {
        if (encoding_ == encoding::unknown && plain_prefix(bytes.substr(0, 4)) == 4) detect_encoding(bytes);  // No BOM.
        return encoding_ == encoding::utf8 && waiting_.empty() && !after_return_ && plain_prefix(bytes) == bytes.size();
    }

private:
    enum class encoding { unknown, utf8, utf16_little, utf16_big };

    /// Returns the size of the BOM.
    std::size_t detect_encoding(std::string_view bytes) noexcept {
        const auto zero_at = [&](std::size_t first) {
            return bytes.size() >= 4 && bytes[first] == 0 && bytes[first + 2] == 0 && bytes[1 - first] != 0 &&
                   bytes[3 - first] != 0;
        };
        const bool little_mark = bytes.starts_with("\xFF\xFE");
        const bool big_mark = bytes.starts_with("\xFE\xFF");
        encoding_ = little_mark || zero_at(1) ? encoding::utf16_little
                    : big_mark || zero_at(0)  ? encoding::utf16_big
                                              : encoding::utf8;
        return little_mark || big_mark ? 2 : bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    }

    /// How many leading bytes are ASCII other than CR.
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
        while (size < bytes.size() && bytes[size] != '\r' && static_cast<unsigned char>(bytes[size]) < 0x80) ++size;
        return size;
    }

    static char32_t from_windows_1252(char32_t byte) noexcept {
        constexpr std::u16string_view from_0x80 =
            u"\u20AC\uFFFD\u201A\u0192\u201E\u2026\u2020\u2021\u02C6\u2030\u0160\u2039\u0152\uFFFD\u017D\uFFFD"
            u"\uFFFD\u2018\u2019\u201C\u201D\u2022\u2013\u2014\u02DC\u2122\u0161\u203A\u0153\uFFFD\u017E\u0178";
        return byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
    }

    void put(char32_t character, std::string& text) {
        const bool ends_the_same_line = character == '\n' && after_return_;
        after_return_ = character == '\r';
        if (!ends_the_same_line) append_utf8(text, after_return_ ? U'\n' : character);
    }

    /// Both return how many bytes they used.
    std::size_t decode_utf8(std::string_view bytes, bool last, std::string& text) {
        std::size_t at = 0;
        while (at < bytes.size()) {
            if (const std::size_t plain = after_return_ ? 0 : plain_prefix(bytes.substr(at)); plain != 0) {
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

    std::size_t decode_utf16(std::string_view bytes, bool last, std::string& text) {
        constexpr char32_t replacement_character = 0xFFFD;
        const std::size_t high = encoding_ == encoding::utf16_little ? 1 : 0;
        const auto unit = [&](std::size_t at) -> char32_t {
            if (at + 2 > bytes.size()) return replacement_character;
            return static_cast<unsigned char>(bytes[at + high]) * 256U +
                   static_cast<unsigned char>(bytes[at + 1 - high]);
        };
        std::size_t at = 0;
        for (; at < bytes.size() && (last || at + 4 <= bytes.size()); at += 2) {
            const char32_t first = unit(at);
            if ((first & 0xFC00U) == 0xD800 && (unit(at + 2) & 0xFC00U) == 0xDC00) {
                at += 2;
                put(0x10000 + ((first & 0x3FFU) << 10U | (unit(at) & 0x3FFU)), text);
            } else {
                put((first & 0xF800U) == 0xD800 ? replacement_character : first, text);
            }
        }
        return at < bytes.size() ? at : bytes.size();
    }

    encoding encoding_ = encoding::unknown;
    std::string waiting_;
    bool after_return_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail
