/// A drawing as antialiased pixels. Opt-in: link assay::png.
#pragma once

#include <assay/core/error.hpp>
#include <assay/write/detail/chart/drawing.hpp>
#include <assay/write/detail/chart/font.hpp>

// stb's code is compiled here with internal linkage, unless the host has included its own copy first.
#if !defined(__STB_INCLUDE_STB_TRUETYPE_H__)
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#if __has_include(<stb/stb_truetype.h>)
#include <stb/stb_truetype.h>
#else
#include <stb_truetype.h>
#endif
#undef STB_TRUETYPE_IMPLEMENTATION
#endif

#if !defined(INCLUDE_STB_IMAGE_WRITE_H)
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#if __has_include(<stb/stb_image_write.h>)
#include <stb/stb_image_write.h>
#else
#include <stb_image_write.h>
#endif
#undef STB_IMAGE_WRITE_IMPLEMENTATION
#endif

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::chart {

class raster {
public:
    explicit raster(const drawing& picture)
        : scale_(picture.scale),
          width_(nearest(picture.width * scale_)),
          height_(nearest(picture.height * scale_)),
          coverage_(static_cast<std::size_t>(width_) * static_cast<std::size_t>(height_)),
          pixels_(3 * coverage_.size(), 0xFF) {
        stbtt_InitFont(&font_, reinterpret_cast<const unsigned char*>(font_file_.data()), 0);
        for (const auto& shape : picture.shapes) {
            std::visit(
                [this](const auto& each) {
                    cover(each);
                    paint_covered(each.color);
                },
                shape);
        }
    }

    [[nodiscard]] std::string png() const {
        std::string bytes;
        const auto append = [](void* to, void* data, int size) {
            static_cast<std::string*>(to)->append(static_cast<const char*>(data), static_cast<std::size_t>(size));
        };
        if (stbi_write_png_to_func(append, &bytes, width_, height_, 3, pixels_.data(), 3 * width_) == 0) {
            throw error("cannot encode the PNG: out of memory");
        }
        return bytes;
    }

private:
    static int nearest(double number) noexcept { return static_cast<int>(std::lround(number)); }
    static int below(double number) noexcept { return static_cast<int>(std::floor(number)); }
    [[nodiscard]] point scaled(point at) const noexcept { return {at.x * scale_, at.y * scale_}; }

    /// Notes how much of a pixel the shape covers. It is painted once whole, so that overlaps are no darker.
    void cover(int x, int y, double share) {
        if (x < 0 || y < 0 || x >= width_ || y >= height_ || share < 1.0 / 255) return;
        const auto at = static_cast<std::size_t>(y) * static_cast<std::size_t>(width_) + static_cast<std::size_t>(x);
        if (coverage_[at] == 0) covered_.push_back(at);
        coverage_[at] = (std::max)(coverage_[at], static_cast<std::uint8_t>((std::min)(share, 1.0) * 255 + 0.001));
    }

    void paint_covered(paint color) {
        for (const std::size_t at : covered_) {
            const unsigned share = std::exchange(coverage_[at], std::uint8_t{0});
            for (unsigned channel = 0; channel < 3; ++channel) {
                std::uint8_t& old = pixels_[3 * at + channel];
                const unsigned laid = color.rgb >> (16 - 8 * channel) & 0xFFU;
                old = static_cast<std::uint8_t>((laid * share + old * (255 - share) + 127) / 255);
            }
        }
        covered_.clear();
    }

    void cover(const strokes& lines) {
        for (const path& points : lines.paths) {
            point from = points.front();
            for (const point to : points)
                cover_segment(scaled(std::exchange(from, to)), scaled(to), lines.width * scale_);
        }
    }

    /// A pixel's coverage is how far its centre lies inside the stroke.
    void cover_segment(point from, point to, double width) {
        if (to.y < from.y) std::swap(from, to);
        const double reach = width / 2 + 0.5;
        const point along{to.x - from.x, to.y - from.y};
        const double length_squared = (std::max)(along.x * along.x + along.y * along.y, 1e-12);
        const auto x_at = [&](double y) {
            return from.x + along.x * std::clamp((y - from.y) / (std::max)(along.y, 1e-12), 0.0, 1.0);
        };
        for (int y = below(from.y - reach); y <= below(to.y + reach); ++y) {
            const double enters = x_at(y + 0.5 - reach);
            const double leaves = x_at(y + 0.5 + reach);
            const int last = below((std::max)(enters, leaves) + reach);
            for (int x = below((std::min)(enters, leaves) - reach); x <= last; ++x) {
                const point offset{x + 0.5 - from.x, y + 0.5 - from.y};
                const double share = std::clamp((offset.x * along.x + offset.y * along.y) / length_squared, 0.0, 1.0);
                cover(x, y, reach - std::hypot(offset.x - share * along.x, offset.y - share * along.y));
            }
        }
    }

    void cover(const blocks& filled) {
        for (const rectangle& area : filled.areas) {
            const int left = nearest(area.left * scale_);
            const int top = nearest(area.top * scale_);
            const int width = (std::max)(1, nearest(area.width() * scale_));
            const int height = (std::max)(1, nearest(area.height() * scale_));
            for (int i = 0; i < width * height; ++i) cover(left + i % width, top + i / width, 1);
        }
    }

    void cover(const caption& words) {
        const float zoom = stbtt_ScaleForMappingEmToPixels(&font_, static_cast<float>(words.size * scale_));
        std::vector<std::pair<int, double>> glyphs;  // Each with its distance from the start.
        double length = 0;
        for (std::string_view rest = words.text; !rest.empty(); rest.remove_prefix(first_code_point(rest).size)) {
            const int glyph = stbtt_FindGlyphIndex(&font_, static_cast<int>(first_code_point(rest).value));
            int advance = 0;
            stbtt_GetGlyphHMetrics(&font_, glyph, &advance, nullptr);
            glyphs.emplace_back(glyph, length);
            length += advance * static_cast<double>(zoom);
        }
        // Upward text is set as if the picture were turned a quarter clockwise.
        const point at = scaled(words.upwards ? point{-words.at.y, words.at.x} : words.at);
        const double start = at.x - length * static_cast<int>(words.anchor) / 2;
        const int baseline = nearest(at.y + words.drop_to_baseline() * scale_);
        for (const auto& [glyph, offset] : glyphs) cover_glyph(glyph, zoom, start + offset, baseline, words.upwards);
    }

    void cover_glyph(int glyph, float zoom, double x, int baseline, bool upwards) {
        const auto shift = static_cast<float>(x - std::floor(x));
        int left = 0;
        int top = 0;
        int right = 0;
        int bottom = 0;
        stbtt_GetGlyphBitmapBoxSubpixel(&font_, glyph, zoom, zoom, shift, 0, &left, &top, &right, &bottom);
        const int width = right - left;
        const int height = bottom - top;
        std::vector<unsigned char> shades(static_cast<std::size_t>(width * height));
        stbtt_MakeGlyphBitmapSubpixel(&font_, shades.data(), width, height, width, zoom, zoom, shift, 0, glyph);
        for (int i = 0; i < width * height; ++i) {
            const int across = below(x) + left + i % width;
            const int down = baseline + top + i / width;
            cover(upwards ? down : across, upwards ? -across : down, shades[static_cast<std::size_t>(i)] / 255.0);
        }
    }

    double scale_;
    int width_;
    int height_;
    std::string font_file_ = font_bytes();
    stbtt_fontinfo font_{};  // Points into font_file_.
    std::vector<std::uint8_t> coverage_;
    std::vector<std::size_t> covered_;
    std::vector<std::uint8_t> pixels_;
};

inline std::string png_file(const drawing& picture, std::string_view /*title*/) { return raster(picture).png(); }

}  // namespace assay::inline ASSAY_ABI::detail::chart
