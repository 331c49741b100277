/// Adds a row to the bytes of a CSV history, in the manner of the rows that are there. It only ever inserts.
#pragma once

#include <assay/trend/detail/record/date_spelling.hpp>
#include <assay/trend/detail/record/history_layout.hpp>
#include <assay/trend/detail/record/line_editor.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trend {

struct named_number {
    std::string series;
    double number = 0;
    bool added_column = false;
};

/// Appending changes the label and the names into those that the history has.
struct new_run {
    std::string label;
    std::vector<named_number> numbers;
    std::vector<std::string> warnings{};
};

/// As it will be read back.
inline std::string stored_text(std::string_view text) {
    return std::string(without_formula_guard(printable(trim(text), "\t\n")));
}

/// Throws for a run that no history can hold.
inline void make_storable(new_run& run) {
    const auto store = [](std::string& text, const std::string& what) {
        text = stored_text(text);
        if (text.empty()) throw error(what + " is empty");
        if (text.size() <= longest_label) return;
        throw error(what + " " + in_quotes(text) + " is past the limit of " + counted(longest_label, "byte"));
    };
    store(run.label, "the label");
    if (is_total(run.label)) {
        throw error("a row labelled " + in_quotes(run.label) +
                    " would be passed over as a total; choose another label");
    }
    std::set<std::string_view> names;
    for (named_number& each : run.numbers) {
        store(each.series, "the name of a series");
        if (!names.insert(each.series).second) throw error("two series would be called " + in_quotes(each.series));
        if (!is_finite(each.number)) throw error("the value of " + in_quotes(each.series) + " is out of range");
    }
}

class row_appender {
public:
    /// `bytes` must outlive it.
    row_appender(std::string_view bytes, std::string name)
        : bytes_(bytes), name_(std::move(name)), old_(bytes, name_), headings_(old_.headings) {}

    /// `run` is storable.
    std::string append(new_run& run) {
        const spelled_label label = spell_like(run.label, old_.labels);
        run.label = label.text;
        if (label.order_unknown) {
            run.warnings.push_back("no date in " + name_ +
                                   " shows whether day or month comes first, so the new one is " + run.label);
        }
        const std::vector<std::size_t> columns = find_columns(run.numbers);
        require_within_limits(old_.records.size(), headings_.size() - 1, name_);

        std::vector<std::string> cells(headings_.size());
        cells[old_.label_column] = text_cell(run.label);
        for (std::size_t i = 0; i < columns.size(); ++i) cells[columns[i]] = number_cell(run.numbers[i].number);
        std::string edited = with_line(join(cells, {&old_.delimiter, 1}));
        if (!reads_back(edited, run.label)) {
            throw error({name_},
                        "with the new row the file would be read differently, so it is unchanged; "
                        "save it as plain CSV, with the header in its first line");
        }
        return edited;
    }

private:
    /// A heading that differs only in letter case will do, unless another of `numbers` has it.
    std::vector<std::size_t> find_columns(std::vector<named_number>& numbers) {
        std::map<std::string, std::size_t> exact;
        std::map<std::string, std::size_t> lowered;
        for (std::size_t column = old_.label_column + 1; column < headings_.size(); ++column) {
            exact.emplace(headings_[column], column);
            lowered.emplace(lowered_heading(headings_[column]), column);
        }
        for (const named_number& each : numbers) {
            if (exact.contains(each.series)) lowered.erase(lowered_heading(each.series));
        }
        std::vector<std::size_t> columns;
        for (named_number& each : numbers) {
            if (const auto alike = lowered.extract(lowered_heading(each.series)))
                each.series = headings_[alike.mapped()];
            const auto [found, added] = exact.emplace(each.series, headings_.size());
            if (added && each.series == headings_[old_.label_column]) {
                throw error({name_}, in_quotes(each.series) + " is the column of labels; give the label with --date");
            }
            if (added) headings_.push_back(each.series);
            each.added_column = added;
            columns.push_back(found->second);
        }
        return columns;
    }

    [[nodiscard]] std::string text_cell(std::string_view text) const {
        std::string cell;
        append_csv_cell(cell, text, old_.quoted_texts || contains(text, {&old_.delimiter, 1}));
        return cell;
    }

    [[nodiscard]] std::string number_cell(double number) const {
        std::string cell = exact_text(number);
        // One more digit keeps 1,234 from being taken for a thousand.
        const bool semicolons = old_.delimiter == ';';
        const bool doubtful =
            old_.mixed_marks || (semicolons ? old_.marks_in_doubt || !old_.has_fractions : old_.decimal_comma);
        if (doubtful && could_group_thousands(cell, '.')) cell += '0';
        if (semicolons && old_.marks_in_doubt && is_in_hundreds(cell)) cell += ".0";
        if (old_.decimal_comma) std::replace(cell.begin(), cell.end(), '.', ',');
        return old_.quoted_numbers || contains(cell, {&old_.delimiter, 1}) ? '"' + cell + '"' : cell;
    }

    /// The line goes after the newest run, so totals and empty rows stay last. New columns lengthen every record.
    [[nodiscard]] std::string with_line(std::string_view line) const {
        line_editor editor(bytes_, name_);
        const bool widened = headings_.size() > old_.headings.size();
        for (std::size_t i = 0; i < old_.records.size(); ++i) {
            editor.move_to_end_of(old_.records[i].last_line);
            for (std::size_t column = old_.records[i].width; widened && column < headings_.size(); ++column) {
                editor.insert({&old_.delimiter, 1});
                if (i == 0) editor.insert(text_cell(headings_[column]));
            }
            if (i == old_.newest) editor.insert_line(line);
        }
        return editor.finish();
    }

    /// Readers work out delimiter, encoding and header from the content, so more content could sway them.
    [[nodiscard]] bool reads_back(std::string_view edited, const std::string& label) const {
        try {
            const history_layout fresh(edited, name_);
            return fresh.delimiter == old_.delimiter && fresh.headings == headings_ &&
                   fresh.label_column == old_.label_column && fresh.records.size() == old_.records.size() + 1 &&
                   fresh.labels.size() == old_.labels.size() + 1 && fresh.labels.back() == label &&
                   std::equal(old_.labels.begin(), old_.labels.end(), fresh.labels.begin());
        } catch (const error&) {
            return false;
        }
    }

    std::string_view bytes_;
    std::string name_;
    history_layout old_;
    std::vector<std::string> headings_;
};

/// The history in `bytes`, which may be blank, with `run` as its newest row. `run` is storable.
inline std::string with_run(std::string bytes, const std::string& name, new_run& run) {
    if (trim(text_reader::from_bytes(bytes, name).peek(std::string_view::npos)).empty()) {
        line_editor editor(bytes, name);
        editor.move_to_end_of(1);
        editor.insert("date");
        bytes = editor.finish();
    }
    return row_appender(bytes, name).append(run);
}

}  // namespace assay::inline ASSAY_ABI::detail::trend
