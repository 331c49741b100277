/// Finds, among a table's columns, the one to compare and those that hold its samples and its spread.
#pragma once

#include <assay/io/csv_reader.hpp>
#include <assay/profile/measure_headings.hpp>
#include <assay/profile/result_table.hpp>

#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::profile {

/// What one row says of its benchmark: seconds, unless the measure is no time. NaN stands for what it does not say.
struct measurement {
    double centre = quiet_nan;
    double spread = quiet_nan;  ///< The standard deviation of the runs.
    double runs = 1;
    std::vector<double> samples{};
};

inline std::vector<std::string_view> names_of(const std::vector<input_column>& columns) {
    std::vector<std::string_view> names;
    names.reserve(columns.size());
    for (const input_column& each : columns) names.push_back(each.name);
    return names;
}

class measure {
public:
    measure() = default;

    /// The column called `wanted`, or without a name the one that the reader took for the time.
    measure(const std::vector<input_column>& columns, const std::string& wanted) {
        if (!wanted.empty()) centre_ = find_heading(names_of(columns), input_column_name(wanted));
        for (std::size_t i = 0; wanted.empty() && !centre_ && i < columns.size(); ++i) {
            if (columns[i].plays == part::measure) centre_ = i;
        }
        if (!centre_) return;
        chosen_ = columns[*centre_];
        may_be_zero_ = !wanted.empty() && !is_time() && !is_rate();
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (i != centre_) consider(columns[i], i);
        }
    }

    [[nodiscard]] std::optional<std::size_t> position() const noexcept { return centre_; }
    [[nodiscard]] const std::string& name() const noexcept { return chosen_.name; }
    [[nodiscard]] bool is_time() const noexcept { return seconds_per(chosen_.unit).has_value(); }
    [[nodiscard]] bool is_rate() const { return !is_time() && heading_words(chosen_.name).is_rate(); }

    /// Whether a figure counts as measured. No time or rate is zero, though a count of allocations may be.
    [[nodiscard]] bool accepts(double figure) const noexcept {
        return is_finite(figure) && (figure > 0 || (figure == 0 && may_be_zero_));
    }

    [[nodiscard]] measurement of(const row& next) const {
        const auto number = [&](std::optional<std::size_t> i) { return i ? next.cell(*i).number() : std::nullopt; };
        measurement read{convert_time(number(centre_).value_or(quiet_nan), chosen_.unit, "s"),
                         convert_time(number(spread_).value_or(quiet_nan), spread_unit_, "s"),
                         number(runs_).value_or(1)};
        if (const auto* samples = samples_ ? next.cell(*samples_).get_if<std::vector<double>>() : nullptr) {
            for (const double each : *samples) {
                if (accepts(each)) read.samples.push_back(convert_time(each, chosen_.unit, "s"));
            }
        }
        return read;
    }

    /// Throws unless there is such a column.
    void require(const std::vector<input_column>& columns, const std::string& wanted, const std::string& file) const {
        if (centre_) return;
        const std::string lacking = wanted.empty() ? "no column looks like a time; choose one with --value from "
                                                   : "there is no column " + in_quotes(wanted) + " among ";
        throw error({file}, lacking + join(names_of(columns), ", "));
    }

private:
    void consider(const input_column& other, std::size_t i) {
        const heading_words words(other.name);
        const bool usual = chosen_.plays == part::measure;
        const bool its_own = other.name.starts_with(chosen_.name);
        if (other.type == column_type::reals) {
            if (usual && words.is_samples()) samples_ = i;
        } else if (words.is_spread() && (its_own || (usual && !spread_ && !contains(other.name, "/")))) {
            spread_ = i;
            spread_unit_ = other.unit.empty() ? chosen_.unit : other.unit;
        } else if (words.is_run_count() && !runs_ && other.plays != part::problem) {
            runs_ = i;
        }
    }

    input_column chosen_;
    std::optional<std::size_t> centre_, spread_, runs_, samples_;
    std::string spread_unit_;
    bool may_be_zero_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail::profile
