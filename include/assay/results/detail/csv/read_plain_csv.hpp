/// Reads any CSV of timings, guided by its headings.
///
/// The measure is the column that the user names, or else the one that most looks like a time. The columns before it
/// identify a row, as do later ones that hold text or whole numbers. Other measurements and bookkeeping never do.
#pragma once

#include <assay/results/detail/csv/csv_cells.hpp>
#include <assay/results/detail/csv/outcome_column.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

/// "15", "1,5" or "1.5 ms"
inline bool is_figure(std::string_view cell) {
    if (parse_real(cell)) return is_digit(cell.back());
    const std::string_view digits = take_while(cell, [](char c) { return is_digit(c) || c == '.' || c == ','; });
    return !digits.empty() && is_digit(digits.back()) && (cell.empty() || time_unit_named(trim(cell)));
}

/// Two or more names, and no figure.
inline bool could_be_header(const csv_reader::record& cells) {
    return std::count_if(cells.begin(), cells.end(), [](auto cell) { return !cell.empty(); }) >= 2 &&
           std::none_of(cells.begin(), cells.end(), is_figure);
}

/// Whether a cell could be a measurement. A clock's reading, such as 12:30:05 or a Unix time, is none.
inline bool could_be_measurement(std::string_view cell, const heading_words& heading) {
    if (const auto number = parse_real(cell)) return !heading.is({"time"}) || *number < 1e9 || *number > 2.2e9;
    if (cell.empty() || !is_digit(cell[0])) return is_missing(cell);
    const bool is_date = std::count(cell.begin(), cell.end(), '-') > 1 || std::count(cell.begin(), cell.end(), '/') > 1;
    return !is_date && !contains(cell, ":");
}

/// The heading that most looks like a time, else the first that looks like a rate. Those whose cell in the `first` row
/// agrees come before all others.
template <class Headings>
std::optional<std::size_t> find_measure(const Headings& headings, const measure_hint& hint,
                                        const csv_reader::record& first = {}) {
    if (!hint.column.empty()) return find_heading(headings, hint.column);
    constexpr int bonus_for_agreeing = 100;
    std::optional<std::size_t> best;
    int best_score = 0;
    for (std::size_t i = 0; i < headings.size(); ++i) {
        const heading_words words(headings[i]);
        int score = words.is_rate() ? 1 : 2 * words.time_score();
        if (score != 0 && i < first.size() && could_be_measurement(trim(first[i]), words)) score += bonus_for_agreeing;
        if (score > best_score) best = i;
        best_score = (std::max)(best_score, score);
    }
    return best;
}

class plain_csv_rows {
public:
    /// `first` is the first row: it shows which columns hold figures, and which lists.
    plain_csv_rows(const std::vector<std::string>& headings, const csv_reader::record& first, const measure_hint& hint)
        : own_(find_row_columns(headings)), measure_(find_measure(headings, hint, first)) {
        if (!measure_ && hint.column.empty() && headings.size() == 2) measure_ = 1;
        for (std::size_t i = 0; i < headings.size(); ++i) {
            const heading_words words(headings[i]);
            if (words.is_unit() && measure_ && !heading_words(headings[*measure_]).time_unit()) unit_ = i;
            if (auto found = outcome_column::at(i, headings[i]); found && !own_ && i != measure_) {
                outcomes_.push_back(std::move(*found));
            }
            has_spread_ = has_spread_ || words.is_spread();
            if (!name_ && words.is_name() && !is_row_column(i)) name_ = i;
        }
        if (!name_ && !own_) name_ = first_identifying(headings);
        for (std::size_t i = 0; i < headings.size(); ++i) {
            if (headings[i].empty() || is_row_column(i)) continue;
            sources_.push_back(i);
            const heading_words words(headings[i]);
            const std::string_view cell = i < first.size() ? trim(first[i]) : "";
            columns_.push_back(describe(headings, i, cell.starts_with('[') || (own_ && cell.empty()), hint));
            if (i != measure_ && words.time_score() != 0 && !could_be_measurement(cell, words) && i != name_)
                columns_.back() = open_column(headings[i]);
            columns_.back().is_guessed = true;
        }
    }

