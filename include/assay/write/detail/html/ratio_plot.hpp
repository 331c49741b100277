/// A column of ratios with their intervals, one row below another, on a log scale about 1.
#pragma once

#include <assay/core/report.hpp>
#include <assay/write/detail/html/figures.hpp>
#include <assay/write/html_options.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::chart {

/// Round ratios between e^`low` and e^`high`, placed at their logarithms.
inline std::vector<tick> ratio_ticks(double low, double high) {
    std::vector<tick> ticks;
    if (high - low < std::log(4)) {
        ticks = round_ticks(std::exp(low), std::exp(high), 10);
    } else {
        const double decades = (high - low) / std::log(10);
        const int stride = 1 + static_cast<int>(decades / 10);
        for (int power = static_cast<int>(low / std::log(10)) - 1; power * std::log(10) <= high; ++power) {
            for (const int factor : {1, 2, 5}) {
                const double at = factor * std::pow(10.0, power);
                const bool wanted = power % stride == 0 && (factor == 1 || decades < 4);
                if (wanted && std::log(at) >= low && std::log(at) <= high) ticks.push_back({at, rounded_text(at, 6)});
            }
        }
    }
    for (tick& each : ticks) each.at = std::log(each.at);
    return ticks;
}

class ratio_plot {
public:
    ratio_plot(const report_header& header, const ratio_plot_columns& names)
        : columns_(header.columns),
          ratio_(header.find_column(names.ratio)),
          low_(header.find_column(names.low)),
          high_(header.find_column(names.high)) {}

    void add(const row& next) {
        if (!ratio_ || !low_ || !high_) return;
        const std::optional<double> ratio = logarithm(next.cell(*ratio_));
        if (!ratio) return;
        const entry added{name_with_keys(next, columns_), *ratio, logarithm(next.cell(*low_)).value_or(*ratio),
                          logarithm(next.cell(*high_)).value_or(*ratio), next.verdict};
        const auto matters_more = [](const entry& a, const entry& b) {
            return std::pair(is_failure(a.outcome), std::abs(a.ratio)) >
                   std::pair(is_failure(b.outcome), std::abs(b.ratio));
        };
        entries_.insert(std::upper_bound(entries_.begin(), entries_.end(), added, matters_more), added);
        if (entries_.size() > most_entries) entries_.pop_back();
        ++total_;
    }

    /// Nothing if no row had a ratio.
    [[nodiscard]] std::string figure() const {
        if (entries_.empty()) return {};
        std::string title = columns_[*ratio_].name + " with its interval";
        if (entries_.size() < total_) {
            title += ": " + count_text(entries_.size()) + " of " + counted(total_, "row") +
                     ", failures and the farthest from 1";
        }
        std::vector<entry> sorted = entries_;
        std::stable_sort(sorted.begin(), sorted.end(),
                         [](const entry& a, const entry& b) { return a.ratio > b.ratio; });
        return html::figure(title, draw(sorted), " class=\"wide\"");
    }

private:
    static constexpr std::size_t most_entries = 40;
    static constexpr double pitch = 20;
    static constexpr double name_room = 440;

    struct entry {
        std::string name;
        double ratio;  // These three are logarithms.
        double low;
        double high;
        verdict outcome;
    };

    static std::optional<double> logarithm(const value& cell) {
        const double number = cell.number().value_or(0);
        return is_finite(number) && number > 1e-100 && number < 1e100 ? std::optional(std::log(number)) : std::nullopt;
    }

    static paint color_of(verdict outcome) noexcept {
        return is_failure(outcome) ? vermilion : outcome == verdict::pass ? blue : frame_paint;
    }

    static drawing draw(const std::vector<entry>& entries) {
        double left = 0;
        linear_scale x{-0.03, 0.03};
        for (const entry& each : entries) {
            left = (std::max)(left, text_width(fitted(each.name, name_room)) + 14);
            x.low = (std::min)({x.low, each.low, each.ratio});
            x.high = (std::max)({x.high, each.high, each.ratio});
        }
        const rectangle plot{left, 28, whole_page - 70, 36 + pitch * static_cast<double>(entries.size())};
        const double padding = (x.high - x.low) / 25;
        x = {x.low - padding, x.high + padding, plot.left, plot.right};
        const auto y_of = [&](std::size_t i) { return plot.top + 4 + pitch * (static_cast<double>(i) + 0.5); };
        std::vector<tick> names;
        for (std::size_t i = 0; i < entries.size(); ++i) names.push_back({y_of(i), fitted(entries[i].name, name_room)});

        drawing picture{whole_page, plot.bottom + 28};
        draw_legend(picture,
                    {{"passed", color_of(verdict::pass), swatch::dot},
                     {"failed", color_of(verdict::fail), swatch::dot},
                     {"skipped", color_of(verdict::skip), swatch::dot}},
                    {plot.left - 8, 2, plot.right, plot.top});
        draw_frame(picture, plot, placed(ratio_ticks(x.low, x.high), x), names);
        picture.add(blocks{{vertical_line(x(0), plot.top, plot.bottom)}, text_paint});
        for (std::size_t i = 0; i < entries.size(); ++i) {
            const entry& each = entries[i];
            const double y = y_of(i);
            picture.add(strokes{{{{x(each.low), y}, {x(each.high), y}}}, 2.5, color_of(each.outcome)});
            picture.add(strokes{{{{x(each.ratio), y}}}, 8, color_of(each.outcome)});
            picture.add(caption{brief_real(std::exp(each.ratio)), {plot.right + 8, y}, anchor::start});
        }
        return picture;
    }

    std::vector<column> columns_;
    std::optional<std::size_t> ratio_;
    std::optional<std::size_t> low_;
    std::optional<std::size_t> high_;
    std::vector<entry> entries_;  // What matters most comes first.
    std::size_t total_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail::chart
