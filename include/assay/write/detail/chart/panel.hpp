/// One panel of a line chart: a few series of one unit and like size, with their change points and values.
#pragma once

#include <assay/core/attachment.hpp>
#include <assay/write/detail/chart/frame.hpp>
#include <assay/write/detail/chart/labels.hpp>
#include <assay/write/detail/text/row_text.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::chart {

struct named_series {
    std::string name{};
    const series* content = nullptr;
};

/// Values beyond this are gaps, so that no arithmetic on a range overflows.
inline bool is_drawable(double number) noexcept { return is_finite(number) && std::abs(number) < 1e300; }

class line_panel {
public:
    /// Without a `y_title` the unit is the title, and times are shown in the unit that suits them.
    line_panel(std::vector<named_series> lines, const position_labels& positions, std::string y_title)
        : lines_(std::move(lines)), positions_(&positions), y_title_(std::move(y_title)) {
        find_range();
        if (y_title_.empty()) choose_unit();
    }

    /// The room that the y axis needs. Panels above one another all take the widest.
    [[nodiscard]] double left_margin() const { return 40 + widest_text(round_ticks(low_, high_, 12)); }

    /// Returns where the plot is, inside `area`.
    rectangle draw(drawing& picture, const rectangle& area, double margin) {
        plot_ = {area.left + margin, area.top, area.right - 18, area.bottom - 26};
        plot_.top += draw_legend(picture, legend(), plot_);
        plot_.top = (std::min)(plot_.top, plot_.bottom - 30);
        set_scales();
        draw_frame(picture, plot_, placed(positions_->ticks(spacing_), x_),
                   placed(round_ticks(y_.low, y_.high, (std::min)(plot_.height() / 34, 10.0)), y_));
        draw_y_title(picture, y_title_, area.left + 16, plot_);

        label_space space(plot_);
        for (std::size_t i = 0; i < lines_.size(); ++i) draw_line(picture, space, i);
        for (std::size_t i = 0; i < lines_.size(); ++i) draw_marks(picture, space, i);
        for (std::size_t i = 0; i < lines_.size(); ++i) label_newest(picture, space, i);
        for (std::size_t i = 0; i < lines_.size(); ++i) label_marks(picture, space, i);
        for (std::size_t i = 0; i < lines_.size() && has_markers(); ++i) label_values(picture, space, i);
        return plot_;
    }

private:
    static constexpr double label_size = 10.5;

    void find_range() {
        bool any = false;
        for (const named_series& line : lines_) {
            for (const double number : line.content->values) {
                if (!is_drawable(number)) continue;
                low_ = any ? (std::min)(low_, number) : number;
                high_ = std::exchange(any, true) ? (std::max)(high_, number) : number;
            }
        }
        const double size = (std::max)(std::abs(low_), std::abs(high_));
        if (size > 1e-280 && high_ - low_ > size * 1e-9) return;
        const double reach = size > 1e-280 ? size / 20 : 1;
        low_ -= reach;
        high_ += reach;
    }

    void choose_unit() {
        y_title_ = lines_.front().content->unit;
        const auto given = seconds_per(y_title_);
        if (!given) return;
        const std::string_view unit = duration_unit((std::max)(std::abs(low_), std::abs(high_)) * *given);
        factor_ = *given / *seconds_per(unit);
        low_ *= factor_;
        high_ *= factor_;
        y_title_ = "time (" + std::string(unit) + ")";
    }

    /// Leaves room around the data for the labels of its outermost points.
    void set_scales() {
        const double steps = static_cast<double>((std::max)(positions_->count(), std::size_t{2}) - 1);
        const double inset = (std::min)(30.0, plot_.width() / 8);
        const double after = plot_.width() / steps < 24 ? 2 * inset : inset;
        x_ = {0, steps, plot_.left + inset, plot_.right - after};
        if (positions_->count() == 1) x_.low = -1;
        spacing_ = x_(1) - x_(0);
        const double padding = (high_ - low_) * (std::min)(0.3, 26 / (std::max)(plot_.height() - 52, 1.0));
        y_ = {low_ - padding, high_ + padding, plot_.bottom, plot_.top};
    }

    [[nodiscard]] bool has_markers() const noexcept { return spacing_ >= 7; }
    [[nodiscard]] static paint color_of(std::size_t line) noexcept {
        return series_paints[line % series_paints.size()];
    }
    [[nodiscard]] const std::vector<double>& values_of(std::size_t line) const { return lines_[line].content->values; }

    [[nodiscard]] point point_of(std::size_t line, std::size_t position) const {
        return {x_(static_cast<double>(position)), y_(values_of(line)[position] * factor_)};
    }

    [[nodiscard]] std::vector<std::size_t> marks_of(std::size_t line) const {
        std::vector<std::size_t> marks;
        for (const std::int64_t mark : lines_[line].content->marks) {
            if (mark >= 0 && std::cmp_less(mark, values_of(line).size()))
                marks.push_back(static_cast<std::size_t>(mark));
        }
        return marks;
    }

