/// Keeps rows, and hands them over in order.
#pragma once

#include <assay/core/error.hpp>
#include <assay/core/writer.hpp>
#include <assay/write/sort_key.hpp>

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// The column that a user means by `name`: spelled exactly so if there is one, else in any letter case.
inline std::size_t named_column(const std::vector<column>& columns, std::string_view name) {
    const std::string wanted = input_column_name(name);
    std::vector<std::string_view> names;
    names.reserve(columns.size());
    for (const column& each : columns) names.push_back(each.name);
    auto found = std::find(names.begin(), names.end(), wanted);
    if (found == names.end()) {
        found = std::find_if(names.begin(), names.end(), [&](auto each) { return equal_ignoring_case(each, wanted); });
    }
    if (found == names.end()) throw error("there is no column " + in_quotes(name) + " among " + join(names, ", "));
    return static_cast<std::size_t>(found - names.begin());
}

class row_sorter {
public:
    row_sorter() = default;

    /// Throws unless every key is a column.
    row_sorter(const report_header& header, const std::vector<sort_key>& keys) {
        for (const sort_key& key : keys) {
            const bool own = key.column == "name" || key.column == "verdict" || key.column == "message";
            keys_.insert(keys_.begin(), {key, own ? not_a_cell : named_column(header.columns, key.column)});
        }
    }

    void add(const row& next) { rows_.push_back(next); }

    /// Hands over the rows, and forgets them.
    void write_to(writer_ref writer) {
        const std::vector<row> rows = std::exchange(rows_, {});
        std::vector<std::size_t> order(rows.size());
        std::iota(order.begin(), order.end(), std::size_t{0});
        for (const located_key& key : keys_) {
            std::vector<rank> ranks;
            ranks.reserve(rows.size());
            for (const row& each : rows) ranks.push_back(key.rank_of(each));
            std::stable_sort(order.begin(), order.end(),
                             [&](std::size_t a, std::size_t b) { return key.precedes(ranks[a], ranks[b]); });
        }
        for (const std::size_t i : order) writer.write(rows[i]);
    }

private:
    static constexpr std::size_t not_a_cell = ~std::size_t{0};

    enum class group { number, text, missing };

    struct rank {
        group among = group::missing;
        double number = 0;
        std::string text{};
    };

    struct located_key : sort_key {
        std::size_t index = 0;

        [[nodiscard]] rank rank_of(const row& each) const {
            if (index == not_a_cell) {
                const std::string outcome(to_string(each.verdict));
                return {group::text, 0, column == "name" ? each.name : column == "message" ? each.message : outcome};
            }
            std::optional<double> number = each.cell(index).number();
            std::string text = number ? std::string() : to_string(each.cell(index));
            if (!number) number = parse_real(text);
            if (number) return {is_nan(*number) ? group::missing : group::number, *number};
            return {text.empty() ? group::missing : group::text, 0, std::move(text)};
        }

        [[nodiscard]] bool precedes(const rank& a, const rank& b) const noexcept {
            if (a.among != b.among || a.among == group::missing) return a.among < b.among;
            const rank& first = descending ? b : a;
            const rank& second = descending ? a : b;
            return a.among == group::number ? first.number < second.number : natural_less(first.text, second.text);
        }
    };

    std::vector<located_key> keys_;  // In reverse: the last stable sort decides the most.
    std::vector<row> rows_;
};

}  // namespace assay::inline ASSAY_ABI::detail
