/// Finds the way in which some pieces line up with a reference. A sample chooses the way, and proves nothing: the
/// tensor that it makes is then judged whole, like any other.
#pragma once

#include <assay/dump/detail/lineup/alignment.hpp>
#include <assay/dump/detail/lineup/mesh.hpp>
#include <assay/dump/detail/lineup/value_sample.hpp>

#include <optional>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

struct arrangement {
    detail::mesh mesh{};  ///< Its first axis is that of the steps, if there are several.
    detail::alignment alignment{};
    double distance = 0;  ///< Of the samples, as the mean over the replicas.

    static constexpr double furthest_fit = 0.2;  ///< More than the rounding of any type leaves.

    [[nodiscard]] bool fits() const noexcept { return distance <= furthest_fit; }

    /// Each replica, in the shape of reference_from(). There are none if the pieces are not those that it was made for.
    [[nodiscard]] std::vector<tensor> replicas_from(const std::vector<tensor>& pieces) const {
        std::vector<tensor> replicas = joined_replicas(pieces, mesh);
        if (replicas.empty() || replicas[0].size() != element_count(alignment.actual.view)) reject();
        for (tensor& each : replicas) each = alignment.actual.applied_to(each, alignment.shape);
        return replicas;
    }

    [[nodiscard]] tensor reference_from(const tensor& expected) const {
        if (expected.size() != element_count(alignment.expected.view)) reject();
        return alignment.expected.applied_to(expected, alignment.shape);
    }

private:
    [[noreturn]] static void reject() { throw error("the tensor changed its shape while it was being compared"); }
};

enum class shape_freedom { none, reshape, any };

struct search_scope {
    std::size_t steps = 1;  ///< The pieces go by step, then by rank.
    shape_freedom freedom = shape_freedom::none;
    bool allows_sums = true;
    std::optional<mesh> recorded{};  ///< Of the ranks. No other is then tried.
};

class arrangement_search {
public:
    arrangement_search(const std::vector<tensor>& pieces, const tensor& reference, search_scope scope)
        : pieces_(pieces), reference_(reference), scope_(std::move(scope)) {}

    /// The nearest of those that the shapes allow, however far that is.
    std::optional<arrangement> best() && {
        const std::vector<mesh> ways = meshes();
        for (const mesh& way : ways) try_mesh(way, false);
        if (best_ || scope_.freedom == shape_freedom::none) return std::move(best_);
        for (const mesh& way : ways) try_mesh(way, true);
        return std::move(best_);
    }

private:
    [[nodiscard]] std::vector<mesh> meshes() const {
        const std::size_t axes = pieces_[0].shape().size();
        std::vector<mesh> of_ranks = scope_.recorded ? std::vector<mesh>(1, *scope_.recorded)
                                                     : usual_meshes(pieces_.size() / scope_.steps, axes);
        if (!scope_.recorded && !may_be_sums()) std::erase_if(of_ranks, has_partial_sums);
        if (scope_.steps == 1) return of_ranks;
        std::vector<mesh> found;
        for (const mesh& way : of_ranks) {
            for (std::size_t axis = 0; axis < axes; ++axis) {
                mesh& made = found.emplace_back(way);
                made.insert(made.begin(), {scope_.steps, placement::split, axis});
            }
        }
        return found;
    }

    /// Equal pieces are replicas, even if they add up: each was then divided by the number of ranks.
    [[nodiscard]] bool may_be_sums() const {
        constexpr double plainly_apart = 0.05;
        return scope_.allows_sums && pieces_.size() > scope_.steps && !is_exact(pieces_[0].type()) &&
               pieces_[0].shape() == pieces_[1].shape() &&
               sample_distance(sample_of(pieces_[0]), sample_of(pieces_[1])) > plainly_apart;
    }

    void try_mesh(const mesh& way, bool with_other_shape) {
        constexpr double beyond_doubt = 1e-6;
        if (best_ && best_->distance < beyond_doubt) return;
        const std::vector<tensor> replicas = joined_replicas(pieces_, way);
        if (replicas.empty() || (replicas[0].shape() != reference_.shape()) != with_other_shape) return;
        for (alignment& aligned : alignments_of(replicas[0].shape(), reference_.shape())) {
            if (is_allowed(aligned, way, replicas[0].shape())) offer({way, std::move(aligned)}, replicas);
        }
    }

    [[nodiscard]] bool is_allowed(const alignment& aligned, const mesh& way, const extents& joined) const {
        if (scope_.freedom != shape_freedom::any)
            return aligned.actual.order.empty() && !aligned.actual.cuts() && !aligned.expected.cuts();
        return std::none_of(way.begin(), way.end(),
                            [&](const mesh_axis& level) { return may_lose_a_piece(aligned.actual, level, joined); });
    }

    /// Replicas put side by side and cut back to the first would fit any reference, whatever the others hold.
    [[nodiscard]] bool may_lose_a_piece(const shape_change& cut, const mesh_axis& level, const extents& joined) const {
        if (!cut.cuts() || !level.is_split()) return false;
        const bool has_all_axes = cut.view.size() >= joined.size();
        const auto units_before =
            std::count(joined.begin(), joined.begin() + static_cast<std::ptrdiff_t>(level.axis), 1);
        if (!has_all_axes && joined[level.axis] == 1) return false;
        const std::size_t axis = has_all_axes ? level.axis + cut.view.size() - joined.size()
                                              : level.axis - static_cast<std::size_t>(units_before);
        const std::int64_t lost = cut.view[axis] - cut.kept[axis];
        return lost != 0 && std::any_of(pieces_.begin(), pieces_.end(),
                                        [&](const tensor& each) { return each.shape()[level.axis] <= lost; });
    }

    void offer(arrangement next, const std::vector<tensor>& replicas) {
        if (wanted_.empty() || next.alignment.expected.cuts() || wanted_is_cut_)
            wanted_ = sample_of(next.reference_from(reference_));
        wanted_is_cut_ = next.alignment.expected.cuts();
        for (const tensor& each : replicas) {
            const value_sample given = sample_of(next.alignment.actual.applied_to(each, next.alignment.shape));
            next.distance += sample_distance(given, wanted_) / static_cast<double>(replicas.size());
        }
        // An output that was never written is no match for the reference's padding.
        if (wanted_is_cut_ && std::all_of(wanted_.begin(), wanted_.end(), [](double each) { return each == 0; }))
            next.distance = 2;
        constexpr double clearly_nearer = 0.8;
        if (!best_ || next.distance < clearly_nearer * best_->distance) best_ = std::move(next);
    }

    const std::vector<tensor>& pieces_;
    const tensor& reference_;
    search_scope scope_;
    value_sample wanted_;
    bool wanted_is_cut_ = false;
    std::optional<arrangement> best_;
};

}  // namespace assay::inline ASSAY_ABI::detail
