/// Lays out the series of a report's rows as a line chart of one or more panels.
#pragma once

#include <assay/core/error.hpp>
#include <assay/core/report.hpp>
#include <assay/io/output.hpp>
#include <assay/write/chart_options.hpp>
#include <assay/write/detail/chart/panel.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::chart {

/// Where most of a series' values lie.
struct band {
    double low = 0;
    double median = 0;
    double high = 0;
    bool dense = false;  ///< So many points that its line fills the band.

    explicit band(const series& line) {
        std::vector<double> sorted;
        std::copy_if(line.values.begin(), line.values.end(), std::back_inserter(sorted), is_drawable);
        if (sorted.empty()) return;
        std::sort(sorted.begin(), sorted.end());
        low = sorted[sorted.size() / 10];
        median = sorted[sorted.size() / 2];
        high = sorted[sorted.size() * 9 / 10];
        dense = sorted.size() > 150;
    }

    /// Whether the two series can share a panel without one flattening or hiding the other.
    [[nodiscard]] bool can_share_panel(const band& other, double spread) const noexcept {
        const bool alike =
            std::abs(median) <= spread * std::abs(other.median) && std::abs(other.median) <= spread * std::abs(median);
        const bool hides = (dense || other.dense) && low <= other.high && other.low <= high;
        return alike && !hides;
    }
};

/// Each series joins the first panel that suits it.
inline std::vector<std::vector<named_series>> shared_panels(const std::vector<named_series>& lines, double spread) {
    std::vector<std::vector<named_series>> panels;
    std::vector<std::vector<band>> bands;
    for (const named_series& line : lines) {
        const band own(*line.content);
        const auto can_share_panel = [&](const band& other) {
            return spread == 0 || own.can_share_panel(other, spread);
        };
        const auto suits = [&](std::size_t i) {
            return panels[i].size() < series_paints.size() && panels[i].front().content->unit == line.content->unit &&
                   std::all_of(bands[i].begin(), bands[i].end(), can_share_panel);
        };
        std::size_t at = 0;
        while (at < panels.size() && !suits(at)) ++at;
        panels.resize((std::max)(panels.size(), at + 1));
        bands.resize(panels.size());
        panels[at].push_back(line);
        bands[at].push_back(own);
    }
    return panels;
}

/// The picture's size, and the grid of panels in it.
struct page {
    static constexpr std::size_t most_pixels = 10'000;  ///< Along each side.
    static constexpr double footer = 26;

    drawing picture;
    double top;
    std::size_t columns = 1;
    std::size_t rows = 1;

    page(const chart_options& options, std::size_t panels) : top(options.title.empty() ? 10 : 40) {
        const auto width = static_cast<double>(options.width);
        const auto height = static_cast<double>(options.height);
        picture.scale = (std::max)(1.0, height == 0 ? width / 1200 : (std::min)(width / 1200, height / 400));
        picture.width = width / picture.scale;
        const auto most_columns = (std::max)(static_cast<std::size_t>(picture.width / 390), std::size_t{1});
        const double room = (height == 0 ? most_pixels : height) / picture.scale - top - footer;
        const double least_height = height == 0 ? 250 : 150;
        const auto most_rows = (std::max)(static_cast<std::size_t>(room / least_height), std::size_t{1});
        const std::size_t wanted_rows = (std::min)(most_rows, std::size_t{6});
        columns = (std::min)(most_columns, (panels + wanted_rows - 1) / wanted_rows);
        rows = (std::min)(most_rows, (panels + columns - 1) / columns);
        const double needed = (std::max)(480.0, least_height * static_cast<double>(rows));
        picture.height = top + (height == 0 ? (std::min)(room, needed) : room) + footer;
    }

    /// Panels fill the first column, then the next.
    [[nodiscard]] rectangle area(std::size_t panel) const noexcept {
        const double width = picture.width / static_cast<double>(columns);
        const double height = (picture.height - top - footer) / static_cast<double>(rows);
        const std::size_t column = panel / rows;
        const point corner{width * static_cast<double>(column), top + height * static_cast<double>(panel % rows)};
        return {corner.x, corner.y, corner.x + width, corner.y + height - 4};
    }
};

