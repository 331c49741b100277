/// Where an axis has its ticks, and what they say: round numbers, and dates at the start of a month or year.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/core/report.hpp>
#include <assay/io/detail/text/date_text.hpp>
#include <assay/write/detail/chart/drawing.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::chart {

struct tick {
    double at = 0;
    std::string text{};
};

/// Maps `low`..`high` onto `from`..`to`.
struct linear_scale {
    double low = 0;
    double high = 1;
    double from = 0;
    double to = 1;

    double operator()(double number) const noexcept { return from + (number - low) / (high - low) * (to - from); }
};

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
inline double round_step(double least) noexcept {
    const double power = std::pow(10.0, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= least * (1 - 1e-9)) return factor * power;
    }
    return 10 * power;
}

/// M, G or T, which keep large numbers short.
struct si_prefix {
    int exponent = 0;  ///< 0 for a number that needs none, or is too large for any.
    std::string_view suffix{};

    explicit si_prefix(double number) noexcept {
        const double size = std::abs(number);
        if (size < 1e6 || size >= 1e15) return;
        exponent = size < 1e9 ? 6 : size < 1e12 ? 9 : 12;
        suffix = size < 1e9 ? "M" : size < 1e12 ? "G" : "T";
    }

    [[nodiscard]] double scaled(double number) const noexcept { return number / std::pow(10.0, exponent); }
};

/// Up to about `most` round numbers from `low` to `high`, which must be greater. Each has only the digits it needs.
inline std::vector<tick> round_ticks(double low, double high, double most) {
    const double step = round_step((high - low) / (std::max)(most, 4.0));
    const auto exponent = [](double number) { return static_cast<int>(std::floor(std::log10(number) + 1e-9)); };
    const int first_digit = exponent((std::max)(std::abs(low), std::abs(high)));
    const int last_digit = exponent(step);
    const bool plain = first_digit < 9 && (first_digit > -5 || last_digit > -6);
    const si_prefix prefix((std::max)(std::abs(low), std::abs(high)));
    std::vector<tick> ticks;
    for (auto i = std::llround(std::ceil(low / step)); static_cast<double>(i) * step <= high; ++i) {
        const double at = static_cast<double>(i) * step;
        std::string text;
        if (prefix.exponent != 0 && i != 0) {
            text = fixed_text(prefix.scaled(at), (std::max)(0, prefix.exponent - last_digit)).append(prefix.suffix);
        } else if (plain && first_digit >= 4 && last_digit >= 0) {
            text = (at < 0 ? "-" : "") + count_text(static_cast<std::uint64_t>(std::llround(std::abs(at))));
        } else if (plain || i == 0) {
            text = fixed_text(at, plain ? (std::max)(0, -last_digit) : 0);
        } else {
            append_formatted(text, at, std::chars_format::scientific,
                             (std::max)(0, exponent(std::abs(at)) - last_digit));
        }
        ticks.push_back({at, std::move(text)});
    }
    return ticks;
}

/// The text for each position of a series: the axis' label if it has labels, and otherwise the position's number.
class position_labels {
public:
    position_labels(const axis& along, std::size_t count) : labels_(along.labels), count_(count) {
        const bool of_time = is_time_heading(along.name);
        if (all(is_month_day) && (of_time || std::min_element(labels_.begin(), labels_.end())->front() == '0')) {
            for (std::string& label : labels_) label.insert(2, "-");
        } else if (of_time && all(is_unix_time)) {
            for (std::string& label : labels_) label = unix_time_text(label);
        }
        dated_ = labels_.size() >= count && all(starts_with_iso_date);
        const auto same_day = [](std::string_view a, std::string_view b) {
            return a.starts_with(b.substr(0, iso_date_size));
        };
        timed_ = dated_ && count < 200 && std::adjacent_find(labels_.begin(), labels_.end(), same_day) != labels_.end();
    }

    [[nodiscard]] std::size_t count() const noexcept { return count_; }

    [[nodiscard]] std::string text(std::size_t position) const {
        if (labels_.empty()) return std::to_string(position);
        if (position >= labels_.size()) return {};
        const std::string& label = labels_[position];
        if (dated_)
            return label.substr(0, iso_date_size) + (timed_ && label.size() >= 16 ? " " + label.substr(11, 5) : "");
        const bool commit = label.size() >= 20 && label.find_first_not_of("0123456789abcdef") == std::string::npos;
        return commit ? label.substr(0, 8) : cut_middle(printable(label), 20);
    }

    /// As many as fit side by side when neighbouring positions are `spacing` apart.
    [[nodiscard]] std::vector<tick> ticks(double spacing) const {
        constexpr std::size_t longest_stride_in_days = 14;
        std::size_t stride = 1;
        std::vector<tick> chosen;
        while (static_cast<double>(stride) * spacing < least_gap || !fit(chosen = every(stride), spacing)) {
            stride = next_stride(stride);
        }
        if (!dated_ || stride <= longest_stride_in_days) return chosen;
        for (const int months : {1, 2, 3, 6, 12, 24, 60, 120, 240, 600}) {
            std::vector<tick> starts = calendar_ticks(months);
            if (starts.size() >= (std::min)(chosen.size(), std::size_t{3}) && fit(starts, spacing)) return starts;
        }
        return chosen;
    }

private:
    static constexpr double least_gap = 22;

    [[nodiscard]] bool all(bool (*test)(std::string_view)) const {
        return !labels_.empty() && std::all_of(labels_.begin(), labels_.end(), test);
    }

    static bool is_month_day(std::string_view label) noexcept {
        return label.size() == 4 && all_digits(label) && label >= "0101" && label <= "1231" &&
               label.substr(2) >= "01" && label.substr(2) <= "31";
    }

    static bool fit(const std::vector<tick>& ticks, double spacing) noexcept {
        const auto collide = [&](const tick& a, const tick& b) {
            return (b.at - a.at) * spacing < (text_width(a.text) + text_width(b.text)) / 2 + least_gap;
        };
        return std::adjacent_find(ticks.begin(), ticks.end(), collide) == ticks.end();
    }

    [[nodiscard]] std::size_t next_stride(std::size_t stride) const noexcept {
        if (dated_ && stride < 14) return stride < 4 ? stride + 1 : stride == 4 ? 7 : 14;
        return static_cast<std::size_t>(std::llround(round_step(static_cast<double>(stride + 1))));
    }

    [[nodiscard]] std::vector<tick> every(std::size_t stride) const {
        std::vector<tick> ticks;
        for (std::size_t i = 0; i < count_; i += stride) ticks.push_back({static_cast<double>(i), text(i)});
        return ticks;
    }

    /// The first position in each period of so many months.
    [[nodiscard]] std::vector<tick> calendar_ticks(int months) const {
        const auto period = [&](std::size_t position) {
            const std::string_view date = labels_[position];
            return (*parse_integer(date.substr(0, 4)) * 12 + *parse_integer(date.substr(5, 2)) - 1) / months;
        };
        std::vector<tick> starts;
        for (std::size_t i = 1; i < count_; ++i) {
            if (period(i) == period(i - 1)) continue;
            starts.push_back({static_cast<double>(i), labels_[i].substr(0, months < 12 ? 7 : 4)});
        }
        return starts;
    }

    std::vector<std::string> labels_;
    std::size_t count_;
    bool dated_ = false;
    bool timed_ = false;  // Days repeat, so the time is shown too.
};

}  // namespace assay::inline ASSAY_ABI::detail::chart
