/// One run's results, reduced to what comparing needs: each row's measurement, and the cells that may identify it.
/// Opt-in: link assay::json.
#pragma once

#include <assay/io/detail/text/locale_number.hpp>
#include <assay/profile/bench_options.hpp>
#include <assay/results/detail/result_file.hpp>
#include <assay/results/detail/table/measured_column.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::profile {

/// Gives each distinct text a small number, since a profiler's rows repeat the same few in dozens of columns.
class text_pool {
public:
    using id = std::uint32_t;
    static constexpr id empty = 0;

    text_pool() { add(""); }

    id add(std::string text) {
        const auto [found, is_new] = ids_.try_emplace(std::move(text), static_cast<id>(texts_.size()));
        if (is_new) texts_.push_back(&found->first);
        return found->second;
    }

    const std::string& operator[](id number) const { return *texts_[number]; }

private:
    std::unordered_map<std::string, id> ids_;
    std::vector<const std::string*> texts_;
};

struct identifying_column {
    results::input_column described{};
    std::vector<text_pool::id> cells{};  ///< One for each row.
    bool varies_within_a_file = false;

    [[nodiscard]] bool varies() const {
        return std::adjacent_find(cells.begin(), cells.end(), std::not_equal_to()) != cells.end();
    }
};

struct measured_row : results::timing {
    text_pool::id trouble = text_pool::empty;  ///< Why the result cannot be used.
    bool failed = false;                       ///< It ran, and gave an error or a wrong answer.
};

class benchmark_run {
public:
    /// Keeps the columns that may identify a row, and any that the options name as keys.
    benchmark_run(const std::vector<std::filesystem::path>& paths, const bench_options& options, text_pool& texts)
        : measured(options.value), file_count(paths.size()) {
        const results::measure_hint hint = results::checked_hint(options.value, options.unit);
        names.described = {{"name"}, results::column_use::name};
        results::result_table table;
        table.on_row = [&](row& next) {
            if (table.columns().size() != columns_seen_) add_new_columns(table.columns(), options.keys);
            add(next, texts);
        };
        for (const std::filesystem::path& path : paths) {
            const results::result_file input(path, options.decompress);
            file += (file.empty() ? "" : ", ") + input.name();
            first_row_of_file_ = rows.size();
            input.read(hint, table);
            if (table.unterminated) {
                unterminated = std::exchange(table.unterminated, {});
                unterminated_row = rows.size() - 1;
            }
        }
        warnings = std::move(table.warnings);
        guesses = std::move(table.guesses);
        measured.require(table.columns(), file);
        if (file_count > 1) measured.require_only_time(table.columns(), "they are no repetitions");
        stated_direction = measured.stated_direction(table);
        for (std::size_t i = 0; i < columns.size(); ++i) columns[i].described = table.columns()[sources_[i]];
        for (const results::input_column& each : table.columns()) {
            headings.push_back(each.name);
            if (each.use == results::column_use::name) names.described.name = each.name;
        }
    }

    /// The column that a user means by `name`, if it was kept.
    [[nodiscard]] const identifying_column* find(std::string_view name) const {
        const std::string wanted = input_column_name(name);
        const auto exact =
            std::find_if(columns.begin(), columns.end(), [&](auto& c) { return c.described.name == wanted; });
        if (exact != columns.end()) return &*exact;
        if (same_heading(name, "name") || same_heading(wanted, names.described.name)) return &names;
        const auto loose = std::find_if(columns.begin(), columns.end(),
                                        [&](auto& each) { return same_heading(each.described.name, wanted); });
        return loose != columns.end() ? &*loose : nullptr;
    }

    std::string file;  ///< The names of all its files.
    std::vector<std::string> headings;
    results::measured_column measured;
    std::size_t file_count;
    std::optional<bool> stated_direction;  ///< Whether more is better, if the files say.
    identifying_column names;              ///< Described as the column that repeats them, if there is one.
    std::vector<identifying_column> columns;
    std::vector<measured_row> rows;
    std::vector<std::string> warnings;
    std::optional<results::unterminated_figure> unterminated;
    std::size_t unterminated_row = 0;
    std::set<std::string> guesses;

private:
    void add_new_columns(const std::vector<results::input_column>& all, const std::vector<std::string>& keys) {
        measured.update(all);
        for (; columns_seen_ < all.size(); ++columns_seen_) {
            const results::input_column& each = all[columns_seen_];
            const bool named = find_heading(keys, each.name).has_value();
            if (each.use == results::column_use::name || columns_seen_ == measured.position()) continue;
            if (!named && !each.identifies() && each.use != results::column_use::undecided) continue;
            sources_.push_back(columns_seen_);
            columns.push_back({each, std::vector<text_pool::id>(rows.size())});
        }
    }

    /// pandas saves 512 as 512.0 once its column has a gap, and spreadsheets save true as TRUE.
    static std::string key_text_of(const value& cell) {
        std::string text = to_string(cell);
        if (text.ends_with(".0") && parse_integer(text.substr(0, text.size() - 2))) text.resize(text.size() - 2);
        return is_one_of_ignoring_case(text, {"true", "false"}) ? lower_case(text) : text;
    }

    void add(row& next, text_pool& texts) {
        for (std::size_t i = 0; i < sources_.size(); ++i) {
            identifying_column& each = columns[i];
            each.cells.push_back(texts.add(key_text_of(next.cells[sources_[i]])));
            if (each.cells.back() != each.cells[first_row_of_file_]) each.varies_within_a_file = true;
        }
        names.cells.push_back(texts.add(std::move(next.name)));
        measured_row& added = rows.emplace_back(measured_row{measured.of(next)});
        added.failed = is_failure(next.verdict);
        if (next.verdict != verdict::pass) {
            const std::string state = next.verdict == verdict::skip ? "is skipped" : "fails";
            added.trouble = texts.add(next.message.empty() ? state : state + " (" + next.message + ")");
        } else if (!measured.accepts(added.centre)) {
            added.trouble = texts.add("was not measured");
        }
    }

    std::vector<std::size_t> sources_;  // The position in the table of each of `columns`.
    std::size_t columns_seen_ = 0;
    std::size_t first_row_of_file_ = 0;
};

/// "4096" for "4,096", and "n=4096" for "n=4.096". Any other text stays as it is.
inline std::string without_grouping(std::string_view text) {
    const std::size_t start = text.rfind('=') + 1;
    for (const char decimal_mark : {'.', ','}) {
        const std::optional<std::string> digits = ungrouped(text.substr(start), decimal_mark);
        if (digits && all_digits(*digits)) return concat({text.substr(0, start), *digits});
    }
    return std::string(text);
}

/// A spreadsheet may save the key 4096 as 4,096. That could also be a shape or a fraction, so a cell loses its marks
/// only if the other run has it without them, and not with them.
inline void match_grouped_digits(identifying_column& own, const identifying_column& other, text_pool& texts) {
    const std::unordered_set<text_pool::id> others(other.cells.begin(), other.cells.end());
    for (text_pool::id& cell : own.cells) {
        if (others.contains(cell)) continue;
        if (const text_pool::id plain = texts.add(without_grouping(texts[cell])); others.contains(plain)) cell = plain;
    }
}

inline void match_grouped_digits(benchmark_run& own, const benchmark_run& other, text_pool& texts) {
    match_grouped_digits(own.names, other.names, texts);
    for (identifying_column& each : own.columns) {
        const identifying_column* twin = other.find(each.described.name);
        if (twin != nullptr && each.described.identifies()) match_grouped_digits(each, *twin, texts);
    }
}

}  // namespace assay::inline ASSAY_ABI::detail::profile
