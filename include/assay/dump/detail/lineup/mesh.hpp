/// The ways in which the pieces of a tensor make up the whole.
#pragma once

#include <assay/dump/detail/lineup/piece_sources.hpp>
#include <assay/dump/layout.hpp>

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

enum class placement { replicas, split, zigzag, sum, mean };

struct mesh_axis {
    std::size_t size = 1;
    detail::placement placement = detail::placement::replicas;
    std::size_t axis = 0;  ///< Of the tensor, if it is split.
    extents parts{1};      ///< The ratio of the parts that were each split on their own, as Q, K and V are.

    [[nodiscard]] bool is_split() const noexcept {
        return placement == placement::split || placement == placement::zigzag;
    }
    [[nodiscard]] bool is_partial() const noexcept {
        return placement == placement::sum || placement == placement::mean;
    }
};

/// The pieces lie on it in row-major order. It is empty for one piece.
using mesh = std::vector<mesh_axis>;

inline bool has_partial_sums(const mesh& way) noexcept {
    return std::any_of(way.begin(), way.end(), [](const mesh_axis& each) { return each.is_partial(); });
}

inline std::string placement_text(const mesh_axis& level) {
    const std::string along = " along axis " + std::to_string(level.axis);
    if (level.placement == placement::replicas) return "replicas";
    if (level.is_partial()) return level.placement == placement::sum ? "partial sums" : "partial means";
    if (level.placement == placement::zigzag) return "split in a zigzag" + along;
    return level.parts.size() == 1 ? "split" + along
                                   : concat({"split", along, " in parts of ", extents_text(level.parts)});
}

/// Empty if the pieces do not divide that way.
inline std::vector<axis_slice> slices_for(std::span<const tensor> pieces, const mesh_axis& level) {
    const bool is_zigzag = level.placement == placement::zigzag;
    const extents parts = is_zigzag ? extents{1, 1} : level.parts;
    const std::int64_t units = std::accumulate(parts.begin(), parts.end(), std::int64_t{0});
    std::vector<axis_slice> slices;
    std::int64_t done = 0;
    for (const std::int64_t part : parts) {
        for (std::size_t turn = 0; turn < pieces.size(); ++turn) {
            const std::size_t piece = is_zigzag && done != 0 ? pieces.size() - 1 - turn : turn;
            const std::int64_t length = pieces[piece].shape()[level.axis];
            if (length % units != 0) return {};
            slices.push_back({piece, length / units * done, length / units * part});
        }
        done += part;
    }
    return slices;
}

/// Whether they are of one type and shape, but for the length of an axis that is split.
inline bool are_alike(std::span<const tensor> pieces, const mesh_axis& level) {
    const tensor& first = pieces[0];
    return std::all_of(pieces.begin(), pieces.end(), [&](const tensor& each) {
        extents shape = each.shape();
        if (level.is_split() && level.axis >= smaller(shape.size(), first.shape().size())) return false;
        if (level.is_split()) shape[level.axis] = first.shape()[level.axis];
        return shape == first.shape() && each.type() == first.type() && each.stored_type() == first.stored_type();
    });
}

inline std::optional<tensor> joined_along(std::span<const tensor> pieces, const mesh_axis& level) {
    if (!are_alike(pieces, level)) return std::nullopt;
    if (level.is_partial()) {
        if (is_complex(pieces[0].type())) return std::nullopt;
        return summed(pieces, level.placement == placement::mean ? 1 / static_cast<double>(pieces.size()) : 1);
    }
    const std::vector<axis_slice> slices = slices_for(pieces, level);
    return slices.empty() ? std::nullopt : std::optional(sliced(pieces, level.axis, slices));
}

/// Each replica of the whole tensor, or none if the pieces' shapes do not fit.
inline std::vector<tensor> joined_replicas(std::vector<tensor> pieces, const mesh& way) {
    std::size_t replicas = 1;  // Along the later axes of the mesh, which are done.
    for (const mesh_axis& level : mesh(way.rbegin(), way.rend())) {
        if (level.placement == placement::replicas) {
            replicas *= level.size;
            continue;
        }
        std::vector<tensor> joined;
        for (std::size_t made = 0; made < pieces.size() / level.size; ++made) {
            std::vector<tensor> group;
            for (std::size_t i = 0; i < level.size; ++i)
                group.push_back(pieces[(made / replicas * level.size + i) * replicas + made % replicas]);
            std::optional<tensor> whole = joined_along(group, level);
            if (!whole) return {};
            joined.push_back(std::move(*whole));
        }
        pieces = std::move(joined);
    }
    if (!are_alike(pieces, {})) pieces.clear();
    return pieces;
}

