/// A drawing as SVG markup, to stand alone or inside a page.
#pragma once

#include <assay/write/detail/chart/drawing.hpp>
#include <assay/write/detail/text/escape.hpp>

#include <cmath>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::chart {

class svg_markup {
public:
    /// A `themed` picture takes its colours from the page's CSS variables.
    svg_markup(std::string& out, bool themed) noexcept : out_(out), themed_(themed) {}

    /// `description` is for those who cannot see the picture.
    void append(const drawing& picture, std::string_view description) {
        out_ += themed_ ? "<svg" : R"(<svg xmlns="http://www.w3.org/2000/svg" style="max-width: 100%; height: auto")";
        append_attribute(out_, "width", number(std::round(picture.width * picture.scale)));
        append_attribute(out_, "height", number(std::round(picture.height * picture.scale)));
        append_attribute(out_, "viewBox", "0 0 " + pair({picture.width, picture.height}));
        append_attribute(out_, "aria-label", description);
        out_ += R"( role="img" font-family="DejaVu Sans, Verdana, sans-serif" fill="none")";
        out_ += " stroke-linecap=\"round\" stroke-linejoin=\"round\">\n";
        if (!themed_) (*this)(blocks{{{0, 0, picture.width + 1, picture.height + 1}}, paper});
        for (const auto& shape : picture.shapes) std::visit(*this, shape);
        out_ += "</svg>\n";
    }

    void operator()(const strokes& lines) {
        out_ += "<path d=\"";
        for (const path& points : lines.paths) {
            for (const point& each : points) out_.append(&each == points.data() ? "M" : " ").append(pair(each));
            if (points.size() == 1) out_ += "h.01";
        }
        append_attribute(out_ += '"', "stroke-width", number(lines.width));
        append_paint("stroke", lines.color);
        out_ += "/>\n";
    }

    void operator()(const blocks& filled) {
        out_ += "<path d=\"";
        for (const rectangle& area : filled.areas) {
            out_ += "M" + pair({area.left, area.top}) + "H" + number(area.right) + "V" + number(area.bottom) + "H" +
                    number(area.left) + "z";
        }
        // Sharp edges close the seams between neighbours, but would lose a hairline in a shrunken picture.
        const bool hairline = (std::min)(filled.areas.front().width(), filled.areas.front().height()) < 1.5;
        out_ += hairline ? "\"" : "\" shape-rendering=\"crispEdges\"";
        append_paint("fill", filled.color);
        out_ += "/>\n";
    }

    void operator()(const caption& words) {
        append_attribute(out_ += "<text", "x", number(words.at.x));
        append_attribute(out_, "y", number(words.at.y + words.drop_to_baseline()));
        append_attribute(out_, "font-size", number(words.size));
        if (words.anchor != anchor::start) {
            append_attribute(out_, "text-anchor", words.anchor == anchor::middle ? "middle" : "end");
        }
        if (words.upwards) append_attribute(out_, "transform", "rotate(-90 " + pair(words.at) + ")");
        append_paint("fill", words.color);
        append_markup(out_ += '>', words.text);
        out_ += "</text>\n";
    }

private:
    static std::string number(double coordinate) { return rounded_text(std::round(coordinate * 10) / 10, 7); }
    static std::string pair(point at) { return number(at.x) + " " + number(at.y); }

    void append_paint(std::string_view property, paint color) {
        std::string text = "#";
        for (const unsigned shift : {16U, 8U, 0U}) append_hex_byte(text, static_cast<char>(color.rgb >> shift));
        if (themed_ && !color.themed.empty()) text = "var(--" + std::string(color.themed) + ")";
        if (themed_) return append_attribute(out_, "style", std::string(property) + ":" + text);
        append_attribute(out_, property, text);
    }

    std::string& out_;
    bool themed_;
};

inline std::string svg_file(const drawing& picture, std::string_view title) {
    std::string text;
    svg_markup(text, false).append(picture, title.empty() ? "Line chart" : title);
    return text;
}

}  // namespace assay::inline ASSAY_ABI::detail::chart
