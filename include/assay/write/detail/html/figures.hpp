/// Attachments as parts of a page: line charts, heat maps, histograms and marked text.
#pragma once

#include <assay/core/report.hpp>
#include <assay/write/detail/chart/line_chart.hpp>
#include <assay/write/detail/chart/svg.hpp>
#include <assay/write/detail/text/escape.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {
namespace chart {

inline constexpr double half_page = 560;
inline constexpr double whole_page = 1140;

/// From faint to strong. Only the page's themes give them colours.
inline constexpr std::array<std::string_view, 8> heat_colors{"heat0", "heat1", "heat2", "heat3",
                                                             "heat4", "heat5", "heat6", "heat7"};

inline void draw_heat_key(drawing& picture, const rectangle& bar, double low, double high) {
    const linear_scale level{0, heat_colors.size(), bar.bottom, bar.top};
    for (std::size_t i = 0; i < heat_colors.size(); ++i) {
        const auto step = static_cast<double>(i);
        picture.add(blocks{{{bar.left, level(step + 1), bar.right, level(step)}}, {.themed = heat_colors[i]}});
    }
    for (const double share : {0.0, 0.5, 1.0}) {
        const point at{bar.right + 6, bar.bottom - share * bar.height()};
        picture.add(caption{rounded_text(low + share * (high - low)), at, anchor::start, muted_paint});
    }
}

/// Ticks at round indexes. `cells` is a scale that starts at 0, and each of its cells stands for `per_cell` indexes.
inline std::vector<tick> index_ticks(const linear_scale& cells, double most, std::size_t per_cell = 1) {
    const double size = (std::max)(1.0, static_cast<double>(per_cell));
    const double stride = round_step((std::max)(1.0, cells.high * size / most));
    std::vector<tick> ticks;
    for (int i = 0; i * stride < cells.high * size; ++i) {
        ticks.push_back({cells((i * stride + 0.5) / size), fixed_text(i * stride, 0)});
    }
    return ticks;
}

/// Rings the cells, unless they are so many that they show without.
inline void ring_few(drawing& picture, const std::vector<path>& centres) {
    constexpr std::size_t most_ringed = 16;
    if (centres.size() <= most_ringed) draw_rings(picture, centres, blue);
}

/// `map` must have cells.
inline drawing heat_map(const grid& map) {
    const std::size_t rows = (map.values.size() + map.columns - 1) / map.columns;
    const double height = std::clamp(24.0 * static_cast<double>(rows), 60.0, 220.0);
    const linear_scale y{0, static_cast<double>(rows), 28, 28 + height};
    const std::vector<tick> row_ticks = index_ticks(y, height / 24, map.rows_per_cell);
    const rectangle plot{40 + widest_text(row_ticks), y.from, half_page - 100, y.to};
    const linear_scale x{0, static_cast<double>(map.columns), plot.left, plot.right};
    double low = 0;
    double high = 0;
    for (const double number : map.values) {
        if (!is_drawable(number)) continue;
        low = (std::min)(low, number);
        high = (std::max)(high, number);
    }

    std::array<blocks, heat_colors.size() + 2> layers;
    for (std::size_t i = 0; i < heat_colors.size(); ++i) layers[i].color = {.themed = heat_colors[i]};
    blocks& zeros = layers[heat_colors.size()] = {{}, grid_paint};
    blocks& broken = layers.back() = {{}, blue};
    std::vector<path> broken_centres;
    for (std::size_t i = 0; i < map.values.size(); ++i) {
        const double number = map.values[i];
        const std::size_t line = i / map.columns;
        const point cell{static_cast<double>(i % map.columns), static_cast<double>(line)};
        const auto level = [&] {
            return static_cast<std::size_t>((number - low) / (high - low) * (heat_colors.size() - 1e-6));
        };
        if (!is_drawable(number)) broken_centres.push_back({{x(cell.x + 0.5), y(cell.y + 0.5)}});
        blocks& layer = !is_drawable(number) ? broken : number == 0 ? zeros : layers[level()];
        if (!layer.areas.empty() && layer.areas.back().top == y(cell.y) && layer.areas.back().right == x(cell.x)) {
            layer.areas.back().right = x(cell.x + 1);
        } else {
            layer.areas.push_back({x(cell.x), y(cell.y), x(cell.x + 1), y(cell.y + 1)});
        }
    }

    drawing picture{half_page, plot.bottom + 46};
    std::vector<legend_entry> legend;
    if (!zeros.areas.empty()) legend.push_back({"exactly 0", zeros.color, swatch::square});
    if (!broken.areas.empty()) legend.push_back({"NaN or infinite", broken.color, swatch::square});
    draw_legend(picture, legend, {plot.left - 8, 2, plot.right, plot.top});
    draw_frame(picture, plot, index_ticks(x, 6, map.columns_per_cell), row_ticks);
    for (blocks& layer : layers) picture.add(std::move(layer));
    ring_few(picture, broken_centres);
    if (high > low) draw_heat_key(picture, {plot.right + 14, plot.top, plot.right + 26, plot.bottom}, low, high);
    draw_x_title(picture, map.column_label, plot);
    draw_y_title(picture, map.row_label, 14, {0, 15, 0, picture.height - 15});
    return picture;
}

/// A grid of one row, as upright bars. NaN and infinity fill the plot's height.
inline drawing column_chart(const grid& map, double width) {
    double high = 0;
    for (const double number : map.values) high = is_drawable(number) ? (std::max)(high, number) : high;
    const bool has_broken = !std::all_of(map.values.begin(), map.values.end(), is_drawable);
    const double top = has_broken ? 28 : 10;
    const linear_scale y{0, high > 1e-280 ? high * 1.05 : 1, top + 100, top};
    const std::vector<tick> levels = placed(round_ticks(y.low, y.high, 4), y);
    const rectangle plot{40 + (std::max)(widest_text(levels), 16.0), y.to, width - 10, y.from};
    const linear_scale x{0, static_cast<double>(map.values.size()), plot.left, plot.right};
    const double gap = (std::min)((x(1) - x(0)) / 8, 6.0);
    blocks filled{{}, {.themed = heat_colors[3]}};
    blocks broken{{}, blue};
    for (std::size_t i = 0; i < map.values.size(); ++i) {
        const double number = map.values[i];
        const double left = x(static_cast<double>(i)) + gap;
        const double right = x(static_cast<double>(i + 1)) - gap;
        if (!is_drawable(number)) {
            broken.areas.push_back({left, plot.top, right, plot.bottom});
        } else if (number > 0) {
            filled.areas.push_back({left, (std::min)(y(number), plot.bottom - 2), right, plot.bottom});
        }
    }
    drawing picture{width, plot.bottom + 46};
    if (has_broken)
        draw_legend(picture, {{"NaN or infinite", blue, swatch::square}}, {plot.left - 8, 2, plot.right, plot.top});
    draw_frame(picture, plot, index_ticks(x, width / 44, map.columns_per_cell), levels);
    picture.add(std::move(filled));
    picture.add(std::move(broken));
    draw_x_title(picture, map.column_label, plot);
    return picture;
}

/// Bars lie on their side, where long labels have room. Any count but zero is visible.
inline drawing bar_chart(const histogram& bars) {
    constexpr double pitch = 17;
    const std::size_t count = (std::min)(bars.labels.size(), bars.counts.size());
    double left = 0;
    double total = 0;
    double most = 1;
    for (std::size_t i = 0; i < count; ++i) {
        left = (std::max)(left, text_width(fitted(bars.labels[i], 180)) + 12);
        total += static_cast<double>(bars.counts[i]);
        most = (std::max)(most, static_cast<double>(bars.counts[i]));
    }
    drawing picture{half_page, pitch * static_cast<double>(count) + 16};
    const linear_scale x{0, most, left, half_page - 170};
    blocks filled{{}, blue};
    for (std::size_t i = 0; i < count; ++i) {
        const double y = 8 + pitch * (static_cast<double>(i) + 0.5);
        picture.add(caption{fitted(bars.labels[i], 180), {left - 8, y}, anchor::end, muted_paint});
        if (bars.counts[i] <= 0) continue;
        const auto size = static_cast<double>(bars.counts[i]);
        const double right = (std::max)(x(size), left + 3);
        filled.areas.push_back({left, y - 6, right, y + 6});
        const std::string text =
            count_text(static_cast<std::uint64_t>(bars.counts[i])) + " (" + percent_text(size / total) + ")";
        picture.add(caption{text, {right + 6, y}, anchor::start});
    }
    picture.add(std::move(filled));
    picture.add(blocks{{vertical_line(left, 6, picture.height - 6)}, frame_paint});
    return picture;
}

}  // namespace chart

