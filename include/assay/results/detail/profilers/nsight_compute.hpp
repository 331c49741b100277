/// Reads `ncu --csv`: the details page, which has a row for each launch and metric, and the raw page, which has a
/// column for each metric and a second row of units. A kernel's launches make one row.
#pragma once

#include <assay/results/detail/csv/csv_cells.hpp>
#include <assay/results/detail/profilers/launches.hpp>

#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

template <class Headings>
bool is_nsight_compute_header(const Headings& headings) {
    if (!find_heading(headings, "Kernel Name") || find_heading(headings, "verdict")) return false;
    return find_heading(headings, "Metric Name") ||
           (find_heading(headings, "ID") && find_heading(headings, "Process ID"));
}

/// ncu writes numbers in the user's locale, and never with three decimals.
inline std::optional<double> nsight_number(std::string_view text, std::string_view unit) {
    const std::size_t last = text.find_last_of(".,");
    if (last == std::string_view::npos) return parse_real(text);
    const bool is_whole = time_unit_named(unit) == "ns" || is_one_of(unit, {"cycle", "byte", "inst"});
    const bool groups = text.size() - last == 4 && !text.starts_with('0') &&
                        (text[last] == ',' || is_whole || text.find(text[last]) != last);
    const char decimal_mark = groups == (text[last] == ',') ? '.' : ',';
    std::string plain;
    for (const char c : text) {
        if (c == decimal_mark || (c != '.' && c != ',')) plain += c == ',' ? '.' : c;
    }
    return parse_real(plain);
}

/// ncu picks a unit for each figure by its size. This undoes that: seconds for a time, and no prefix otherwise.
inline double in_base_unit(double figure, std::string_view unit) {
    const std::size_t slash = unit.find('/');
    if (slash != std::string_view::npos)
        figure /= seconds_per(time_unit_named(unit.substr(slash + 1)).value_or("s")).value_or(1);
    unit = unit.substr(0, slash);
    if (const auto time = time_unit_named(unit)) return convert_time(figure, *time, "s");
    const std::size_t prefix = unit.size() > 1 ? std::string_view("KMGTP").find(unit[0]) : std::string_view::npos;
    return prefix == std::string_view::npos ? figure : figure * std::pow(1000.0, static_cast<double>(prefix + 1));
}

/// ncu says "==ERROR==" when it or the program failed, and still prints the launches that it had.
inline void add_ncu_failure(std::string_view line, const location& where, result_table& table) {
    table.add(result_record{{"ncu", verdict::fail, std::string(line)}}, where);
}

class nsight_compute_reader {
public:
    /// `csv` stands on the header. It reads the metric that `hint` names, or else the duration.
    nsight_compute_reader(csv_reader& csv, const measure_hint& hint, result_table& table)
        : csv_(csv), headings_(trimmed_cells(csv)), table_(table), header_line_(csv.where()) {
        if (!find_heading(std::vector<std::string>{"", "mean", "total", "launches", "stddev"}, hint.column))
            metric_ = hint.column;
    }

    void read() {
        const bool has_details = find_heading(headings_, "Metric Name").has_value();
        has_details ? read_details() : read_raw();
        if (!unit_ && !kernels_.empty()) {
            throw error(
                {header_line_.file},
                metric_.empty()
                    ? "no launch has a duration; profile gpu__time_duration.sum too, or name a metric with --value"
                    : "no launch has the metric " + in_quotes(metric_));
        }
        const std::string measure = metric_.empty() ? "mean" : metric_;
        const std::string_view unit = unit_ && time_unit_named(*unit_) ? "s" : "";
        if (unit_ && contains(*unit_, "/") && heading_words(*unit_).is_rate()) table_.more_is_better[measure] = true;
        for (kernel& each : kernels_) {
            result_record record{{std::move(each.name)}};
            if (each.figures.count() < each.launch_count) {
                record.row.verdict = verdict::fail;
                record.row.message =
                    "no figure for " + count_text(each.launch_count - each.figures.count()) + " of its launches";
            }
            std::move(each.figures).describe(record, measure, unit);
            table_.add(std::move(record), header_line_);
        }
    }

private:
    struct kernel {
        std::string name;
        launches figures{};
        std::uint64_t launch_count = 0;
    };

