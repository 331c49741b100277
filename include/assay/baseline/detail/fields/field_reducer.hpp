/// Boils the occurrences of one field in one log down to a cell.
#pragma once

#include <assay/baseline/detail/numbers/written_number.hpp>
#include <assay/baseline/extractor.hpp>
#include <assay/baseline/log_field.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::baseline {

class field_reducer {
public:
    field_reducer(std::string name, const log_field& wanted, log_comma comma)
        : name_(std::move(name)), unit_(wanted.unit), type_(wanted.type), keep_(wanted.keep), comma_(comma) {
        if (keep_ != field_reduction::minimum && keep_ != field_reduction::maximum && keep_ != field_reduction::mean)
            return;
        if (type_ == field_type::text) {
            throw error(wanted.origin, "the field " + in_quotes(name_) + " is text, so it has no min, max or mean");
        }
        if (type_ == field_type::automatic || keep_ == field_reduction::mean) type_ = field_type::real;
    }

    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    [[nodiscard]] bool found() const noexcept { return count_ != 0; }

    /// An empty group is no value, except of a field that is declared to be text.
    void add(std::string_view text) {
        if (text.empty() && type_ != field_type::text) return;
        if (++count_ > 1 && keep_ == field_reduction::first) return;
        if (keep_ == field_reduction::count) return;
        if (type_ == field_type::integer) {
            keep(whole_number(text), integers_);
        } else if (type_ == field_type::real) {
            const double number = real_number(text);
            sum_ += number;
            if (is_nan(number)) nan_seen_ = true;
            keep(number, reals_);
        } else if (type_ == field_type::automatic && comma_ != log_comma::unknown && contains(text, ",")) {
            keep(plain_number(text, comma_).value_or(std::string(text)), texts_);
        } else {
            keep(std::string(text), texts_);
        }
    }

    [[nodiscard]] extracted_value result() const {
        if (keep_ == field_reduction::count) return {described(column_type::integer), count_};
        if (type_ == field_type::integer) return kept(integers_, column_type::integer, column_type::integers);
        if (type_ != field_type::real) return kept(texts_, column_type::text, column_type::texts);
        extracted_value real = kept(reals_, column_type::real, column_type::reals);
        if (found() && keep_ == field_reduction::mean) real.value = sum_ / static_cast<double>(count_);
        if (nan_seen_ && (keep_ == field_reduction::minimum || keep_ == field_reduction::maximum))
            real.value = quiet_nan;
        return real;
    }

private:
    [[noreturn]] void reject(const std::string& expected, std::string_view text, const char* advice = "") const {
        throw error("expected " + expected + " for " + in_quotes(name_) + ", found " + in_quotes(text) + advice);
    }

    [[nodiscard]] std::int64_t whole_number(std::string_view text) const {
        if (const auto number = parse_integer(text)) return *number;
        const log_comma reading = comma_ == log_comma::unknown ? log_comma::thousands : comma_;
        if (const auto number = parse_integer(plain_number(text, reading).value_or(""))) return *number;
        reject("a whole number", text);
    }

    [[nodiscard]] double real_number(std::string_view text) const {
        if (const auto number = log_number(text)) return *number;
        std::optional<double> read;
        for (const log_comma reading : {log_comma::decimal, log_comma::thousands, log_comma::separator}) {
            const auto next = log_number(plain_number(text, reading).value_or(""));
            if (!next || !allows(comma_, reading)) continue;
            if (read && *read != *next)
                reject("a number", text, "; say with --comma whether that is decimal or thousands");
            read = next;
        }
        if (!read) reject("a number", text);
        return *read;
    }

    template <class Item>
    void keep(Item item, std::vector<Item>& items) const {
        if (items.empty() || keep_ == field_reduction::all) return items.push_back(std::move(item));
        const bool better = keep_ == field_reduction::minimum ? item < items.front() : items.front() < item;
        if (better || keep_ == field_reduction::last) items.front() = std::move(item);
    }

    [[nodiscard]] column described(column_type type) const {
        return {input_column_name(name_), type, unit_, column_role::headline};
    }

    template <class Item>
    [[nodiscard]] extracted_value kept(const std::vector<Item>& items, column_type one, column_type many) const {
        const bool all = keep_ == field_reduction::all;
        extracted_value made{described(all ? many : one), {}, type_ == field_type::automatic};
        if (found()) made.value = all ? value(items) : value(items.front());
        return made;
    }

    std::string name_;
    std::string unit_;
    field_type type_;
    field_reduction keep_;
    log_comma comma_;
    std::size_t count_ = 0;
    double sum_ = 0;
    bool nan_seen_ = false;
    // Only the list of the field's type is used. It holds one item unless all are kept.
    std::vector<std::int64_t> integers_;
    std::vector<double> reals_;
    std::vector<std::string> texts_;
};

}  // namespace assay::inline ASSAY_ABI::detail::baseline
