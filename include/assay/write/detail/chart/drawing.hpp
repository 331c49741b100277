/// A picture as plain shapes. Charts are laid out once, as a drawing, which SVG, PNG and HTML then render.
#pragma once

#include <assay/core/detail/utf8.hpp>
#include <assay/write/detail/text/terminal.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::chart {

struct point {
    double x = 0;
    double y = 0;  ///< Downwards.
};

struct rectangle {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;

    [[nodiscard]] double width() const noexcept { return right - left; }
    [[nodiscard]] double height() const noexcept { return bottom - top; }
    [[nodiscard]] point middle() const noexcept { return {(left + right) / 2, (top + bottom) / 2}; }
};

struct paint {
    std::uint32_t rgb = 0;
    std::string_view themed{};  ///< The CSS variable that stands for it in a page with a light and a dark theme.
};

inline constexpr paint paper{0xFFFFFF, "paper"};
inline constexpr paint text_paint{0x1F2328, "text"};
inline constexpr paint muted_paint{0x59636E, "muted"};
inline constexpr paint grid_paint{0xE4E7EB, "grid"};
inline constexpr paint frame_paint{0x9AA3AD, "frame"};

/// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
inline constexpr paint blue{0x0072B2, "blue"};
inline constexpr paint vermilion{0xD55E00, "vermilion"};
inline constexpr std::array<paint, 5> series_paints{blue, vermilion, {0x009E73}, {0xCC79A7}, {0xE69F00}};

using path = std::vector<point>;

/// Lines with round ends and joins. A path of one point is a dot.
struct strokes {
    std::vector<path> paths{};
    double width = 1;
    paint color{};
};

/// Filled, with sharp edges.
struct blocks {
    std::vector<rectangle> areas{};
    paint color{};
};

enum class anchor { start, middle, end };

inline constexpr double normal_size = 12;

struct caption {
    std::string text{};
    point at{};  ///< Its y is the middle of the text's height.
    chart::anchor anchor = anchor::middle;
    paint color = text_paint;
    double size = normal_size;
    bool upwards = false;

    [[nodiscard]] double drop_to_baseline() const noexcept { return 0.36 * size; }
};

struct drawing {
    double width = 0;
    double height = 0;
    double scale = 1;  ///< Pixels for each unit of the coordinates.
    std::vector<std::variant<strokes, blocks, caption>> shapes{};

    void add(strokes lines) {
        if (!lines.paths.empty()) shapes.emplace_back(std::move(lines));
    }
    void add(blocks filled) {
        if (!filled.areas.empty()) shapes.emplace_back(std::move(filled));
    }
    void add(caption words) {
        words.text = printable(words.text);
        if (!words.text.empty()) shapes.emplace_back(std::move(words));
    }
};

inline rectangle horizontal_line(double left, double right, double y) noexcept {
    return {left, y - 0.5, right, y + 0.5};
}
inline rectangle vertical_line(double x, double top, double bottom) noexcept { return {x - 0.5, top, x + 0.5, bottom}; }

inline void append_vertical_dashes(std::vector<path>& paths, double x, double top, double bottom) {
    constexpr double period = 8;
    for (int i = 0; top + i * period + period / 2 <= bottom; ++i) {
        paths.push_back({{x, top + i * period}, {x, top + i * period + period / 2}});
    }
}

/// The width in DejaVu Sans. A font that a viewer uses in its place is seldom wider.
inline double text_width(std::string_view text, double size = normal_size) noexcept {
    static constexpr std::array<std::uint8_t, 95> percent_of_size{
        32, 40, 46, 84, 64, 95, 78, 28, 39,  39, 50, 84, 32, 36, 32, 34, 64, 64, 64, 64, 64, 64, 64, 64,
        64, 64, 34, 34, 84, 84, 84, 53, 100, 68, 69, 70, 77, 63, 58, 78, 75, 30, 30, 66, 56, 86, 75, 79,
        60, 79, 70, 64, 61, 73, 68, 99, 69,  61, 69, 39, 34, 39, 84, 50, 50, 61, 64, 55, 64, 62, 35, 64,
        63, 28, 28, 58, 28, 97, 63, 61, 64,  64, 41, 52, 39, 63, 59, 82, 59, 59, 53, 64, 34, 64, 84};
    std::size_t total = 0;
    for (code_point next; !text.empty(); text.remove_prefix(next.size)) {
        next = first_code_point(text);
        total +=
            next.value >= ' ' && next.value <= '~' ? percent_of_size[next.value - ' '] : 64 * columns_of(next.value);
    }
    return static_cast<double>(total) * size / 100;
}

/// `text` made printable, and cut in the middle until it fits in `room`.
inline std::string fitted(std::string_view text, double room, double size = normal_size) {
    const std::string whole = printable(text);
    std::size_t columns = static_cast<std::size_t>((std::max)(room, 0.0) / size * 4);
    std::string shown = cut_middle(whole, columns);
    while (columns > 4 && text_width(shown, size) > room) shown = cut_middle(whole, columns -= 1 + columns / 50);
    return shown;
}

}  // namespace assay::inline ASSAY_ABI::detail::chart
