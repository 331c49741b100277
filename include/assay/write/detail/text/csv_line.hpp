/// Builds one line of CSV. A row has dozens of short cells, so those that need no quotes go straight into a buffer.
#pragma once

#include <assay/core/report.hpp>
#include <assay/write/detail/text/escape.hpp>

#include <array>
#include <charconv>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

class csv_line {
public:
    /// `cells` are encoded already, each with its comma.
    void start(std::string_view cells) {
        size_ = 0;
        add_encoded(cells);
    }

    void add_text(std::string_view text) {
        char* out = room_for(text.size());
        unsigned found = text.empty() ? 0U : byte_flags[static_cast<unsigned char>(text[0])] & unsafe_start;
        for (const char c : text) {
            found |= byte_flags[static_cast<unsigned char>(c)] & unsafe;
            *out++ = c;
        }
        if (found == 0) return end_cell(out);
        add_escaped(text);
    }

    /// `format` is as for std::to_chars; without one, the number reads back exactly.
    template <class... Format>
    void add_real(double number, Format... format) {
        if (!is_finite(number)) return add_text(exact_text(number));
        add_chars(number, format...);
    }

    void add(const value& cell) {
        if (const auto* text = cell.get_if<std::string>()) return add_text(*text);
        if (const auto* integer = cell.get_if<std::int64_t>()) return add_chars(*integer);
        if (const auto* real = cell.get_if<double>()) return add_real(*real);
        add_text(cell.known() ? to_string(cell) : std::string());
    }

    /// Lasts until start(). At least one cell must have been added.
    std::string_view finish(std::string_view line_end) {
        --size_;
        add_encoded(line_end);
        return {buffer_.data(), size_};
    }

private:
    static constexpr unsigned char unsafe = 1;
    static constexpr unsigned char unsafe_start = 2;

    /// Flags each byte that may need quoting or escaping. A cell with one goes to append_csv_cell(), which decides.
    static constexpr std::array<unsigned char, 256> byte_flags = [] {
        std::array<unsigned char, 256> table{};
        for (std::size_t i = 0; i < table.size(); ++i) {
            const auto c = static_cast<char>(i);
            if (!is_digit(c) && !is_letter(c)) table[i] = contains(" _.:/-+=", {&c, 1}) ? unsafe_start : unsafe;
        }
        return table;
    }();

    void add_escaped(std::string_view text) {
        encoded_.clear();
        append_csv_cell(encoded_, text);
        add_encoded(encoded_ += ',');
    }

    /// With one more byte, for the comma.
    char* room_for(std::size_t size) {
        if (size_ + size >= buffer_.size()) buffer_.resize(2 * (size_ + size + 1));
        return buffer_.data() + size_;
    }

    void end_cell(char* end) noexcept {
        *end = ',';
        size_ = static_cast<std::size_t>(end + 1 - buffer_.data());
    }

    void add_encoded(std::string_view bytes) { size_ += bytes.copy(room_for(bytes.size()), bytes.size()); }

    template <class... Arguments>
    void add_chars(Arguments... arguments) {
        constexpr std::size_t longest_number = 400;
        char* const out = room_for(longest_number);
        end_cell(std::to_chars(out, out + longest_number, arguments...).ptr);
    }

    std::string buffer_;
    std::size_t size_ = 0;
    std::string encoded_;
};

}  // namespace assay::inline ASSAY_ABI::detail
