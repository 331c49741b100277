/// Where every reader of results puts what it finds: rows, under columns that may appear as the file goes on.
#pragma once

#include <assay/core/error.hpp>
#include <assay/core/report.hpp>
#include <assay/results/detail/table/limits.hpp>

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

/// What a column does when results are matched or ranked.
enum class column_use {
    other,
    name,       ///< Repeats the row's name.
    problem,    ///< Says what was computed.
    method,     ///< Says how: rows that differ only here are rivals for one problem.
    label,      ///< A tag. It tells rows apart only where it varies within a run.
    undecided,  ///< Part of the problem, unless it turns out to hold fractions as a measurement does.
    measure,    ///< The time, or what stands in for it.
};

/// What a whole number in a row counts.
enum class counted_thing { nothing, runs, launches };

struct input_column : column {
    column_use use = column_use::other;
    bool typed = false;  ///< Otherwise the type is the narrowest that holds the cells seen so far.
    bool unit_is_assumed = false;
    bool is_guessed = false;  ///< No schema says what it holds, so its name stands in for the two below.
    std::string spread_of{};  ///< The column of whose runs this is the standard deviation.
    counted_thing counts = counted_thing::nothing;

    [[nodiscard]] bool identifies() const noexcept {
        return use == column_use::problem || use == column_use::method || use == column_use::label ||
               (use == column_use::undecided && type != column_type::real);
    }
};

inline input_column open_column(std::string_view name, column_use use = column_use::other) {
    const bool key = use == column_use::problem || use == column_use::method || use == column_use::label;
    return {{input_column_name(name), column_type::integer, "", key ? column_role::key : column_role::detail}, use};
}

inline input_column real_column(std::string_view name, std::string_view unit = {}) {
    return {{input_column_name(name), column_type::real, std::string(unit)}, column_use::other, true};
}

inline input_column time_column(std::string_view name, std::string_view unit) {
    return {{input_column_name(name), column_type::real, std::string(unit), column_role::duration},
            column_use::measure,
            true};
}

inline input_column spread_column(std::string_view name, std::string_view unit, std::string_view of) {
    input_column made = real_column(name, unit);
    made.spread_of = input_column_name(of);
    return made;
}

inline input_column count_column(input_column described, counted_thing counts = counted_thing::runs) {
    described.counts = counts;
    return described;
}

inline input_column samples_column(std::string_view name, std::string_view unit) {
    return {{input_column_name(name), column_type::reals, std::string(unit)}, column_use::other, true};
}

/// Adds the items that `merged` lacks, each before the item that follows it in `more`.
template <class Item>
void merge_in_order(std::vector<Item>& merged, const std::vector<Item>& more) {
    std::unordered_map<Item, std::size_t> places;
    for (std::size_t i = 0; i < merged.size(); ++i) places.emplace(merged[i], i);
    std::vector<std::vector<Item>> added_before(merged.size() + 1);  // Each from last to first.
    std::size_t follower = merged.size();
    for (auto item = more.rbegin(); item != more.rend(); ++item) {
        const auto [found, is_new] = places.try_emplace(*item, follower);
        follower = found->second;
        if (is_new) added_before[follower].push_back(*item);
    }
    std::vector<Item> all;
    for (std::size_t i = 0; i <= merged.size(); ++i) {
        all.insert(all.end(), added_before[i].rbegin(), added_before[i].rend());
        if (i < merged.size()) all.push_back(std::move(merged[i]));
    }
    merged = std::move(all);
}

/// What a user can say about a file whose headings do not say it.
struct measure_hint {
    std::string column{};
    std::string unit{};
};

/// A row from a format where each names its own columns.
struct result_record {
    assay::row row{};
    std::vector<input_column> columns{};

    void set(input_column described, value cell) {
        columns.push_back(std::move(described));
        row.cells.push_back(std::move(cell));
    }
};

/// A last row's time that no line end follows, so that it may have lost digits.
struct unterminated_figure {
    location where{};
    std::string text{};
    bool lacks_exponent = false;  ///< The figure above it has a longer one.
};

class result_table {
public:
    /// Gets each row, with its cells in the order of columns(). It may take the row's content.
    std::function<void(row&)> on_row;

    /// About files that could be read, but may be incomplete.
    std::vector<std::string> warnings;
    std::optional<unterminated_figure> unterminated;

    /// What was guessed about files that have no schema. Each is said once.
    std::set<std::string> guesses;

    /// By column, where a file says whether more is better.
    std::map<std::string, bool> more_is_better;

    /// In the order of their first appearance, so that a position stays valid.
    [[nodiscard]] const std::vector<input_column>& columns() const noexcept { return columns_; }

    /// Positions in columns(), in the order that the files give them.
    [[nodiscard]] const std::vector<std::size_t>& order() const noexcept { return order_; }