    [[nodiscard]] const std::vector<input_column>& columns() const noexcept { return columns_; }

    /// What was taken for the measure, unless the user named it and its unit is plain.
    [[nodiscard]] std::optional<std::string> guess(const measure_hint& hint) const {
        const auto measure =
            std::find_if(columns_.begin(), columns_.end(), [](auto& each) { return each.use == column_use::measure; });
        if (measure == columns_.end() || (!hint.column.empty() && measure->unit.empty())) return std::nullopt;
        const std::string start = "Guessed from the headings: " + in_quotes(measure->name);
        if (measure->unit.empty()) return start + " is the measure";
        return start + " is a time" + (unit_ ? "" : " in " + measure->unit) +
               (measure->unit_is_assumed ? ", for want of a unit; see --unit" : "");
    }

    [[nodiscard]] bool measure_is_at(std::size_t position) const noexcept { return measure_ == position; }

    [[nodiscard]] bool status_is_at(std::size_t position) const noexcept {
        return !outcomes_.empty() && outcomes_.back().position == position;
    }

    void read(const csv_cells& cells, row& next) const {
        next.cells.resize(sources_.size());
        for (std::size_t i = 0; i < sources_.size(); ++i) next.cells[i] = cells.at(sources_[i], columns_[i]);
        if (unit_) convert_to_seconds(cells, next);
        if (own_) return read_row_columns(next, cells, *own_);
        const auto& record = cells.csv.cells();
        next.name = name_ ? cell_text(record[*name_]) : "(unnamed)";
        if (name_ && !name_prefix_.empty() && is_figure(next.name)) next.name.insert(0, name_prefix_);
        next.verdict = verdict::pass;
        next.message.clear();
        for (const outcome_column& each : outcomes_) each.judge(next, trim(record[each.position]));
    }

private:
    [[nodiscard]] bool is_row_column(std::size_t i) const noexcept { return own_ && i >= *own_ && i < *own_ + 3; }

    std::optional<std::size_t> first_identifying(const std::vector<std::string>& headings) {
        for (std::size_t i = 0; i < headings.size(); ++i) {
            if (headings[i].empty() || i == measure_ || !identifies(headings[i])) continue;
            name_prefix_ = headings[i] + "=";
            return i;
        }
        return std::nullopt;
    }

    [[nodiscard]] bool identifies(const std::string& heading) const {
        const heading_words words(heading);
        // Without a spread for it to go with, a count is the size of the problem.
        if (words.is({"count"})) return !has_spread_;
        const auto outcome = outcome_column::at(0, heading);
        return words.time_score() == 0 && !words.is_share_of_time() && !words.is_spread() && !words.is_rate() &&
               !words.is_bookkeeping() && !words.is({"min", "max"}) && !words.is_path() &&
               (!outcome || outcome->is_loose);
    }

    input_column describe(const std::vector<std::string>& headings, std::size_t i, bool holds_list,
                          const measure_hint& hint) {
        const std::string& name = headings[i];
        const heading_words words(name);
        if (i == name_) return open_column(name, column_use::name);
        if (own_ && i < *own_) return open_column(name, column_use::label);
        if (holds_list && words.is_samples()) {
            if (unit_) in_row_unit_.push_back(columns_.size());
            return samples_column(name, "");
        }
        if (!measure_ || (i != measure_ && !words.is_spread() && words.time_score() < 2)) {
            const column_use use = measure_ && i < *measure_ ? column_use::problem : column_use::undecided;
            return open_column(name, identifies(name) ? use : column_use::other);
        }
        const heading_words measured(headings[*measure_]);
        // A measure that nothing marks as a time may be bytes or anything else.
        const bool is_time = measured.time_score() > 0 && !measured.has_foreign_unit();
        const std::string_view usual = unit_ ? "s" : measured.time_unit().value_or(is_time ? "s" : "");
        const std::string_view unit = words.time_unit().value_or(hint.unit.empty() || unit_ ? usual : hint.unit);
        if (unit_ && !words.time_unit()) in_row_unit_.push_back(columns_.size());
        if (i != measure_) return {{input_column_name(name), column_type::real, std::string(unit)}};
        input_column measure = time_column(name, unit);
        if (unit.empty()) measure.role = column_role::headline;
        measure.unit_is_assumed = is_time && !unit_ && !measured.time_unit() && hint.unit.empty();
        return measure;
    }

