/// Lines up the pieces of one tensor with its reference, and says how.
#pragma once

#include <assay/dump/detail/lineup/kept_ends.hpp>
#include <assay/dump/detail/lineup/rank_order.hpp>
#include <assay/dump/detail/lineup/rank_pieces.hpp>
#include <assay/dump/detail/run/pair_reading.hpp>
#include <assay/dump/detail/run/policy_access.hpp>
#include <assay/tensor/detail/measure/masks.hpp>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline std::vector<tensor> open_pieces(const piece_set& pieces, const extents& whole, const dump_options& options) {
    std::vector<tensor> opened;
    opened.reserve(pieces.entries.size());
    for (const dump_entry& entry : pieces.entries) {
        const tensor piece = read_entry(entry, options);
        opened.push_back(entry.shapeless && piece.size() == element_count(whole) ? reshaped(piece, whole) : piece);
    }
    return opened;
}

/// Whether all that is cut from `padded` is zero, or all one mask. Among integers, zero is a value like any other.
inline bool cuts_only_padding(const tensor& padded, const arrangement& way) {
    const shape_change& cut = way.alignment.expected;
    const bool cuts_first =
        std::any_of(cut.start.begin(), cut.start.end(), [](std::int64_t start) { return start != 0; });
    double filler = 0;
    padded.read(cuts_first ? 0 : padded.size() - 1, {&filler, 1});
    if (is_exact(padded.type()) || is_complex(padded.type())) return false;
    if (is_nan(filler) || (filler != 0 && !may_be_mask(filler))) return false;
    const auto fillers_in = [&](const tensor& source) {
        std::uint64_t count = 0;
        for_each_block_of({&source, 1}, [&](std::uint64_t, const auto& blocks) {
            for (const double each : blocks[0]) count += !is_nan(each) && each == filler ? 1U : 0U;
        });
        return count;
    };
    return fillers_in(padded) - fillers_in(way.reference_from(padded)) == cut.elements_cut();
}

/// It holds no file open.
class tensor_fit {
public:
    tensor_fit(piece_set pieces, dump_entry expected, const dump_options& options, bool allows_sums = true)
        : pieces_(std::move(pieces)), expected_(std::move(expected)), options_(options) {
        const tensor reference = read_entry(expected_, options);
        const std::vector<tensor> opened = open_pieces(pieces_, whole_shape_ = reference.shape(), options);
        for (const tensor& each : opened) shapes_.push_back(each.shape());
        const bool takes_shape = expected_.shapeless || expected_.typeless || pieces_.entries[0].typeless;
        is_plain_ = opened.size() == 1 && (shapes_[0] == whole_shape_ || takes_shape);
        if (is_plain_) return;
        search_scope scope{pieces_.steps(), options.align ? shape_freedom::any : shape_freedom::none, allows_sums};
        if (options.pair_by_value && !options.align) scope.freedom = shape_freedom::reshape;
        if (pieces_.per_step() > 1)
            scope.recorded = recorded_mesh(std::span(pieces_.entries).first(pieces_.per_step()));
        is_recorded_ = scope.recorded.has_value();
        way_ = arrangement_search(opened, reference, std::move(scope)).best();
        if (!way_) return;
        if (!is_recorded_ && pieces_.steps() == 1 && opened.size() > 1) try_other_order(opened, reference);
        kept_ends_ = evident_kept_ends(opened, reference, *way_);
        loses_reference_ = cuts_reference() && !cuts_only_padding(reference, *way_);
        compare_replicas(way_->replicas_from(opened), way_->reference_from(reference));
    }

    /// There is one piece, which can be compared as it is.
    [[nodiscard]] bool is_plain() const noexcept { return is_plain_; }
    [[nodiscard]] const std::optional<arrangement>& way() const noexcept { return way_; }
    [[nodiscard]] const piece_set& pieces() const noexcept { return pieces_; }
    [[nodiscard]] const extents& whole_shape() const noexcept { return whole_shape_; }
    [[nodiscard]] bool cuts_reference() const noexcept { return way_ && way_->alignment.expected.cuts(); }
    [[nodiscard]] bool is_guessed_sum() const noexcept { return way_ && !is_recorded_ && has_partial_sums(way_->mesh); }
    [[nodiscard]] bool has_replicas() const noexcept { return replica_count_ > 1; }
    [[nodiscard]] const std::vector<kept_end>& ends() const noexcept { return kept_ends_; }

    /// Whether one term is as near to the reference as the sum is. A missing broadcast leaves just that.
    [[nodiscard]] bool has_whole_term() const {
        arrangement apart = *way_;
        apart.mesh.back().placement = placement::replicas;
        const value_sample wanted = sample_of(open_reference());
        const std::vector<tensor> terms = apart.replicas_from(open_pieces(pieces_, whole_shape_, options_));
        return std::any_of(terms.begin(), terms.end(), [&](const tensor& each) {
            return sample_distance(sample_of(each), wanted) <= 1.25 * way_->distance + 1e-6;
        });
    }