    /// The column at `position`, as a report describes it.
    [[nodiscard]] column report_column(std::size_t position) const {
        column made = columns_[position];
        if (columns_[position].use == column_use::undecided && columns_[position].identifies())
            made.role = column_role::key;
        return made;
    }

    /// The arguments of each kind of operation, for profiler results.
    [[nodiscard]] const auto& kinds() const noexcept { return kinds_; }
    [[nodiscard]] std::size_t row_count() const noexcept { return row_count_; }

    void warn(const location& where, const std::string& text) { warnings.emplace_back(error(where, text).what()); }

    /// For reading the same files again.
    void forget_rows() noexcept { row_count_ = given_cells_ = 0; }

    /// Adds the columns that are new, and returns the positions of them all.
    std::vector<std::size_t> declare(const std::vector<input_column>& declared, const location& where) {
        const std::size_t before = columns_.size();
        std::vector<std::size_t> positions;
        positions.reserve(declared.size());
        for (const input_column& each : declared) {
            const auto [found, is_new] = positions_.try_emplace(each.name, columns_.size());
            if (is_new) {
                require_few_columns(columns_.size() + 1, where);
                require_short(each.name.size(), "a column's name", where);
                columns_.push_back(each);
            }
            if (const std::string& unit = columns_[found->second].unit; unit != each.unit) {
                throw error(where, in_quotes(each.name) + " has the unit " + in_quotes(each.unit) + " here, and " +
                                       in_quotes(unit) + " in earlier results");
            }
            positions.push_back(found->second);
        }
        if (columns_.size() != before) merge_in_order(order_, positions);
        return positions;
    }

    void declare_kind(const std::string& kind, const std::vector<std::string>& arguments, const location& where) {
        auto known = std::find_if(kinds_.begin(), kinds_.end(), [&](const auto& each) { return each.first == kind; });
        if (known == kinds_.end()) known = kinds_.insert(known, {kind, {}});
        require_few_kinds(kinds_.size(), where);
        require_few_columns(arguments.size(), where);
        if (known->second != arguments) merge_in_order(known->second, arguments);
    }

    /// Takes the content of `next`, whose cells belong at `positions`.
    void add(row& next, std::span<const std::size_t> positions, const location& where) {
        require_dense((row_count_ + 1) * columns_.size(), given_cells_ += positions.size(), where);
        placed_.assign(columns_.size(), {});
        for (std::size_t i = 0; i < positions.size(); ++i) {
            widen(columns_[positions[i]], next.cells[i]);
            placed_[positions[i]] = std::move(next.cells[i]);
        }
        std::swap(next.cells, placed_);
        ++row_count_;
        if (on_row) on_row(next);
    }

    void add(result_record record, const location& where) { add(record.row, declare(record.columns, where), where); }

private:
    static void widen(input_column& described, const value& cell) {
        if (described.typed || !cell.known() || cell.get_if<std::int64_t>() != nullptr) return;
        const bool numeric = described.type != column_type::text && cell.number();
        described.type = numeric ? column_type::real : column_type::text;
    }

    std::vector<input_column> columns_;
    std::vector<std::size_t> order_;
    std::unordered_map<std::string, std::size_t> positions_;
    std::vector<std::pair<std::string, std::vector<std::string>>> kinds_;
    std::vector<value> placed_;
    std::size_t row_count_ = 0;
    std::size_t given_cells_ = 0;
};

/// The settings by which our own reports keep result_table::more_is_better: each lists columns.
inline constexpr std::string_view higher_setting = "higher_columns";
inline constexpr std::string_view lower_setting = "lower_columns";

inline std::map<std::string, bool> directions_in(const report_header& header) {
    std::map<std::string, bool> more_is_better;
    for (const std::string_view setting : {higher_setting, lower_setting}) {
        const value listed = find_field(header.settings, setting);
        if (const auto* names = listed.get_if<std::vector<std::string>>()) {
            for (const std::string& each : *names) more_is_better[each] = setting == higher_setting;
        }
    }
    return more_is_better;
}

/// Text as a number where that loses nothing: "512" is one, but "1.50" and "007" stay text.
inline value lossless_value(std::string_view text) {
    if (text.empty()) return {};
    if (!is_digit(text.back())) return text;
    if (all_digits(text) && (text.size() == 1 || text[0] != '0')) {
        if (const auto whole = parse_integer(text)) return *whole;
    }
    const auto real = parse_real(text);
    if (!real || exact_text(*real) != text) return text;
    const auto negative = text == "-0" ? std::nullopt : parse_integer(text);
    return negative ? value(*negative) : value(*real);
}

}  // namespace assay::inline ASSAY_ABI::detail::results
