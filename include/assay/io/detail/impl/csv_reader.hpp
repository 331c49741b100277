/// The bodies of io/detail/table/csv_reader.hpp.
#pragma once

#include <assay/io/detail/table/csv_delimiter.hpp>
#include <assay/io/detail/table/csv_reader.hpp>

#include <algorithm>
#include <functional>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

ASSAY_API csv_reader::csv_reader(text_reader text, std::optional<char> delimiter)
    : text_(std::move(text)), delimiter_(take_delimiter(text_, delimiter)), marks_(text_.name(), delimiter_) {}

ASSAY_API bool csv_reader::next() {
    while (const auto line = text_.next_line()) {
        line_number_ = text_.line_number();
        if (line->size() >= most_columns || !split_in_place(*line)) split_record(*line);
        if (std::any_of(cells_.begin(), cells_.end(), [](auto cell) { return !trim(cell).empty(); })) return true;
    }
    cells_.clear();
    marks_.finish();
    return false;
}

ASSAY_API std::optional<double> csv_reader::number(std::string_view cell) const {
    if (marks_.may_be_grouped()) {
        const auto starts_by = [&](std::string_view each) { return !std::less<>()(cell.data(), each.data()); };
        const auto column = std::partition_point(cells_.begin(), cells_.end(), starts_by) - cells_.begin();
        marks_.watch_column(static_cast<std::size_t>(column), trim(cell), line_number_);
    }
    return marks_.read(trim(cell), line_number_);
}

ASSAY_API bool csv_reader::split_in_place(std::string_view line) {
    cells_.clear();
    const char* const last = line.data() + line.size();
    for (const char* start = line.data();;) {
        const char* end = start;
        if (start != last && *start == ' ') return false;
        if (start != last && *start == '"') {
            for (++end; end != last && *end != '"';) ++end;
            if (end == last || (++end != last && *end != delimiter_)) return false;
            cells_.emplace_back(start + 1, end - 1);
        } else {
            while (end != last && *end != delimiter_) ++end;
            cells_.emplace_back(start, end);
        }
        if (end == last) return true;
        start = end + 1;
    }
}

ASSAY_API void csv_reader::split_record(std::string_view line) {
    unquoted_.clear();
    ends_.clear();
    for (bool more = true; more;) {
        const std::size_t first = line.find_first_not_of(' ');
        if (first != std::string_view::npos && line[first] == '"') line = take_quoted(line.substr(first + 1));
        std::size_t end = 0;
        while (end < line.size() && line[end] != delimiter_) ++end;
        unquoted_ += line.substr(0, end);
        ends_.push_back(unquoted_.size());
        more = end < line.size();
        if (more) line.remove_prefix(end + 1);
        if (more && ends_.size() == most_columns) {
            throw error(where(), "the row has more cells than the limit of " + count_text(most_columns));
        }
    }
    cells_.clear();
    std::size_t start = 0;
    for (const std::size_t end : ends_) {
        cells_.emplace_back(unquoted_.data() + start, end - start);
        start = end;
    }
}

ASSAY_API std::string_view csv_reader::take_quoted(std::string_view line) {
    for (;;) {
        const std::size_t quote = line.find('"');
        unquoted_ += line.substr(0, quote);
        if (quote == std::string_view::npos) {
            if (unquoted_.size() > longest_multiline_record) {
                throw error(where(), "a quoted cell does not close within the limit of " +
                                         std::to_string(longest_multiline_record >> 20) + " MiB");
            }
            const auto following = one_line_records_ ? std::nullopt : text_.next_line();
            if (!following) throw error(where(), "a quoted cell never closes; the file may be cut short");
            unquoted_ += '\n';
            line = *following;
        } else if (line.substr(quote).starts_with("\"\"")) {
            unquoted_ += '"';
            line.remove_prefix(quote + 2);
        } else {
            return line.substr(quote + 1);
        }
    }
}

}  // namespace assay::inline ASSAY_ABI::detail