    /// Whether it shows that the ranks have exchanged what they held apart, given the `distance` of healthy values.
    [[nodiscard]] bool is_reduced(double distance) const noexcept {
        if (replica_count_ > 1) return disagreement_.empty() || has_one_right_replica_;
        return way_ && way_->distance <= 8 * distance + 1e-5;
    }

    [[nodiscard]] tensor open_reference() const { return way_->reference_from(read_entry(expected_, options_)); }

    [[nodiscard]] tensor open_actual() const {
        const std::vector<tensor> replicas = way_->replicas_from(open_pieces(pieces_, whole_shape_, options_));
        return replicas_differ_ ? worst_of(replicas, open_reference()) : replicas[0];
    }

    [[nodiscard]] lineup_finding blame(double noise) const {
        const std::vector<tensor> opened = open_pieces(pieces_, whole_shape_, options_);
        const tensor reference = open_reference();
        lineup_finding found = blame_ranks(opened, pieces_.ranks, *way_, reference, noise);
        if (other_order_) found.diagnosis = rank_order_fault(opened, pieces_.ranks, *other_order_, reference, noise);
        // Where the errors lie then says more of the way than of the run.
        const bool is_interleaved = std::any_of(way_->mesh.begin(), way_->mesh.end(), [](const mesh_axis& level) {
            return level.placement == placement::zigzag || level.parts.size() > 1;
        });
        if (is_doubtful_split() && is_interleaved && !found.diagnosis &&
            found.faulty_ranks.size() == pieces_.ranks.size())
            found.diagnosis = diagnosis{"unknown", "no way of joining the pieces fits"};
        return found;
    }

    [[nodiscard]] lineup_note note() const {
        lineup_note made{how()};
        if (!way_) {
            if (shapes_.size() > 1) made.object("shape", "the pieces do not make up the whole");
            return made;
        }
        for (const shape_change* cut : {&way_->alignment.actual, &way_->alignment.expected}) {
            if (!cut->cuts()) continue;
            made.left_out = static_cast<double>(cut->elements_cut()) / static_cast<double>(element_count(cut->view));
            made.doubts.push_back(doubt::compared_in_part);
        }
        note_empty_pieces(made);
        if (loses_reference_ && !options_.allow_missing)
            made.object("shape",
                        "ACTUAL lacks values of EXPECTED that may not be padding; --allow-missing allows that");
        if (loses_reference_ && keeps_only_first())
            made.object("shape",
                        "ACTUAL has only the first index of an axis, where only the last may stand alone; if that is "
                        "meant, save just that part of the reference");
        if (!disagreement_.empty()) made.object("replicas", "the replicas disagree: " + disagreement_);
        return made;
    }

private:
    /// Swapped pieces partly fit some other way, which would then be told as the one that was found.
    void try_other_order(const std::vector<tensor>& opened, const tensor& reference) {
        constexpr double as_noise_leaves = 0.01;
        if (way_->distance > as_noise_leaves) other_order_ = other_rank_order(opened, reference);
        if (!other_order_) return;
        const mesh plain{{opened.size(), placement::split, other_order_->axis}};
        std::vector<tensor> reordered;
        reordered.reserve(opened.size());
        for (const std::size_t holder : other_order_->holders) reordered.push_back(opened[holder]);
        const std::optional<arrangement> mended = arrangement_search(reordered, reference, {.recorded = plain}).best();
        if (!mended || mended->distance > way_->distance / 2) return other_order_.reset();
        way_ = arrangement_search(opened, reference, {.recorded = plain}).best();
    }

    [[nodiscard]] std::span<const mesh_axis> mesh_of_ranks() const {
        return std::span(way_->mesh).subspan(pieces_.steps() > 1 ? 1 : 0);
    }

    [[nodiscard]] bool is_doubtful_split() const {
        const std::span<const mesh_axis> levels = mesh_of_ranks();
        return !way_->fits() && !is_recorded_ && !other_order_ &&
               std::any_of(levels.begin(), levels.end(), [](const mesh_axis& each) { return each.is_split(); });
    }

    /// An engine may compute only the last token. Only the first is what a wrong index gives.
    [[nodiscard]] bool keeps_only_first() const {
        return std::any_of(kept_ends_.begin(), kept_ends_.end(),
                           [](const kept_end& each) { return each.lengths.first == 1 && each.keeps_start; });
    }

