/// Boils the occurrences of one field in one log down to a cell.
#pragma once

#include <assay/baseline/extractor.hpp>
#include <assay/baseline/field_rule.hpp>
#include <assay/baseline/log_number.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::baseline {

class field_reducer {
public:
    field_reducer(std::string name, const field_rule& rule)
        : name_(std::move(name)), unit_(rule.unit), type_(rule.type), keep_(rule.keep) {
        if (keep_ != reduction::minimum && keep_ != reduction::maximum && keep_ != reduction::mean) return;
        if (type_ == field_type::text) {
            throw error(rule.origin, "the field " + in_quotes(name_) + " is text, so it has no min, max or mean");
        }
        if (type_ == field_type::automatic || keep_ == reduction::mean) type_ = field_type::real;
    }

    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    [[nodiscard]] bool found() const noexcept { return count_ != 0; }

    /// An empty group is no value, except of a field that is declared to be text.
    void add(std::string_view text) {
        if (text.empty() && type_ != field_type::text) return;
        if (++count_ > 1 && keep_ == reduction::first) return;
        if (keep_ == reduction::count) return;
        if (type_ == field_type::integer) {
            keep(parsed(parse_integer(text), text, "a whole number"), integers_);
        } else if (type_ == field_type::real) {
            const double number = parsed(log_number(text), text, "a number");
            sum_ += number;
            if (is_nan(number)) nan_seen_ = true;
            keep(number, reals_);
        } else {
            keep(std::string(text), texts_);
        }
    }

    [[nodiscard]] extracted_value result() const {
        if (keep_ == reduction::count) return {described(column_type::integer), count_};
        if (type_ == field_type::integer) return kept(integers_, column_type::integer, column_type::integers);
        if (type_ != field_type::real) return kept(texts_, column_type::text, column_type::texts);
        extracted_value real = kept(reals_, column_type::real, column_type::reals);
        if (found() && keep_ == reduction::mean) real.value = sum_ / static_cast<double>(count_);
        if (nan_seen_ && (keep_ == reduction::minimum || keep_ == reduction::maximum)) real.value = quiet_nan;
        return real;
    }

private:
    template <class Number>
    [[nodiscard]] Number parsed(std::optional<Number> number, std::string_view text, const char* wanted) const {
        if (number) return *number;
        throw error(std::string("expected ") + wanted + " for " + in_quotes(name_) + ", found " + in_quotes(text));
    }

    template <class Item>
    void keep(Item item, std::vector<Item>& items) const {
        if (items.empty() || keep_ == reduction::all) return items.push_back(std::move(item));
        const bool better = keep_ == reduction::minimum ? item < items.front() : items.front() < item;
        if (better || keep_ == reduction::last) items.front() = std::move(item);
    }

    [[nodiscard]] column described(column_type type) const {
        return {input_column_name(name_), type, unit_, column_role::headline};
    }

    template <class Item>
    [[nodiscard]] extracted_value kept(const std::vector<Item>& items, column_type one, column_type many) const {
        const bool all = keep_ == reduction::all;
        extracted_value made{described(all ? many : one), {}, type_ == field_type::automatic};
        if (found()) made.value = all ? value(items) : value(items.front());
        return made;
    }

    std::string name_;
    std::string unit_;
    field_type type_;
    reduction keep_;
    std::size_t count_ = 0;
    double sum_ = 0;
    bool nan_seen_ = false;
    // Only the list of the field's type is used. It holds one item unless all are kept.
    std::vector<std::int64_t> integers_;
    std::vector<double> reals_;
    std::vector<std::string> texts_;
};

}  // namespace assay::inline ASSAY_ABI::detail::baseline
