/// Adds text at the ends of a file's lines, in the file's own encoding. Every byte that was there stays.
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/io/text_reader.hpp>

#include <string>
#include <string_view>
#include <utility>

namespace assay::inline ASSAY_ABI::detail::trend {

/// It moves only forward, and starts before the first line.
class line_editor {
public:
    line_editor(std::string_view bytes, std::string name)
        : rest_(bytes),
          name_(std::move(name)),
          unit_size_(encoding_of(bytes) == text_encoding::utf8 ? 1 : 2),
          big_endian_(encoding_of(bytes) == text_encoding::utf16_big),
          windows_1252_(unit_size_ == 1 && !bytes.starts_with(utf8_byte_order_mark) && !is_utf8(bytes)) {
        if (bytes.size() % unit_size_ != 0)
            throw error({name_}, "the file ends within a character; it may be cut short");
    }

    /// Goes to just before the line end of line `number`, from 1.
    void move_to_end_of(std::size_t number) {
        for (; line_ < number; ++line_) {
            std::size_t size = line_ == 0 ? 0 : line_end_at(0).size() * unit_size_;
            while (size < rest_.size() && line_end_at(size).empty()) size += unit_size_;
            edited_ += rest_.substr(0, size);
            rest_.remove_prefix(size);
            if (!rest_.empty()) line_end_ = line_end_at(0);
        }
    }

    /// `text` is valid UTF-8.
    void insert(std::string_view text) {
        for (std::string_view left = text; !left.empty();) {
            const code_point next = first_code_point(left);
            const std::string_view character = left.substr(0, next.size);
            if (unit_size_ == 2) {
                insert_utf16(next.value);
            } else if (windows_1252_ && next.size > 1) {
                edited_ += windows_1252_byte(character);
            } else {
                edited_ += character;
            }
            left.remove_prefix(next.size);
        }
    }

    /// Adds a line after the present one, with a line end like its own.
    void insert_line(std::string_view text) {
        insert(line_end_);
        insert(text);
        if (rest_.empty()) insert(line_end_);
    }

    [[nodiscard]] std::string finish() { return std::move(edited_.append(rest_)); }

private:
    static bool is_utf8(std::string_view bytes) noexcept {
        while (!bytes.empty()) {
            const code_point next = first_code_point(bytes);
            if (!next.valid) return false;
            bytes.remove_prefix(next.size);
        }
        return true;
    }

    [[nodiscard]] bool holds_at(std::size_t at, char ascii) const noexcept {
        if (at >= rest_.size()) return false;
        if (unit_size_ == 1) return rest_[at] == ascii;
        return rest_[at + (big_endian_ ? 1 : 0)] == ascii && rest_[at + (big_endian_ ? 0 : 1)] == 0;
    }

    [[nodiscard]] std::string_view line_end_at(std::size_t at) const noexcept {
        if (holds_at(at, '\r')) return holds_at(at + unit_size_, '\n') ? "\r\n" : "\r";
        return holds_at(at, '\n') ? "\n" : "";
    }

    void insert_utf16(char32_t character) {
        const auto insert_unit = [&](char32_t unit) {
            edited_ += static_cast<char>(big_endian_ ? unit >> 8U : unit);
            edited_ += static_cast<char>(big_endian_ ? unit : unit >> 8U);
        };
        if (character < 0x10000) return insert_unit(character);
        insert_unit(0xD800 + ((character - 0x10000) >> 10U));
        insert_unit(0xDC00 + (character & 0x3FFU));
    }

    /// The byte that readers take for this character.
    [[nodiscard]] char windows_1252_byte(std::string_view character) const {
        for (unsigned code = 0xFF; code >= 0x80; --code) {
            const auto byte = static_cast<char>(code);
            if (text_reader::from_bytes({&byte, 1}, {}).next_line() == character) return byte;
        }
        throw error({name_},
                    "the file is not in UTF-8, and its encoding has no " + in_quotes(character) + "; save it as UTF-8");
    }

    std::string_view rest_;
    std::string name_;
    std::size_t unit_size_;
    bool big_endian_;
    bool windows_1252_;
    std::string edited_;
    std::size_t line_ = 0;
    std::string_view line_end_ = "\n";
};

}  // namespace assay::inline ASSAY_ABI::detail::trend
