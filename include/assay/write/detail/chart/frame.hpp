/// What every chart has around its data: grid, ticks and legend; and lines thinned to what a picture can show.
#pragma once

#include <assay/write/detail/chart/drawing.hpp>
#include <assay/write/detail/chart/ticks.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::chart {

/// The ticks, moved from values to coordinates.
inline std::vector<tick> placed(std::vector<tick> ticks, const linear_scale& scale) {
    for (tick& each : ticks) each.at = scale(each.at);
    return ticks;
}

inline double widest_text(const std::vector<tick>& ticks) noexcept {
    double widest = 0;
    for (const tick& each : ticks) widest = (std::max)(widest, text_width(each.text));
    return widest;
}

inline void draw_frame(drawing& picture, const rectangle& plot, const std::vector<tick>& across,
                       const std::vector<tick>& up) {
    constexpr double tick_length = 4;
    blocks grid{{}, grid_paint};
    blocks frame{{horizontal_line(plot.left, plot.right, plot.top), horizontal_line(plot.left, plot.right, plot.bottom),
                  vertical_line(plot.left, plot.top, plot.bottom), vertical_line(plot.right, plot.top, plot.bottom)},
                 frame_paint};
    for (const tick& each : across) {
        grid.areas.push_back(vertical_line(each.at, plot.top, plot.bottom));
        frame.areas.push_back(vertical_line(each.at, plot.bottom, plot.bottom + tick_length));
        const double half = text_width(each.text) / 2;
        const double x = (std::max)(half, (std::min)(each.at, picture.width - half - 2));
        picture.add(caption{each.text, {x, plot.bottom + 14}, anchor::middle, muted_paint});
    }
    for (const tick& each : up) {
        grid.areas.push_back(horizontal_line(plot.left, plot.right, each.at));
        frame.areas.push_back(horizontal_line(plot.left - tick_length, plot.left, each.at));
        picture.add(caption{each.text, {plot.left - 8, each.at}, anchor::end, muted_paint});
    }
    picture.add(std::move(grid));
    picture.add(std::move(frame));
}

inline void draw_y_title(drawing& picture, std::string_view title, double x, const rectangle& plot) {
    picture.add(
        caption{fitted(title, plot.height() + 30, 13), {x, plot.middle().y}, anchor::middle, text_paint, 13, true});
}

inline void draw_x_title(drawing& picture, std::string_view title, const rectangle& plot) {
    picture.add(
        caption{fitted(title, plot.width(), 13), {plot.middle().x, plot.bottom + 34}, anchor::middle, text_paint, 13});
}

inline void draw_rings(drawing& picture, const std::vector<path>& centres, paint color) {
    picture.add(strokes{centres, 14, color});
    picture.add(strokes{centres, 10.5, paper});
    picture.add(strokes{centres, 6, color});
}

enum class swatch { line, dot, ring, square };

struct legend_entry {
    std::string text{};
    paint color{};
    chart::swatch swatch = swatch::line;
};

/// Draws in rows from the top of `area`, where it hides no data, and returns the height that it took.
inline double draw_legend(drawing& picture, const std::vector<legend_entry>& entries, const rectangle& area) {
    constexpr double row_height = 19;
    constexpr double swatch_room = 26;
    point at{area.left, area.top + row_height / 2};
    for (const legend_entry& entry : entries) {
        const std::string text = fitted(entry.text, area.width() - swatch_room);
        const double width = swatch_room + text_width(text);
        if (at.x > area.left && at.x + width > area.right) at = {area.left, at.y + row_height};
        const point centre{at.x + (entry.swatch == swatch::line ? 10 : 14), at.y};
        switch (entry.swatch) {
            case swatch::line: picture.add(strokes{{{{at.x + 1, at.y}, {at.x + 19, at.y}}}, 2.5, entry.color}); break;
            case swatch::dot: picture.add(strokes{{{centre}}, 8, entry.color}); break;
            case swatch::ring: draw_rings(picture, {{centre}}, entry.color); break;
            case swatch::square: picture.add(blocks{{{at.x + 8, at.y - 6, at.x + 20, at.y + 6}}, entry.color}); break;
        }
        picture.add(caption{text, {at.x + swatch_room, at.y}, anchor::start});
        at.x += width + 20;
    }
    return at.y + row_height / 2 + 4 - area.top;
}

/// Keeps the highest and the lowest point of each strip half a unit wide. The line looks the same, spikes included.
inline path thinned(const path& points) {
    path kept;
    for (auto first = points.begin(); first != points.end();) {
        const double strip_end = std::floor(first->x * 2 + 1) / 2;
        const auto last = std::find_if(first + 1, points.end(), [&](point each) { return each.x >= strip_end; });
        const auto [top, bottom] = std::minmax_element(first, last, [](point a, point b) { return a.y < b.y; });
        kept.push_back(*(std::min)(top, bottom));
        if (top != bottom) kept.push_back(*(std::max)(top, bottom));
        first = last;
    }
    return kept;
}

}  // namespace assay::inline ASSAY_ABI::detail::chart
