/// Gathers rows whose columns differ from log to log, and settles the columns' order and types at the end.
#pragma once

#include <assay/baseline/detail/numbers/written_number.hpp>
#include <assay/baseline/extractor.hpp>
#include <assay/core/writer.hpp>

#include <algorithm>
#include <iterator>
#include <list>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::baseline {

/// Every row has every column, so names that differ from log to log would make the report grow with their square.
inline constexpr std::size_t most_collected_columns = 10'000;

inline void require_column_count(std::size_t count, const location& place) {
    if (count <= most_collected_columns) return;
    throw error(place, "it makes more than the limit of " + counted(most_collected_columns, "column"));
}

class collected_table {
public:
    /// `always` are the columns that the table has even if no row does.
    explicit collected_table(std::vector<extracted_value> always) {
        place(std::move(always));
        for (slot& each : slots_) each.declared = true;
    }

    void add(row described, std::vector<extracted_value> values) {
        sparse_row added{std::move(described), place(std::move(values))};
        require_column_count(slots_.size(), {added.described.name});
        for (const auto& [owner, content] : added.cells) owner->note(content, added.described.name);
        rows_.push_back(std::move(added));
    }

    /// Completes `header` and `totals`, and writes the report.
    void write(report_header header, summary& totals, writer_ref writer) && {
        group_by_prefix();
        for (slot& each : slots_) {
            each.index = header.columns.size();
            each.settle(totals.warnings);
            header.columns.push_back(each.described);
        }
        writer.begin(header);
        for (sparse_row& each : rows_) {
            row next = std::move(each.described);
            next.cells.resize(header.columns.size());
            for (auto& [owner, content] : each.cells) next.cells[owner->index] = owner->converted(std::move(content));
            totals.count(next.verdict);
            writer.write(next);
        }
        writer.end(totals);
    }

private:
    struct slot {
        column described;
        bool infer_type = false;
        bool declared = false;
        bool filled = false;
        bool fractions = false;
        bool comma_in_doubt = false;
        std::size_t numbers = 0;
        std::size_t words = 0;
        std::string first_word{};  // And the log that has it.
        std::size_t index = 0;

        void note(const value& content, const std::string& log) {
            filled = true;
            if (!infer_type) return;
            if (const auto* text = content.get_if<std::string>()) note_text(*text, log);
            if (const auto* texts = content.get_if<std::vector<std::string>>()) {
                for (const std::string& text : *texts) note_text(text, log);
            }
        }

        void note_text(const std::string& text, const std::string& log) {
            if (const auto number = log_number(text); number && !overflows(text, *number)) {
                ++numbers;
                fractions = fractions || !parse_integer(text);
            } else if (words++ == 0) {
                first_word = log + " has " + in_quotes(text);
                comma_in_doubt = contains(text, ",") && may_be_one_number(text);
            }
        }

        void settle(std::vector<std::string>& warnings) {
            const bool asked_for = declared && described.role == column_role::headline;
            if (asked_for && !filled) warnings.push_back("no log has " + in_quotes(described.name));
            if (asked_for && words != 0 && (numbers >= words || comma_in_doubt)) {
                warnings.push_back(in_quotes(described.name) + " is text rather than a number, because " + first_word +
                                   (comma_in_doubt ? "; say what a comma means with --comma" : ""));
            }
            if (numbers == 0 || words != 0) return;
            const bool list = described.type == column_type::texts;
            described.type = fractions ? (list ? column_type::reals : column_type::real)
                                       : (list ? column_type::integers : column_type::integer);
        }

        [[nodiscard]] value converted(value content) const {
            if (numbers == 0 || words != 0) return content;
            if (fractions) return each_text(content, [](const std::string& text) { return *log_number(text); });
            return each_text(content, [](const std::string& text) { return *parse_integer(text); });
        }

        template <class Parse>
        static value each_text(const value& content, Parse parse) {
            if (const auto* text = content.get_if<std::string>()) return parse(*text);
            const auto* texts = content.get_if<std::vector<std::string>>();
            if (texts == nullptr) return content;
            std::vector<decltype(parse(""))> parsed(texts->size());
            std::transform(texts->begin(), texts->end(), parsed.begin(), parse);
            return parsed;
        }
    };

    using cell_list = std::vector<std::pair<slot*, value>>;

    struct sparse_row {
        row described;
        cell_list cells;
    };

    /// Brings together the columns whose names agree up to a point, such as train.ce and train.err.
    void group_by_prefix() {
        std::map<std::string, std::size_t> groups;
        for (slot& each : slots_) {
            const std::string& name = each.described.name;
            each.index = groups.try_emplace(name.substr(0, name.find('.')), groups.size()).first->second;
        }
        slots_.sort([](const slot& a, const slot& b) { return a.index < b.index; });
    }

    /// A new column goes after the one before it in its own row.
    cell_list place(std::vector<extracted_value> values) {
        cell_list cells;
        auto next = slots_.begin();
        for (extracted_value& each : values) {
            const auto [entry, is_new] = by_name_.try_emplace(each.column.name);
            if (is_new) entry->second = slots_.insert(next, {std::move(each.column), each.infer_type});
            next = std::next(entry->second);
            if (each.value.known()) cells.emplace_back(&*entry->second, std::move(each.value));
        }
        return cells;
    }

    std::list<slot> slots_;
    std::map<std::string, std::list<slot>::iterator> by_name_;
    std::vector<sparse_row> rows_;
};

}  // namespace assay::inline ASSAY_ABI::detail::baseline
