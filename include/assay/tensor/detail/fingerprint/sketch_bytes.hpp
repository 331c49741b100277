/// A sketch as bytes: words of 64 bits, the least significant byte first.
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/tensor/detail/fingerprint/sketch.hpp>

#include <bit>
#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

/// Calls `visit` on each word in its stored order, until the counts are known that say how many sums follow.
template <class Sketch, class Visit>
void for_each_figure(Sketch& sketch, Visit visit) {
    for (auto* word : {&sketch.nans, &sketch.infinities, &sketch.nonfinite_places, &sketch.exact_values}) visit(*word);
    for (auto& band : sketch.bands) {
        visit(band.count);
        visit(band.places);
        for (auto* number : {&band.max, &band.min, &band.least, &band.sum, &band.squares}) visit(*number);
    }
    visit(sketch.clipped.radius);
    visit(sketch.clipped.norm);
}

inline std::string bytes_of(const tensor_sketch& sketch) {
    std::string bytes;
    const auto put = [&](auto figure) {
        const auto word = std::bit_cast<std::uint64_t>(figure);
        for (unsigned shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(word >> shift & 255U);
    };
    for_each_figure(sketch, put);
    for (const band_sketch& band : sketch.bands) {
        for (const double sum : band.weighted) put(sum);
    }
    for (const double sum : sketch.clipped.weighted) put(sum);
    return bytes;
}

/// Nothing unless the bytes are the whole sketch of a tensor of `size` elements.
inline std::optional<tensor_sketch> sketch_from(std::string_view bytes, std::uint64_t size) {
    bool is_sound = true;
    const auto get = [&]<class Figure>(Figure& figure) {
        is_sound = is_sound && bytes.size() >= sizeof figure;
        if (!is_sound) return;
        figure = std::bit_cast<Figure>(little_endian(bytes.substr(0, sizeof figure)));
        bytes.remove_prefix(sizeof figure);
        if constexpr (std::same_as<Figure, double>) is_sound = is_finite(figure);
    };
    const auto take_count = [&](std::uint64_t count) {
        is_sound = is_sound && count <= size;
        size -= count;
    };
    tensor_sketch read;
    for_each_figure(read, get);
    take_count(read.nans);
    take_count(read.infinities);
    for (band_sketch& band : read.bands) {
        take_count(band.count);
        band.weighted.resize(band.count != 0 ? read.width() : 0);
        for (double& sum : band.weighted) get(sum);
        is_sound = is_sound && band.min <= band.max && band.squares >= 0;
    }
    read.clipped.weighted.resize(read.clipped.radius != 0 ? clipped_sketch::width : 0);
    for (double& sum : read.clipped.weighted) get(sum);
    return is_sound && bytes.empty() && size == 0 ? std::optional(std::move(read)) : std::nullopt;
}

}  // namespace assay::inline ASSAY_ABI::detail