namespace html {

inline std::string escaped(std::string_view text) {
    std::string out;
    append_markup(out, text);
    return out;
}

inline std::string figure(std::string_view title, std::string_view classes, const std::string& content) {
    return concat(
        {"<figure class=\"", classes, "\"><figcaption>", escaped(title), "</figcaption>", content, "</figure>\n"});
}

/// `draw(width)` gives the drawing. A `wide` picture is drawn at both widths, and the page shows the one that fits,
/// since shrinking it would shrink its text.
template <class Draw>
std::string picture(std::string_view title, std::string classes, bool wide, Draw draw) {
    std::string content;
    chart::svg_markup(content, true).append(draw(chart::half_page), title);
    if (wide) chart::svg_markup(content, true).append(draw(chart::whole_page), title);
    return figure(title, classes.append(wide ? " wide" : ""), content);
}

inline std::string marked_lines(const std::vector<annotated_line>& lines) {
    std::string out = R"(<div class="lines" tabindex="0"><table>)";
    for (const annotated_line& line : lines) {
        out.append("<tr class=\"").append(line_mark_names[static_cast<std::size_t>(line.mark)]).append("\"><th>");
        append_markup(out, line.label);
        append_markup(out += "</th><td>", line.text);
        out += "</td></tr>\n";
    }
    return out + "</table></div>";
}

/// A listing starts folded, unless it is short, has bad lines or is the `only` one.
inline std::string listing(const attachment& attached, bool only) {
    const std::vector<annotated_line>& lines = std::get<annotated_text>(attached.content).lines;
    const auto is_bad = [](const annotated_line& line) { return line.mark == line_mark::bad; };
    constexpr std::size_t few = 10;
    const bool open = only || lines.size() <= few || std::any_of(lines.begin(), lines.end(), is_bad);
    return std::string("<details class=\"card listing\"") + (open ? " open" : "") + "><summary>" +
           escaped(attached.title) + "</summary>" + marked_lines(lines) + "</details>\n";
}

inline bool is_listing(const attachment& attached) noexcept {
    const auto* text = std::get_if<annotated_text>(&attached.content);
    return text != nullptr && text->listing;
}

/// Leaves out the listings, and evidence that only repeats the start of one.
inline std::vector<attachment> without_excerpts(const std::vector<attachment>& attachments) {
    std::vector<attachment> kept;
    for (const attachment& each : attachments) {
        const annotated_text* excerpt = as_evidence(each);
        const auto is_whole = [&](const attachment& other) {
            if (!is_listing(other)) return false;
            const std::vector<annotated_line>& lines = std::get<annotated_text>(other.content).lines;
            return lines.size() >= excerpt->lines.size() &&
                   std::equal(excerpt->lines.begin(), excerpt->lines.end(), lines.begin());
        };
        const bool is_repeated = excerpt != nullptr && std::any_of(attachments.begin(), attachments.end(), is_whole);
        if (!is_repeated && !is_listing(each)) kept.push_back(each);
    }
    return kept;
}

/// A long series takes the page's whole width.
inline bool is_short_series(const attachment& attached) noexcept {
    const auto* line = std::get_if<series>(&attached.content);
    return line != nullptr && line->values.size() <= 100;
}

/// Whether it has anything to draw.
inline bool is_picture(const attachment& attached) noexcept {
    if (const auto* map = std::get_if<grid>(&attached.content)) return map->columns != 0 && !map->values.empty();
    return !std::holds_alternative<annotated_text>(attached.content);
}

inline std::string picture_of(const attachment& attached, const axis& along) {
    const std::string& title = attached.title;
    if (const auto* line = std::get_if<series>(&attached.content)) {
        return picture(title, "picture chart", !is_short_series(attached), [&](double width) {
            return chart::line_chart({{title, line}}, 1, along,
                                     {.width = static_cast<std::size_t>(width), .height = 280});
        });
    }
    if (const auto* bars = std::get_if<histogram>(&attached.content))
        return picture(title, "picture", false, [&](double) { return chart::bar_chart(*bars); });
    const grid& map = std::get<grid>(attached.content);
    const auto is_negative = [](double number) { return chart::is_drawable(number) && number < 0; };
    if (map.values.size() > map.columns || std::any_of(map.values.begin(), map.values.end(), is_negative))
        return picture(title, "picture", false, [&](double) { return chart::heat_map(map); });
    return picture(title, "picture", true, [&](double width) { return chart::column_chart(map, width); });
}

/// Every attachment but listings. If `along` is null, pictures are left out too.
inline std::string figures(const std::vector<attachment>& attachments, const axis* along) {
    std::string out;
    for (const attachment& attached : attachments) {
        if (const annotated_text* text = as_evidence(attached)) {
            out += figure(attached.title, "wide", marked_lines(text->lines));
        } else if (along != nullptr && is_picture(attached)) {
            out += picture_of(attached, *along);
        }
    }
    return out.empty() ? out : "<div class=\"figures\">" + out + "</div>";
}

}  // namespace html
}  // namespace assay::inline ASSAY_ABI::detail