    /// For a table that gives each row's unit in a column.
    void convert_to_seconds(const csv_cells& cells, row& next) const {
        const std::string_view written = trim(cells.csv.cells()[*unit_]);
        const auto unit = time_unit_named(written);
        const auto in_seconds = [&](double time) {
            if (!unit) throw error(cells.where(), "expected s, ms, us or ns, found " + in_quotes(written));
            return convert_time(time, *unit, "s");
        };
        for (const std::size_t i : in_row_unit_) {
            if (const auto number = next.cells[i].number()) {
                next.cells[i] = in_seconds(*number);
            } else if (const auto* given = next.cells[i].get_if<std::vector<double>>()) {
                std::vector<double> samples = *given;
                for (double& each : samples) each = in_seconds(each);
                next.cells[i] = std::move(samples);
            }
        }
        const auto position = std::find(sources_.begin(), sources_.end(), *unit_) - sources_.begin();
        if (unit) next.cells[static_cast<std::size_t>(position)] = "s";
    }

    std::optional<std::size_t> own_, measure_, name_, unit_;  // Positions in a record.
    std::string name_prefix_;                                 // "m=" makes a name of a bare number.
    std::vector<std::size_t> sources_;
    std::vector<input_column> columns_;
    std::vector<std::size_t> in_row_unit_;
    std::vector<outcome_column> outcomes_;
    bool has_spread_ = false;
};

/// Many whole files lack the last line end, so that alone earns only a warning. `above` ends the row before.
inline void check_unterminated_row(const csv_reader& csv, const plain_csv_rows& rows, std::string_view above,
                                   result_table& table) {
    const auto exponent_size = [](std::string_view figure) {
        return figure.size() - (std::min)(figure.find_first_of("eE"), figure.size());
    };
    const std::size_t position = csv.cells().size() - 1;
    const std::string_view cell = trim(csv.cells().back());
    if (cell.empty() && !above.empty() && rows.status_is_at(position)) {
        throw error(csv.where(), "the line has no end and no status; the file may be cut short");
    }
    if (cell.empty() || !rows.measure_is_at(position)) return;
    table.warn(csv.where(), "the line has no end; if the file was cut short, its last figure is wrong");
    table.unterminated = {csv.where(), std::string(cell), exponent_size(cell) < exponent_size(above)};
}

/// `csv` stands on the header.
inline void read_plain_csv(csv_reader& csv, const measure_hint& hint, result_table& table) {
    const std::vector<std::string> headings = trimmed_cells(csv);
    const location header_line = csv.where();
    require_usable(headings, header_line);
    bool more = csv.next();
    const plain_csv_rows rows(headings, csv.cells(), hint);
    const std::vector<std::size_t> positions = table.declare(rows.columns(), header_line);
    if (const auto guessed = rows.guess(hint)) table.guesses.insert(*guessed);
    const csv_cells cells{csv};
    std::string above;
    for (row next; more; more = csv.next()) {
        cells.require_count(headings.size());
        if (trim(csv.cells()[0]) == headings[0] && trimmed_cells(csv) == headings) continue;
        rows.read(cells, next);
        table.add(next, positions, header_line);
        if (!csv.line_was_ended()) check_unterminated_row(csv, rows, above, table);
        above = trim(csv.cells().back());
    }
}

}  // namespace assay::inline ASSAY_ABI::detail::results
