/// Places labels inside a plot so that they touch neither each other nor a line.
#pragma once

#include <assay/write/detail/chart/drawing.hpp>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::chart {

class label_space {
public:
    explicit label_space(const rectangle& plot)
        : plot_(plot), columns_(cell_of(plot.width()) + 1), taken_(columns_ * (cell_of(plot.height()) + 1)) {}

    void reserve(const strokes& lines) {
        const double reach = lines.width / 2;
        for (const path& points : lines.paths) {
            point from = points.front();
            for (const point to : points) {
                const int steps = 1 + static_cast<int>(std::hypot(to.x - from.x, to.y - from.y) / cell_size);
                for (int i = 1; i <= steps; ++i) {
                    const point at{from.x + (to.x - from.x) * i / steps, from.y + (to.y - from.y) * i / steps};
                    reserve({at.x - reach, at.y - reach, at.x + reach, at.y + reach});
                }
                from = to;
            }
        }
    }

    /// Draws `words` centred at the first of `places` that is free. False if none is.
    bool draw(drawing& picture, caption words, std::initializer_list<point> places) {
        const double half_width = text_width(words.text, words.size) / 2 + 1;
        const double half_height = words.size * 0.45;
        for (const point at : places) {
            const rectangle area{at.x - half_width, at.y - half_height, at.x + half_width, at.y + half_height};
            if (!is_free(area)) continue;
            reserve({area.left - 3, area.top - 1, area.right + 3, area.bottom + 1});
            words.at = at;
            picture.add(blocks{{area}, paper});  // Keeps the grid out of the digits.
            picture.add(std::move(words));
            return true;
        }
        return false;
    }

private:
    static constexpr double cell_size = 1.5;

    static std::size_t cell_of(double offset) noexcept {
        return static_cast<std::size_t>((std::max)(offset, 0.0) / cell_size);
    }

    template <class Visit>
    void for_cells(const rectangle& area, Visit visit) const {
        const std::size_t right = cell_of((std::min)(area.right, plot_.right) - plot_.left);
        const std::size_t bottom = cell_of((std::min)(area.bottom, plot_.bottom) - plot_.top);
        for (std::size_t y = cell_of(area.top - plot_.top); y <= bottom; ++y) {
            for (std::size_t x = cell_of(area.left - plot_.left); x <= right; ++x) visit(y * columns_ + x);
        }
    }

    void reserve(const rectangle& area) {
        for_cells(area, [&](std::size_t cell) { taken_[cell] = 1; });
    }

    [[nodiscard]] bool is_free(const rectangle& area) const {
        bool clear = area.left > plot_.left + 1 && area.right < plot_.right - 1 && area.top > plot_.top + 1 &&
                     area.bottom < plot_.bottom - 1;
        if (clear) for_cells(area, [&](std::size_t cell) { clear = clear && taken_[cell] == 0; });
        return clear;
    }

    rectangle plot_;
    std::size_t columns_;
    std::vector<char> taken_;
};

}  // namespace assay::inline ASSAY_ABI::detail::chart