/// What `count` ranks may have done with a tensor of so many `axes`, the plainest first.
inline std::vector<mesh_axis> usual_placements(std::size_t count, std::size_t axes) {
    std::vector<mesh_axis> found{{count}};
    for (std::size_t axis = 0; axis < axes; ++axis) found.push_back({count, placement::split, axis});
    for (std::size_t axis = 0; axis < axes; ++axis) {
        found.push_back({count, placement::split, axis, {1, 1}});
        // With grouped queries, Q is some times as wide as K and V.
        constexpr std::int64_t largest_group = 16;
        for (std::int64_t group = 1; group <= largest_group; ++group)
            found.push_back({count, placement::split, axis, {group, 1, 1}});
        found.push_back({count, placement::zigzag, axis});
    }
    found.push_back({count, placement::sum});
    return found;
}

/// Meshes of one axis, and then of two. Only the last axis has sums.
inline std::vector<mesh> usual_meshes(std::size_t count, std::size_t axes) {
    if (count == 1) return std::vector<mesh>(1);
    std::vector<mesh> found;
    for (const mesh_axis& only : usual_placements(count, axes)) found.push_back({only});
    for (std::size_t outer = 2; outer < count; ++outer) {
        if (count % outer != 0) continue;
        for (const mesh_axis& inner : usual_placements(count / outer, axes)) {
            if (inner.placement != placement::replicas) found.push_back({{outer}, inner});
            for (std::size_t axis = 0; axis < axes; ++axis) found.push_back({{outer, placement::split, axis}, inner});
        }
    }
    return found;
}

/// Empty if the entry has none of that name.
inline std::string_view attribute_of(const dump_entry& entry, std::string_view name) noexcept {
    if (!entry.origin) return {};
    for (const tag& each : entry.origin->attributes) {
        if (each.name == name) return each.value;
    }
    return {};
}

inline std::optional<mesh_axis> parse_placement(std::string_view text, std::size_t size) {
    if (text == "replicate") return mesh_axis{size};
    if (text == "partial(sum)") return mesh_axis{size, placement::sum};
    if (text == "partial(avg)") return mesh_axis{size, placement::mean};
    if (!take(text, "shard(") || !text.ends_with(')')) return std::nullopt;
    const std::optional<std::size_t> axis = parse_integer<std::size_t>(text.substr(0, text.size() - 1));
    return axis ? std::optional(mesh_axis{size, placement::split, *axis}) : std::nullopt;
}

/// The mesh that a capture recorded, if the pieces fill it in their order and its placements are known ones.
inline std::optional<mesh> recorded_mesh(std::span<const dump_entry> pieces) {
    const std::string_view placements = attribute_of(pieces[0], "placements");
    const std::vector<std::string_view> kinds = split(placements, ',');
    const std::vector<std::string_view> sizes = split(attribute_of(pieces[0], "mesh_shape"), ',');
    if (kinds.size() != sizes.size()) return std::nullopt;
    mesh way;
    std::size_t count = 1;
    for (std::size_t i = 0; i < kinds.size(); ++i) {
        const std::optional<mesh_axis> level =
            parse_placement(kinds[i], parse_integer<std::size_t>(sizes[i]).value_or(0));
        if (!level || level->size == 0 || level->size > pieces.size() / count) return std::nullopt;
        count *= level->size;
        way.push_back(*level);
    }
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        std::vector<std::string> coordinate(way.size());
        for (std::size_t level = way.size(), rest = i; level-- > 0; rest /= way[level].size)
            coordinate[level] = std::to_string(rest % way[level].size);
        if (attribute_of(pieces[i], "placements") != placements ||
            attribute_of(pieces[i], "mesh_coordinate") != join(coordinate, ","))
            return std::nullopt;
    }
    return count == pieces.size() ? std::optional(way) : std::nullopt;
}

}  // namespace assay::inline ASSAY_ABI::detail
