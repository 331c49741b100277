/// Lines up the pieces of one tensor with its reference, and says how.
#pragma once

#include <assay/dump/detail/lineup/rank_blame.hpp>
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

/// Whether all that is cut from `padded` is zero, or all one mask.
inline bool cuts_only_padding(const tensor& padded, const arrangement& way) {
    const shape_change& cut = way.alignment.expected;
    const bool cuts_first =
        std::any_of(cut.start.begin(), cut.start.end(), [](std::int64_t start) { return start != 0; });
    double filler = 0;
    padded.read(cuts_first ? 0 : padded.size() - 1, {&filler, 1});
    if (is_complex(padded.type()) || is_nan(filler) || (filler != 0 && !may_be_mask(filler))) return false;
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
        return blame_ranks(open_pieces(pieces_, whole_shape_, options_), pieces_.ranks, *way_, open_reference(), noise);
    }

    [[nodiscard]] lineup_note note() const {
        lineup_note made{how()};
        const auto object = [&](std::string cause, std::string evidence) {
            made.verdict = verdict::fail;
            made.objection = {std::move(cause), std::move(evidence)};
        };
        if (!way_) {
            if (shapes_.size() > 1) object("shape", "the pieces do not make up the whole");
            return made;
        }
        for (const shape_change* cut : {&way_->alignment.actual, &way_->alignment.expected}) {
            if (!cut->cuts()) continue;
            made.left_out = static_cast<double>(cut->elements_cut()) / static_cast<double>(element_count(cut->view));
            made.doubts.push_back(doubt::compared_in_part);
        }
        if (loses_reference_ && !options_.allow_missing)
            object("shape", "ACTUAL lacks values of EXPECTED that are not padding; --allow-missing allows that");
        if (!disagreement_.empty()) object("replicas", "the replicas disagree: " + disagreement_);
        return made;
    }

private:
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
        const std::span<const mesh_axis> of_ranks = std::span(way_->mesh).subspan(pieces_.steps() > 1 ? 1 : 0);
        std::vector<std::string> levels;
        for (const mesh_axis& level : of_ranks)
            levels.push_back((of_ranks.size() > 1 ? count_text(level.size) + " " : "") + placement_text(level));
        if (!levels.empty())
            said.push_back(concat({ranks, ": ", join(levels, ", each of "), is_recorded_ ? ", as recorded" : ""}));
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
