/// Reads the fields of a shard's summary back.
#pragma once

#include <assay/dump/detail/report/summary_parts.hpp>

#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// JSON does not say whether [1, 2] are reals or ["inf"] is text, so the caller names the type.
class saved_fields {
public:
    saved_fields(const std::vector<field>& fields, std::string file) : fields_(fields), file_(std::move(file)) {}

    [[nodiscard]] bool has(std::string_view name) const { return find_field(fields_, name).known(); }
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
