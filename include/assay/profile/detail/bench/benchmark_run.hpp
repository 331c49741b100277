/// One run's results, reduced to what comparing needs: each row's measurement, and the cells that may identify it.
/// Opt-in: link assay::json.
#pragma once

#include <assay/results/detail/result_file.hpp>
#include <assay/results/detail/table/measured_column.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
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

    [[nodiscard]] bool varies() const {
        return std::adjacent_find(cells.begin(), cells.end(), std::not_equal_to()) != cells.end();
    }
};

struct measured_row : results::timing {
    text_pool::id trouble = text_pool::empty;  ///< Why the result cannot be used.
};

class benchmark_run {
public:
    /// Keeps the columns that may identify a row, and any that `keys` name.
    benchmark_run(const std::filesystem::path& path, const results::measure_hint& hint,
                  const std::vector<std::string>& keys, text_pool& texts)
        : measured(hint.column) {
        const results::result_file input(path);
        file = input.name();
        names.described = {{"name"}, results::column_use::name};
        results::result_table table;
        table.on_row = [&](row& next) {
            if (table.columns().size() != columns_seen_) add_new_columns(table.columns(), keys);
            add(next, texts);
        };
        input.read(hint, table);
        warnings = std::move(table.warnings);
        unterminated = std::move(table.unterminated);
        measured.require(table.columns(), file);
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

    std::string file;
    std::vector<std::string> headings;
    results::measured_column measured;
    identifying_column names;  ///< Described as the column that repeats them, if there is one.
    std::vector<identifying_column> columns;
    std::vector<measured_row> rows;
    std::vector<std::string> warnings;
    std::optional<results::unterminated_figure> unterminated;  ///< Of the last row.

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
            columns[i].cells.push_back(texts.add(key_text_of(next.cells[sources_[i]])));
        }
        names.cells.push_back(texts.add(std::move(next.name)));
        measured_row& added = rows.emplace_back(measured_row{measured.of(next)});
        if (next.verdict != verdict::pass) {
            const std::string state = next.verdict == verdict::skip ? "is skipped" : "fails";
            added.trouble = texts.add(next.message.empty() ? state : state + " (" + next.message + ")");
        } else if (!measured.accepts(added.centre)) {
            added.trouble = texts.add("was not measured");
        }
    }

    std::vector<std::size_t> sources_;  // The position in the table of each of `columns`.
    std::size_t columns_seen_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail::profile
