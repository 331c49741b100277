/// What the pieces of a comparison's summary share. Each piece keeps all that it knows in the summary's fields, or
/// in the failed rows, since a shard may have kept no others.
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/core/error.hpp>
#include <assay/core/report.hpp>

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// A rank or a step. A dump may have none.
using part_number = std::optional<std::int64_t>;

/// "rank 3", "ranks 0-36, 38-63", "no ranks"
inline std::string numbers_text(const std::string& noun, const std::set<std::int64_t>& numbers) {
    std::vector<std::string> runs;
    for (auto at = numbers.begin(); at != numbers.end();) {
        const std::int64_t first = *at;
        std::int64_t last = first;
        while (++at != numbers.end() && *at - 1 == last) last = *at;
        runs.push_back(std::to_string(first) + (last == first ? "" : "-" + std::to_string(last)));
    }
    return numbers.empty() ? "no " + noun + "s" : noun + (numbers.size() == 1 ? " " : "s ") + join(runs, ", ");
}

/// " (rank 3, step 0)", or as much of it as is known.
inline std::string place_text(part_number rank, part_number step) {
    std::vector<std::string> known;
    if (rank) known.push_back("rank " + std::to_string(*rank));
    if (step) known.push_back("step " + std::to_string(*step));
    return known.empty() ? "" : " (" + join(known, ", ") + ")";
}

/// Attaches as many lines as a screen can spare, and all of them for the formats that have room.
inline void attach_lines(summary& totals, const std::string& title, const std::vector<annotated_line>& lines) {
    constexpr std::ptrdiff_t few = 3;
    if (lines.empty()) return;
    if (std::ssize(lines) <= few) return totals.attachments.push_back({title, annotated_text{lines}});
    totals.attachments.push_back({title + " (" + count_text(few) + " of " + count_text(lines.size()) + ")",
                                  annotated_text{{lines.begin(), lines.begin() + few}}});
    totals.attachments.push_back({title, annotated_text{lines, true}});
}

/// Adds a field that lists one member of each record.
template <class Record, class Member>
void add_list_field(summary& totals, std::string name, const std::vector<Record>& records, Member Record::*member) {
    std::vector<Member> list;
    list.reserve(records.size());
    for (const Record& each : records) list.push_back(each.*member);
    if (!list.empty()) totals.fields.push_back({std::move(name), std::move(list)});
}

/// A list cannot hold an unknown, so this one is left out unless every record has its number.
template <class Record>
void add_list_field(summary& totals, std::string name, const std::vector<Record>& records,
                    part_number Record::*member) {
    std::vector<std::int64_t> list;
    for (const Record& each : records) {
        if (const part_number number = each.*member) list.push_back(*number);
    }
    if (!list.empty() && list.size() == records.size()) totals.fields.push_back({std::move(name), std::move(list)});
}

/// The fields of a shard's summary. JSON does not say whether [1, 2] are reals or ["inf"] is text, so this asks.
class saved_fields {
public:
    saved_fields(const std::vector<field>& fields, std::string file) : fields_(fields), file_(std::move(file)) {}

    [[nodiscard]] std::string text(std::string_view name) const { return to_string(find_field(fields_, name)); }

    [[nodiscard]] std::size_t count(std::string_view name) const {
        if (const auto number = parse_integer<std::size_t>(text(name))) return *number;
        reject(name);
    }

    /// An absent list is empty.
    [[nodiscard]] std::vector<std::string> texts(std::string_view name) const {
        std::vector<std::string> items;
        find_field(fields_, name).visit([&]<class Held>(const Held& held) {
            if constexpr (requires { held.front(); } && !std::same_as<Held, std::string>) {
                for (const auto& item : held) items.push_back(to_string(value(item)));
            }
        });
        return items;
    }

    /// The reverse of add_list_field(). The first list sets the number of records.
    template <class Record, class Member>
    void read_list(std::string_view name, std::vector<Record>& records, Member Record::*member) const {
        const std::vector<std::string> items = texts(name);
        if (items.empty() && std::same_as<Member, part_number>) return;
        if (records.empty()) records.resize(items.size());
        if (records.size() != items.size()) reject(name);
        for (std::size_t i = 0; i < items.size(); ++i) {
            if (!parse(items[i], records[i].*member)) reject(name);
        }
    }

    [[noreturn]] void reject(std::string_view name) const {
        throw error({file_}, "the summary's " + in_quotes(name) + " is missing or damaged; did the shard finish?");
    }

private:
    static bool parse(const std::string& item, std::string& target) {
        target = item;
        return true;
    }

    static bool parse(const std::string& item, part_number& target) {
        return (target = parse_integer(item)).has_value();
    }

    static bool parse(const std::string& item, double& target) {
        const std::optional<double> number = parse_real(item);
        target = number.value_or(0);
        return number.has_value();
    }

    const std::vector<field>& fields_;
    std::string file_;
};

}  // namespace assay::inline ASSAY_ABI::detail
