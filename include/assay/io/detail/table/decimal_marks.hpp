/// Reads the numbers of one table, and refuses those whose point or comma could as well group thousands.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/core/error.hpp>
#include <assay/io/detail/text/locale_number.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class decimal_marks {
public:
    /// Tables that semicolons part come from locales with a decimal comma.
    decimal_marks(std::string file, char delimiter) : file_(std::move(file)), semicolons_(delimiter == ';') {}

    /// Throws on the likes of 1,250 if the table has the other mark too, or if nothing speaks for decimal commas.
    std::optional<double> read(std::string_view cell, std::size_t line) {
        std::optional<double> number = parse_real(cell);
        // A point or comma groups digits only before the other, since 128,128,256 is more likely a shape.
        const std::size_t at = number ? cell.find('.') : cell.find_last_of(".,");
        const char mark = at == std::string_view::npos ? '.' : cell[at];
        if (!number && !contains(cell, "_")) number = parse_real(ungrouped(without_plus(cell), mark).value_or(""));
        if (number && at != std::string_view::npos) note(mark, cell, line);
        return number;
    }

    /// Whether watch_column() has anything to do.
    [[nodiscard]] bool may_be_grouped() const noexcept { return semicolons_ && !is_settled(); }

    /// Looks out for a column such as 980 and 1.250, which finish() refuses unless some cell has settled the mark.
    void watch_column(std::size_t column, std::string_view cell, std::size_t line) {
        if (column >= columns_.size()) columns_.resize(column + 1);
        column_use& used = columns_[column];
        used.hundreds = used.hundreds || is_in_hundreds(cell);
        if (could_group_thousands(cell, '.') || could_group_thousands(cell, ','))
            used.doubt = {std::string(cell), line};
        if (used.hundreds && !beside_hundreds_) beside_hundreds_ = used.doubt;
    }

    void finish() {
        if (const auto doubt = std::exchange(beside_hundreds_, {}); doubt && !is_settled()) reject(*doubt);
    }

    /// That of the last fraction read; 0 if there was none.
    [[nodiscard]] char newest() const noexcept { return newest_; }
    [[nodiscard]] bool are_mixed() const noexcept { return points_.seen && commas_.seen; }

    /// Whether some cell has a mark that cannot group thousands.
    [[nodiscard]] bool is_settled() const noexcept { return settled_; }

private:
    struct doubtful_cell {
        std::string text;
        std::size_t line;
    };

    struct mark_use {
        bool seen = false;
        std::optional<doubtful_cell> doubt{};  // The first.
    };

    struct column_use {
        bool hundreds = false;
        std::optional<doubtful_cell> doubt{};
    };

    void note(char mark, std::string_view cell, std::size_t line) {
        mark_use& used = mark == ',' ? commas_ : points_;
        const mark_use& other = mark == ',' ? points_ : commas_;
        if (!could_group_thousands(cell, mark)) {
            settled_ = true;
        } else if (!used.doubt) {
            if (mark == ',' && !semicolons_ && !used.seen) reject({std::string(cell), line});
            used.doubt = {std::string(cell), line};
        }
        used.seen = true;
        newest_ = mark;
        if (used.doubt && other.seen) reject(*used.doubt);
        if (other.doubt) reject(*other.doubt);
    }

    [[noreturn]] void reject(const doubtful_cell& cell) const {
        throw error({file_, cell.line},
                    concat({in_quotes(cell.text), " may hold a decimal ", contains(cell.text, ",") ? "comma" : "point",
                            " or a thousands separator; save numbers with a decimal point and no grouping"}));
    }

    std::string file_;
    bool semicolons_;
    bool settled_ = false;
    char newest_ = 0;
    mark_use points_;
    mark_use commas_;
    std::vector<column_use> columns_;
    std::optional<doubtful_cell> beside_hundreds_;
};

}  // namespace assay::inline ASSAY_ABI::detail