    [[nodiscard]] std::vector<legend_entry> legend() const {
        std::vector<legend_entry> entries;
        bool marked = false;
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            entries.push_back({lines_[i].name, color_of(i)});
            marked = marked || !marks_of(i).empty();
        }
        if (marked) entries.push_back({"change point", muted_paint, swatch::ring});
        return entries;
    }

    void draw_line(drawing& picture, label_space& space, std::size_t line) const {
        strokes runs{{}, spacing_ >= 7 ? 2 : spacing_ >= 1.5 ? 1.4 : 0.9, color_of(line)};
        strokes markers{{}, spacing_ >= 16 ? 7 : spacing_ >= 7 ? 5 : 2.5, color_of(line)};
        const std::vector<double>& values = values_of(line);
        path run;
        for (std::size_t i = 0; i <= values.size(); ++i) {
            if (i < values.size() && is_drawable(values[i])) {
                run.push_back(point_of(line, i));
                if (has_markers()) markers.paths.push_back({run.back()});
            } else if (!run.empty()) {
                (run.size() == 1 ? markers : runs).paths.push_back(thinned(run));
                run.clear();
            }
        }
        for (strokes* each : {&runs, &markers}) {
            space.reserve(*each);
            picture.add(std::move(*each));
        }
    }

    void draw_marks(drawing& picture, label_space& space, std::size_t line) const {
        strokes dashes{{}, 1, color_of(line)};
        std::vector<path> centres;
        for (const std::size_t mark : marks_of(line)) {
            append_vertical_dashes(dashes.paths, x_(static_cast<double>(mark)), plot_.top + 2, plot_.bottom);
            if (is_drawable(values_of(line)[mark])) centres.push_back({point_of(line, mark)});
        }
        space.reserve(strokes{centres, 12});
        space.reserve(dashes);
        picture.add(std::move(dashes));
        draw_rings(picture, centres, color_of(line));
    }

    void label_marks(drawing& picture, label_space& space, std::size_t line) const {
        for (const std::size_t mark : marks_of(line)) {
            const caption words{"from " + positions_->text(mark), {}, anchor::middle, color_of(line), label_size};
            const double aside = text_width(words.text, label_size) / 2 + 5;
            const double left = x_(static_cast<double>(mark)) - aside;
            const double right = left + 2 * aside;
            const double top = plot_.top + 10;
            const double bottom = plot_.bottom - 10;
            space.draw(picture, words, {{left, top}, {right, top}, {right, bottom}, {left, bottom}});
        }
    }

    [[nodiscard]] caption value_caption(std::size_t line, std::size_t position) const {
        const double number = values_of(line)[position] * factor_;
        const si_prefix prefix(number);
        return {
            brief_real(prefix.scaled(number)).append(prefix.suffix), {}, anchor::middle, color_of(line), label_size};
    }

    /// One past the last position that has a value.
    [[nodiscard]] std::size_t end_of(std::size_t line) const {
        const std::vector<double>& values = values_of(line);
        return static_cast<std::size_t>(values.rend() - std::find_if(values.rbegin(), values.rend(), is_drawable));
    }

    void label_newest(drawing& picture, label_space& space, std::size_t line) const {
        if (end_of(line) == 0) return;
        const caption words = value_caption(line, end_of(line) - 1);
        const auto [x, y] = point_of(line, end_of(line) - 1);
        const double beside = x + text_width(words.text, label_size) / 2 + 8;
        if (spacing_ >= 24 && space.draw(picture, words, {{x, y - 14}, {x, y + 14}})) return;
        space.draw(picture, words, {{beside, y}, {beside, y - 13}, {beside, y + 13}, {x, y - 15}, {x, y + 15}});
    }

    /// Labels every nth point, counting back from the newest, with n large enough for the labels to fit side by side.
    void label_values(drawing& picture, label_space& space, std::size_t line) const {
        const auto stride = static_cast<std::size_t>(std::ceil(46 / spacing_));
        for (std::size_t end = end_of(line); end > stride;) {
            const std::size_t position = (end -= stride) - 1;
            if (!is_drawable(values_of(line)[position])) continue;
            const auto [x, y] = point_of(line, position);
            const caption words = value_caption(line, position);
            const double left = x - text_width(words.text, label_size) / 2 - 4;
            const double right = 2 * x - left;
            space.draw(picture, words,
                       {{x, y - 14}, {x, y + 14}, {left, y - 14}, {right, y - 14}, {right, y + 14}, {left, y + 14}});
        }
    }

    std::vector<named_series> lines_;
    const position_labels* positions_;
    std::string y_title_;
    double factor_ = 1;  // From the series' unit to the one shown.
    double low_ = 0;
    double high_ = 0;

    rectangle plot_;
    linear_scale x_;
    linear_scale y_;
    double spacing_ = 0;  // Between neighbouring positions.
};

}  // namespace assay::inline ASSAY_ABI::detail::chart