    /// Chunks of one length leave a rank empty only if the axis is short. Any other empty piece may have been lost.
    void note_empty_pieces(lineup_note& made) const {
        if (is_recorded_ || element_count(whole_shape_) == 0) return;
        for (const mesh_axis& level : mesh_of_ranks()) {
            if (!level.is_split()) continue;
            const auto empty = std::find_if(shapes_.begin(), shapes_.end(),
                                            [&](const extents& each) { return each[level.axis] == 0; });
            if (empty == shapes_.end()) continue;
            made.doubts.push_back(doubt::empty_piece);
            const auto count = static_cast<std::int64_t>(level.size);
            std::int64_t length = 0;
            for (const extents& each : shapes_) length += each[level.axis];
            length /= std::ssize(shapes_) / count;
            if (options_.allow_missing || (length + count - 1) / count * (count - 1) >= length) return;
            const std::int64_t rank =
                pieces_.ranks[static_cast<std::size_t>(empty - shapes_.begin()) % pieces_.ranks.size()];
            return made.object(
                "shape", concat({"the piece of rank ", std::to_string(rank),
                                 " is empty, though there is enough for every rank; --allow-missing allows that"}));
        }
    }

    void compare_replicas(const std::vector<tensor>& replicas, const tensor& reference) {
        replica_count_ = replicas.size();
        const dtype type = pieces_.entries[0].computed_as.value_or(replicas[0].type());
        const erased_rule& rule = policy_access::rule(options_.rule);
        for (const tensor& other : std::span(replicas).subspan(1)) {
            const measured_values measured =
                measure_values(other, replicas[0], {}, {expected_.name, type, type, options_.precision}, rule, {}, {});
            if (measured.statistics.max_abs_err == 0 && measured.statistics.nonfinite.mismatched == 0) continue;
            replicas_differ_ = true;
            const judgement made = pair_judge(rule, false).judge(measured).judgement;
            if (!made.passed && disagreement_.empty()) disagreement_ = made.reason;
        }
        if (disagreement_.empty()) return;
        const value_sample wanted = sample_of(reference);
        has_one_right_replica_ = std::any_of(replicas.begin(), replicas.end(), [&](const tensor& each) {
            return sample_distance(sample_of(each), wanted) < way_->distance / 4;
        });
    }

    [[nodiscard]] std::string how() const {
        const std::string ranks = numbers_text("rank", {pieces_.ranks.begin(), pieces_.ranks.end()});
        std::vector<std::string> said;
        if (pieces_.ranks.size() == 1) said.push_back("only on " + ranks);
        if (!way_ && shapes_.size() > 1) said.push_back(unjoined_text(ranks));
        if (!way_) return join(said, "; ");
        const std::span<const mesh_axis> of_ranks = mesh_of_ranks();
        std::vector<std::string> levels;
        for (const mesh_axis& level : of_ranks)
            levels.push_back((of_ranks.size() > 1 ? count_text(level.size) + " " : "") + placement_text(level));
        if (!levels.empty())
            said.push_back(concat({ranks, is_doubtful_split() ? ": no way fits, and the nearest is " : ": ",
                                   join(levels, ", each of "), is_recorded_ ? ", as recorded" : ""}));
        if (pieces_.steps() > 1)
            said.push_back(
                concat({count_text(pieces_.steps()), " steps along axis ", std::to_string(way_->mesh[0].axis)}));
        if (!way_->alignment.how.empty()) said.push_back(way_->alignment.how);
        return join(said, "; ");
    }

    [[nodiscard]] std::string unjoined_text(const std::string& ranks) const {
        constexpr std::size_t few = 4;
        std::vector<std::string> shapes;
        for (std::size_t i = 0; i < smaller(few, shapes_.size()); ++i) shapes.push_back(extents_text(shapes_[i]));
        return concat({pieces_.per_step() > 1 ? ranks : "the steps", " hold ", join(shapes, ", "),
                       shapes_.size() > few ? ", ..." : "", options_.align ? "" : "; --align allows padding"});
    }

    piece_set pieces_;
    dump_entry expected_;
    const dump_options& options_;
    extents whole_shape_;
    std::vector<extents> shapes_;
    std::optional<arrangement> way_;
    std::optional<rank_order> other_order_;
    std::vector<kept_end> kept_ends_;
    std::size_t replica_count_ = 0;
    std::string disagreement_;
    bool is_plain_ = false;
    bool is_recorded_ = false;
    bool loses_reference_ = false;
    bool replicas_differ_ = false;
    bool has_one_right_replica_ = false;
};

using shared_fit = std::shared_ptr<const tensor_fit>;

/// An entry like `model`, whose values `read` gives.
inline dump_entry entry_read_by(dump_entry model, std::function<tensor()> read) {
    model.read = std::move(read);
    model.shapeless = model.typeless = false;
    return model;
}

inline dump_entry lined_up_entry(const shared_fit& fit) {
    const dump_entry& first = fit->pieces().entries[0];
    return fit->way() ? entry_read_by(first, [fit] { return fit->open_actual(); }) : first;
}

}  // namespace assay::inline ASSAY_ABI::detail