/// Draws `lines`, which must not be empty. If they are fewer than the report's `total`, a footnote says so.
inline drawing line_chart(const std::vector<named_series>& lines, std::size_t total, const axis& along,
                          const chart_options& options) {
    std::size_t count = along.labels.size();
    for (const named_series& line : lines) count = (std::max)(count, line.content->values.size());
    const position_labels positions(along, count);
    std::vector<std::vector<named_series>> groups = shared_panels(lines, options.panel_spread);
    page sheet(options, groups.size());
    groups.resize((std::min)(groups.size(), sheet.rows * sheet.columns));

    std::vector<line_panel> panels;
    std::size_t shown = 0;
    double margin = 0;
    for (std::vector<named_series>& group : groups) {
        shown += group.size();
        margin = (std::max)(margin, panels.emplace_back(std::move(group), positions, options.y_title).left_margin());
    }
    drawing& picture = sheet.picture;
    picture.add(caption{
        fitted(options.title, picture.width - 20, 17), {picture.width / 2, 22}, anchor::middle, text_paint, 17});
    for (std::size_t i = 0; i < panels.size(); ++i) {
        const rectangle plot = panels[i].draw(picture, sheet.area(i), margin);
        const bool lowest = (i + 1) % sheet.rows == 0 || i + 1 == panels.size();
        if (lowest) draw_x_title(picture, options.x_title.empty() ? along.name : options.x_title, plot);
    }
    if (shown < total) {
        picture.add(caption{count_text(shown) + " of " + count_text(total) + " series, failures first",
                            {picture.width - 18, picture.height - 8},
                            anchor::end,
                            muted_paint,
                            11});
    }
    return std::move(picture);
}

/// The writer of SVG and PNG charts. Of a report's rows it keeps only the series that a chart can show.
class chart_encoder {
public:
    using renderer = std::string (*)(const drawing& picture, std::string_view title);

    chart_encoder(output destination, chart_options options, renderer render)
        : out_(std::move(destination)), options_(std::move(options)), render_(render) {
        const auto allowed = [](std::size_t size) { return size >= 240 && size <= page::most_pixels; };
        if (!allowed(options_.width) || (options_.height != 0 && !allowed(options_.height))) {
            throw error("a chart's width and height must be from 240 to " + counted(page::most_pixels, "pixel"));
        }
        if (options_.max_series == 0) throw error("a chart must be allowed at least one series");
    }

    void begin(const report_header& header) { axis_ = header.axis; }

    void write(const row& next) {
        for (const attachment& attached : next.attachments) {
            const auto* line = std::get_if<series>(&attached.content);
            if (line == nullptr) continue;
            ++total_;
            auto& kept = is_failure(next.verdict) ? failed_ : others_;
            if (kept.size() == options_.max_series) continue;
            kept.push_back({total_, attached.title.empty() ? next.name : attached.title, *line});
        }
    }

    void end(const summary&) {
        out_.write(render_(draw(), options_.title));
        out_.close();
    }

    [[nodiscard]] drawing draw() const {
        if (total_ == 0) throw error("nothing to chart: no row has a series of values, as those of a trend do");
        std::vector<const kept_series*> chosen;
        for (const auto* kept : {&failed_, &others_}) {
            for (const kept_series& each : *kept) chosen.push_back(&each);
        }
        chosen.resize((std::min)(chosen.size(), options_.max_series));
        // The report's order keeps each series' colour from one night to the next.
        if (total_ <= series_paints.size() && (options_.height == 0 || options_.panel_spread == 0)) {
            std::sort(chosen.begin(), chosen.end(), [](const auto* a, const auto* b) { return a->number < b->number; });
        }
        std::vector<named_series> lines;
        lines.reserve(chosen.size());
        for (const kept_series* each : chosen) lines.push_back({each->name, &each->content});
        return line_chart(lines, total_, axis_, options_);
    }

private:
    struct kept_series {
        std::size_t number;
        std::string name;
        series content;
    };

    output out_;
    chart_options options_;
    renderer render_;
    axis axis_;
    std::vector<kept_series> failed_;
    std::vector<kept_series> others_;
    std::size_t total_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail::chart
