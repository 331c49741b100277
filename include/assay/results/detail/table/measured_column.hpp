/// Finds, among a table's columns, the one to compare and those that hold its samples and its spread.
#pragma once

#include <assay/io/detail/table/csv_reader.hpp>
#include <assay/results/detail/csv/heading_words.hpp>
#include <assay/results/detail/table/direction.hpp>
#include <assay/results/detail/table/result_table.hpp>

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

/// What one row says of its benchmark: seconds, unless the measure is no time. NaN stands for what it does not say.
struct timing {
    double centre = quiet_nan;
    double spread = quiet_nan;  ///< The standard deviation of the runs.
    double runs = 1;
    std::vector<double> samples{};
    double launches = 0;  ///< Of a kernel in a profile. Its samples may be fewer, and may be of unlike problems.
};

inline std::vector<std::string_view> names_of(std::span<const input_column> columns) {
    std::vector<std::string_view> names;
    names.reserve(columns.size());
    for (const input_column& each : columns) names.push_back(each.name);
    return names;
}

class measured_column {
public:
    /// The column called `wanted`, or without a name the one that the reader took for the time.
    explicit measured_column(std::string wanted) : wanted_(std::move(wanted)) {}

    /// Call it again whenever the table has gained columns.
    void update(std::span<const input_column> columns) {
        std::size_t first = std::exchange(columns_seen_, columns.size());
        if (!centre_) {
            choose(columns, first);
            first = 0;
        }
        for (std::size_t i = first; centre_ && i < columns.size(); ++i) {
            if (i != centre_) consider(columns[i], i);
        }
    }

    [[nodiscard]] std::optional<std::size_t> position() const noexcept { return centre_; }
    [[nodiscard]] const std::string& name() const noexcept { return chosen_.name; }
    [[nodiscard]] bool is_time() const noexcept { return seconds_per(chosen_.unit).has_value(); }
    [[nodiscard]] bool unit_is_assumed() const noexcept { return chosen_.unit_is_assumed; }

    /// What the files of `table` say, if anything.
    [[nodiscard]] std::optional<bool> stated_direction(const result_table& table) const {
        const auto stated = table.more_is_better.find(chosen_.name);
        return stated != table.more_is_better.end() ? std::optional(stated->second) : std::nullopt;
    }

    /// By its name.
    [[nodiscard]] bool is_rate() const { return !is_time() && is_rate_heading(chosen_.name); }
    [[nodiscard]] bool counts_launches() const noexcept { return launches_.has_value(); }

    /// Whether a figure counts as measured. No time or rate is zero, though a count of allocations may be, and so may a
    /// launch on a profiler's coarse clock.
    [[nodiscard]] bool accepts(double figure) const noexcept {
        return is_finite(figure) && (figure > 0 || (figure == 0 && (may_be_zero_ || launches_)));
    }

    [[nodiscard]] timing of(const row& next) const {
        const auto number = [&](std::optional<std::size_t> i) { return i ? next.cell(*i).number() : std::nullopt; };
        timing read{convert_time(number(centre_).value_or(quiet_nan), chosen_.unit, "s"),
                    convert_time(number(spread_).value_or(quiet_nan), spread_unit_, "s"),
                    number(launches_ ? launches_ : runs_).value_or(1)};
        read.launches = number(launches_).value_or(0);
        if (const auto* samples = samples_ ? next.cell(*samples_).get_if<std::vector<double>>() : nullptr) {
            for (const double each : *samples) {
                if (accepts(each)) read.samples.push_back(convert_time(each, chosen_.unit, "s"));
            }
        }
        return read;
    }

    /// Throws unless there is such a column.
    void require(const std::vector<input_column>& columns, const std::string& file) const {
        if (centre_) return;
        const std::string lacking = wanted_.empty() ? "no column looks like a time; choose one with --value from "
                                                    : "there is no column " + in_quotes(wanted_) + " among ";
        throw error({file}, lacking + join(names_of(columns), ", "));
    }

    /// Throws if some results have another column for their time, which has the `consequence`.
    void require_only_time(const std::vector<input_column>& columns, const std::string& consequence) const {
        for (const input_column& each : columns) {
            if (!wanted_.empty() || each.use != column_use::measure || each.name == name()) continue;
            throw error("some results are timed by " + in_quotes(name()) + " and others by " + in_quotes(each.name) +
                        ", so " + consequence + "; choose a column with --value");
        }
    }

private:
    void choose(std::span<const input_column> columns, std::size_t first) {
        if (!wanted_.empty()) {
            const auto found = find_heading(names_of(columns.subspan(first)), input_column_name(wanted_));
            if (found) centre_ = first + *found;
        }
        for (std::size_t i = first; wanted_.empty() && !centre_ && i < columns.size(); ++i) {
            if (columns[i].use == column_use::measure) centre_ = i;
        }
        if (!centre_) return;
        chosen_ = columns[*centre_];
        may_be_zero_ = !wanted_.empty() && !is_time() && !is_rate();
    }

    void consider(const input_column& other, std::size_t i) {
        const heading_words words(other.name);
        const bool usual = chosen_.use == column_use::measure;
        const bool guess = other.is_guessed && !other.identifies();
        if (other.type == column_type::reals) {
            if (usual && words.is_samples()) samples_ = i;
        } else if (other.is_guessed ? words.is_spread() && could_be_its_spread(other)
                                    : other.spread_of == chosen_.name) {
            spread_ = i;
            spread_unit_ = other.unit.empty() ? chosen_.unit : other.unit;
        } else if (other.counts == counted_thing::launches || (guess && words.is_launch_count())) {
            if (usual) launches_ = i;
        } else if (other.counts == counted_thing::runs ||
                   (other.is_guessed && words.is_run_count() && other.use != column_use::problem)) {
            runs_ = runs_.value_or(i);
        }
    }

    /// A plain "stddev" is that of one run, so it says nothing of a total.
    [[nodiscard]] bool could_be_its_spread(const input_column& other) const {
        return other.name.starts_with(chosen_.name) ||
               (chosen_.use == column_use::measure && !spread_ && !contains(other.name, "/") &&
                !heading_words(chosen_.name).has({"total", "sum"}));
    }

    std::string wanted_;
    std::size_t columns_seen_ = 0;
    input_column chosen_;
    std::optional<std::size_t> centre_, spread_, runs_, launches_, samples_;
    std::string spread_unit_;
    bool may_be_zero_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail::results