    [[nodiscard]] std::size_t required(std::string_view heading) const {
        if (const auto found = find_heading(headings_, heading)) return *found;
        throw error(header_line_,
                    "there is no column " + in_quotes(heading) + "; export each launch, without --print-summary");
    }

    [[nodiscard]] bool is_wanted(std::string_view name) const {
        return metric_.empty() ? is_one_of(name, {"Duration", "gpu__time_duration.sum", "gpu__time_duration.avg"})
                               : same_heading(name, metric_);
    }

    /// Passes over repeated headers, and the sentences and small tables that ncu prints between rows. A launch's row
    /// starts with two numbers: its own and its process's.
    bool next_row(std::size_t least_cells) {
        while (csv_.next()) {
            const std::string_view first = csv_.cells()[0];
            if (first.starts_with("==ERROR==")) add_ncu_failure(first, csv_.where(), table_);
            if (first == headings_[0]) continue;
            const csv_reader::record& cells = csv_.cells();
            if (cells.size() < least_cells) {
                const bool is_of_launch =
                    all_digits(first) && (cells.size() == 1 || all_digits(cells[1]) || !csv_.line_was_ended());
                if (!is_of_launch) continue;
                csv_cells{csv_}.require_count(headings_.size());
            }
            return true;
        }
        return false;
    }

    /// The kernel of the present row. A new ID starts a launch.
    kernel& launch(std::size_t id_at, std::size_t name_at) {
        const std::string_view id = csv_.cells()[id_at];
        const std::string_view name = csv_.cells()[name_at];
        if (kernels_.empty() || id != id_ || name != kernels_[current_].name) {
            const auto [found, is_new] = positions_.try_emplace(std::string(name), kernels_.size());
            if (is_new) kernels_.push_back({found->first});
            id_ = id;
            current_ = found->second;
            ++kernels_[current_].launch_count;
            launch_is_measured_ = false;
        }
        return kernels_[current_];
    }

    /// Several sections may give a launch the same metric, or two metrics of one name: the first counts.
    void add(kernel& to, std::string_view text, std::string_view unit) {
        if (std::exchange(launch_is_measured_, true)) return;
        if (!unit_ || unit_->empty()) unit_ = unit;
        const std::optional<double> number = nsight_number(trim(text), unit);
        if (number && is_finite(*number)) return to.figures.add(in_base_unit(*number, unit));
        if (!number && !is_missing(trim(text)))
            throw error(csv_.where(), "expected a number, found " + in_quotes(text));
    }

    void read_details() {
        const std::size_t value_at = required("Metric Value");
        const std::size_t id_at = required("ID");
        const std::size_t name_at = required("Kernel Name");
        const std::size_t metric_at = required("Metric Name");
        const std::size_t unit_at = required("Metric Unit");
        // A metric's row has no cells for the columns of rules.
        while (next_row((std::max)({value_at, id_at, name_at, metric_at, unit_at}) + 1)) {
            kernel& launched = launch(id_at, name_at);
            if (is_wanted(csv_.cells()[metric_at])) add(launched, csv_.cells()[value_at], csv_.cells()[unit_at]);
        }
    }

    void read_raw() {
        const std::size_t id_at = required("ID");
        const std::size_t name_at = required("Kernel Name");
        const auto wanted =
            std::find_if(headings_.begin(), headings_.end(), [&](auto& each) { return is_wanted(each); });
        const auto value_at = static_cast<std::size_t>(wanted - headings_.begin());
        std::optional<std::string> unit;
        while (next_row(headings_.size())) {
            const csv_reader::record& cells = csv_.cells();
            if (cells[id_at].empty()) {
                unit = wanted != headings_.end() ? cells[value_at] : "";
                continue;
            }
            if (!unit) throw error(csv_.where(), "expected a row of units under the header");
            kernel& launched = launch(id_at, name_at);
            if (wanted != headings_.end()) add(launched, cells[value_at], *unit);
        }
    }

    csv_reader& csv_;
    std::vector<std::string> headings_;
    result_table& table_;
    location header_line_;
    std::string metric_;  // Empty for the duration.
    std::optional<std::string> unit_;
    std::vector<kernel> kernels_;
    std::unordered_map<std::string, std::size_t> positions_;
    std::size_t current_ = 0;
    std::string id_;
    bool launch_is_measured_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail::results
