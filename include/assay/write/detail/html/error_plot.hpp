/// A column of errors against the order of the rows, on a log scale beside its limit, so that a jump is plain.
#pragma once

#include <assay/core/report.hpp>
#include <assay/write/detail/html/figures.hpp>
#include <assay/write/html_options.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::chart {

struct error_point {
    double error = quiet_nan;
    double limit = quiet_nan;
    std::size_t identity = 0;  ///< A hash of the row's name and keys.
    bool failed = false;
};

/// Decades, with a lane below them for zeros and one above for failures that have no finite error.
class decade_scale {
public:
    decade_scale(std::span<const error_point> points, const rectangle& plot) : plot_(plot) {
        std::optional<double> least;
        std::optional<double> most;
        for (const error_point& each : points) {
            lane_above_ = lane_above_ || (each.failed && !is_finite(each.error));
            for (const double number : {each.error, each.limit}) {
                lane_below_ = lane_below_ || (is_finite(number) && number <= 0);
                if (!is_finite(number) || number <= 0) continue;
                least = (std::min)(number, least.value_or(number));
                most = (std::max)(number, most.value_or(number));
            }
        }
        decades_ = {std::floor(std::log10(least.value_or(1e-6)) - 0.05),
                    std::ceil(std::log10(most.value_or(0.5)) + 0.05), plot.bottom - (lane_below_ ? 2.5 * lane : 0),
                    plot.top + (lane_above_ ? 2.5 * lane : 0)};
    }

    double operator()(double number) const noexcept {
        return !is_finite(number) ? plot_.top + lane : number <= 0 ? plot_.bottom - lane : decades_(std::log10(number));
    }

    [[nodiscard]] std::vector<tick> ticks() const {
        std::vector<tick> made;
        const auto stride = static_cast<int>(round_step((std::max)(1.0, (decades_.high - decades_.low) / 10)));
        for (auto power = static_cast<int>(decades_.low); power <= decades_.high; ++power) {
            if (power % stride == 0) made.push_back({decades_(power), power == 0 ? "1" : "1e" + std::to_string(power)});
        }
        if (lane_below_) made.push_back({(*this)(0), "0"});
        if (lane_above_) made.push_back({(*this)(quiet_nan), "no value"});
        return made;
    }

private:
    static constexpr double lane = 12;

    rectangle plot_;
    linear_scale decades_;
    bool lane_below_ = false;
    bool lane_above_ = false;
};

class error_plot {
public:
    error_plot(const report_header& header, const error_plot_columns& names)
        : columns_(header.columns), error_(header.find_column(names.error)), limit_(header.find_column(names.limit)) {
        for (const std::string& name : names.groups) {
            if (const auto found = header.find_column(name)) group_columns_.push_back(*found);
        }
    }

    void add(const row& next) {
        if (!error_ || !limit_) return;
        std::vector<std::string> parts;
        for (const std::size_t i : group_columns_) {
            if (next.cell(i).known()) parts.push_back(columns_[i].name + " " + to_string(next.cell(i)));
        }
        const std::string name = join(parts, ", ");
        if (groups_.empty() || groups_.back().name != name) groups_.push_back({name, points_.size(), 0});
        ++groups_.back().count;
        points_.push_back({next.cell(*error_).number().value_or(quiet_nan),
                           next.cell(*limit_).number().value_or(quiet_nan), identity_of(next),
                           is_failure(next.verdict)});
    }

    /// The highlighted row's group, then, if there are other groups, all rows. Nothing if there is nothing to see.
    [[nodiscard]] std::string figures(const std::optional<highlight>& first) const {
        const auto has_error = [](const error_point& each) { return is_finite(each.error); };
        if (points_.size() < 2 || std::none_of(points_.begin(), points_.end(), has_error)) return {};
        const std::size_t wanted = first ? identity_of(first->row) : 0;
        const auto is_first = [&](const error_point& each) { return first && each.identity == wanted; };
        const auto marked =
            static_cast<std::size_t>(std::find_if(points_.begin(), points_.end(), is_first) - points_.begin());
        const std::string title = first ? first->title : "";
        std::string out;
        for (const group& each : groups_) {
            if (groups_.size() > 1 && each.count > 1 && each.holds(marked)) out += figure(each, marked, title);
        }
        return out + figure({groups_.size() > 1 ? "all rows" : "", 0, points_.size()}, marked, title);
    }

private:
    struct group {
        std::string name;
        std::size_t first;
        std::size_t count;

        [[nodiscard]] bool holds(std::size_t index) const noexcept { return index >= first && index < first + count; }
    };

    static constexpr rectangle plot{84, 28, whole_page - 10, 248};

    [[nodiscard]] std::size_t identity_of(const row& described) const {
        return std::hash<std::string>{}(name_with_keys(described, columns_));
    }

    [[nodiscard]] std::string figure(const group& shown, std::size_t marked, const std::string& mark_title) const {
        const std::span<const error_point> points = std::span(points_).subspan(shown.first, shown.count);
        const linear_scale x{-0.5, static_cast<double>(shown.count) - 0.5, plot.left + 8, plot.right - 8};
        const decade_scale y(points, plot);
        drawing picture{whole_page, plot.bottom + 46};
        std::vector<legend_entry> legend{{"not failed", blue, swatch::dot}, {"failed", vermilion, swatch::dot}};
        draw_frame(picture, plot, draw_groups(picture, shown, x), y.ticks());
        draw_x_title(picture, "run order", plot);
        draw_y_title(picture, columns_[*error_].name, 12, plot);
        if (draw_limit(picture, points, x, y)) legend.push_back({columns_[*limit_].name, muted_paint});
        draw_errors(picture, points, x, y);
        if (shown.holds(marked)) {
            draw_rings(picture, {{{x(static_cast<double>(marked - shown.first)), y(points_[marked].error)}}},
                       text_paint);
            legend.push_back({lower_case(mark_title), text_paint, swatch::ring});
        }
        draw_legend(picture, legend, {plot.left - 8, 2, plot.right, plot.top});

        // The page's script reads these to name the row under the pointer.
        std::string attributes = " class=\"wide\"";
        append_attribute(attributes, "data-rows", std::to_string(shown.first) + " " + std::to_string(shown.count));
        append_attribute(attributes, "data-span",
                         exact_text(x.from / whole_page) + " " + exact_text(x.to / whole_page));
        return html::figure(columns_[*error_].name + " in run order" + (shown.name.empty() ? "" : ": " + shown.name),
                            picture, attributes);
    }

    /// Names the groups below the plot if they have room, and returns the ticks: between groups, or else row numbers.
    std::vector<tick> draw_groups(drawing& picture, const group& shown, const linear_scale& x) const {
        const auto has_room = [&](const group& each) {
            return text_width(each.name) + 6 < x(static_cast<double>(each.count)) - x(0);
        };
        if (shown.count < points_.size() || groups_.size() == 1 ||
            !std::all_of(groups_.begin(), groups_.end(), has_room)) {
            return index_ticks({0, static_cast<double>(shown.count), x.from, x.to}, 14);
        }
        std::vector<tick> borders;
        for (const group& each : groups_) {
            const double start = static_cast<double>(each.first) - 0.5;
            if (each.first != 0) borders.push_back({x(start)});
            const point below{x(start + static_cast<double>(each.count) / 2), plot.bottom + 14};
            picture.add(caption{each.name, below, anchor::middle, muted_paint});
        }
        return borders;
    }

    /// False if no row has a limit.
    static bool draw_limit(drawing& picture, std::span<const error_point> points, const linear_scale& x,
                           const decade_scale& y) {
        path steps;  // Both ends of each level part.
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (!is_finite(points[i].limit)) continue;
            const point start{x(static_cast<double>(i) - 0.5), y(points[i].limit)};
            if (steps.empty() || steps.back().x != start.x || steps.back().y != start.y)
                steps.insert(steps.end(), 2, start);
            steps.back().x = x(static_cast<double>(i) + 0.5);
        }
        if (steps.empty()) return false;
        constexpr std::size_t most_joined = 400;
        picture.add(
            strokes{steps.size() <= most_joined ? joined_steps(steps) : level_segments(steps), 1.5, muted_paint});
        return true;
    }

    /// Joins the steps into lines, which break wherever rows have no limit.
    static std::vector<path> joined_steps(const path& steps) {
        std::vector<path> pieces;
        for (std::size_t i = 0; i < steps.size(); i += 2) {
            if (i == 0 || steps[i].x != steps[i - 1].x) pieces.emplace_back();
            pieces.back().insert(pieces.back().end(), {steps[i], steps[i + 1]});
        }
        return pieces;
    }

    /// For a limit that changes too often to join its steps: only their level parts, merged where they nearly touch.
    static std::vector<path> level_segments(const path& steps) {
        std::vector<path> pieces;
        std::map<long, std::size_t> latest_at_level;
        for (std::size_t i = 0; i < steps.size(); i += 2) {
            const auto [latest, is_new] = latest_at_level.try_emplace(std::lround(steps[i].y), pieces.size());
            if (is_new || steps[i].x > pieces[latest->second].back().x + 2) {
                latest->second = pieces.size();
                pieces.push_back({steps[i], steps[i]});
            }
            pieces[latest->second].back().x = steps[i + 1].x;
        }
        return pieces;
    }

    static void draw_errors(drawing& picture, std::span<const error_point> points, const linear_scale& x,
                            const decade_scale& y) {
        const double size = points.size() <= 150 ? 7 : points.size() <= 1500 ? 4 : 2.5;
        std::array<strokes, 2> dots{strokes{{}, size, blue}, strokes{{}, size + 1, vermilion}};
        std::unordered_set<long> drawn;  // A dot that another would hide is left out.
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (!is_finite(points[i].error) && !points[i].failed) continue;
            const point at{x(static_cast<double>(i)), y(points[i].error)};
            const std::size_t layer = points[i].failed ? 1 : 0;
            const long spot = (std::lround(at.x / 1.5) * 1000 + std::lround(at.y / 1.5)) * 2 + static_cast<long>(layer);
            if (drawn.insert(spot).second) dots[layer].paths.push_back({at});
        }
        for (strokes& layer : dots) picture.add(std::move(layer));
    }

    std::vector<column> columns_;
    std::optional<std::size_t> error_;
    std::optional<std::size_t> limit_;
    std::vector<std::size_t> group_columns_;
    std::vector<group> groups_;
    std::vector<error_point> points_;
};

}  // namespace assay::inline ASSAY_ABI::detail::chart
