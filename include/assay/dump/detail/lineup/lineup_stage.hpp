/// The stage between pairing and measuring. It points each pair at entries that read as joined and aligned tensors.
#pragma once

#include <assay/core/detail/parallel.hpp>
#include <assay/dump/detail/lineup/sum_trace.hpp>
#include <assay/dump/detail/lineup/tensor_fit.hpp>
#include <assay/dump/detail/run/plan.hpp>

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// For one rank and step. It and the listings must outlive the pairs.
class lineup_stage {
public:
    lineup_stage(const std::vector<dump_listing>& listings, std::vector<run_pieces> pieces, const dump_options& options)
        : listings_(listings), pieces_(std::move(pieces)), options_(options), namesakes_(listings.size()) {
        if (!options.align || options.pair_by_value || options.pairing) return;
        for (std::size_t run = 0; run < listings.size(); ++run) {
            for (const dump_entry& entry : listings[run].entries) namesakes_[run][entry.name].push_back(&entry);
        }
    }

    void apply(std::vector<entry_pair>& pairs, thread_pool& threads) {
        lined_.resize(pairs.size());
        constexpr std::size_t batch = 16;
        const auto line_up_batch = [&](std::size_t index) {
            for (std::size_t i = index * batch; i < smaller(pairs.size(), (index + 1) * batch); ++i)
                line_up(pairs[i], lined_[i], true);
            return index;
        };
        parallel_in_order((pairs.size() + batch - 1) / batch, threads, line_up_batch, [](std::size_t, std::size_t) {});
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            if (lined_[i] && lined_[i]->fit && lined_[i]->fit->is_guessed_sum()) require_reduction(pairs, i);
        }
        require_same_ends(pairs);
        std::vector<const dump_entry*> later_steps;
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            if (!lined_[i]) continue;
            later_steps.insert(later_steps.end(), lined_[i]->later_steps.begin(), lined_[i]->later_steps.end());
            lined_[i]->install_in(pairs[i]);
        }
        std::sort(later_steps.begin(), later_steps.end());
        std::erase_if(pairs, [&](const entry_pair& pair) {
            return !pair.is_whole() && std::binary_search(later_steps.begin(), later_steps.end(), pair.actual);
        });
    }

private:
    using entry_list = std::vector<const dump_entry*>;

    struct lined_pair {
        shared_fit fit;
        lineup_note note;
        std::optional<dump_entry> actual;
        std::optional<dump_entry> expected;
        std::deque<dump_entry> own_others;
        entry_list others;
        entry_list later_steps;  ///< Of ACTUAL. They are part of this pair now.

        void install_in(entry_pair& pair) const {
            if (actual) pair.actual = &*actual;
            if (expected) pair.expected = &*expected;
            if (!others.empty()) pair.others = others;
            pair.lineup = &note;
        }
    };

    [[nodiscard]] piece_set pieces_of(std::size_t run, const dump_entry& entry) const {
        const auto place = static_cast<std::size_t>(&entry - listings_[run].entries.data());
        const run_pieces& known = pieces_[run];
        return known.rank_count > 1 && place < known.of_entry.size() ? known.of_entry[place] : piece_set{{entry}};
    }

    /// The entries that come again in place of `first`, if its run has a multiple of the reference's count of them.
    [[nodiscard]] entry_list later_steps_of(std::size_t run, const dump_entry& first,
                                            const dump_entry& expected) const {
        if (namesakes_[run].empty()) return {};
        const entry_list& own = namesakes_[run].at(first.name);
        const std::size_t period = namesakes_[expected_run].at(expected.name).size();
        const auto place = static_cast<std::size_t>(std::lower_bound(own.begin(), own.end(), &first) - own.begin());
        entry_list later;
        if (own.size() % period != 0 || place >= period) return later;
        for (std::size_t i = place + period; i < own.size(); i += period) later.push_back(own[i]);
        return later;
    }

    /// Takes the `later` steps only if the first is not the whole already, and they fit. Otherwise it clears them.
    [[nodiscard]] shared_fit fit_of(std::size_t run, const dump_entry& entry, entry_list& later,
                                    const dump_entry& expected, bool allows_sums) const {
        piece_set pieces = pieces_of(run, entry);
        shared_fit alone = std::make_shared<tensor_fit>(pieces, expected, options_, allows_sums);
        if (alone->is_plain() || (alone->way() && !alone->cuts_reference())) later.clear();
        for (const dump_entry* step : later) {
            const piece_set more = pieces_of(run, *step);
            if (more.ranks != pieces.ranks || !has_values(*step)) return later.clear(), alone;
            pieces.entries.insert(pieces.entries.end(), more.entries.begin(), more.entries.end());
        }
        return later.empty() ? alone : std::make_shared<tensor_fit>(std::move(pieces), expected, options_, allows_sums);
    }

    /// Leaves `made` null if the pair can be compared as it is.
    void line_up(const entry_pair& pair, std::unique_ptr<lined_pair>& made, bool allows_sums) const {
        if (!pair.is_whole()) return;
        made = std::make_unique<lined_pair>();
        const bool has_pieces = pieces_of(actual_run, *pair.actual).entries.size() > 1;
        try {
            if (!has_values(*pair.actual) || !has_values(*pair.expected)) {
                if (!has_pieces) return made.reset();
                made->note = {.verdict = verdict::skip, .objection = {"", "not compared: statistics cannot be joined"}};
                return;
            }
            made->later_steps = later_steps_of(actual_run, *pair.actual, *pair.expected);
            made->fit = fit_of(actual_run, *pair.actual, made->later_steps, *pair.expected, allows_sums);
            describe(pair, *made);
            line_up_others(pair, *made);
            if (made->fit->is_plain() && made->note.how.empty() && made->own_others.empty()) made.reset();
        } catch (const unsupported_array& cause) {
            if (!has_pieces) return made.reset();
            made->note = {.verdict = verdict::skip, .objection = {"", concat({"not compared: ", cause.what()})}};
        } catch (const error& cause) {
            made->note = {.verdict = verdict::error, .objection = {"", cause.what()}};
        }
    }

    void describe(const entry_pair& pair, lined_pair& made) const {
        const shared_fit& fit = made.fit;
        const std::size_t ranks = fit->pieces().ranks.size();
        made.note = fit->note();
        if (ranks != 0 && ranks < pieces_[actual_run].rank_count) made.note.doubts.push_back(doubt::on_some_ranks);
        if (!fit->way()) {
            // Attention weights grow from step to step, and so do not go side by side.
            if (fit->pieces().steps() == 1 || !pair.actual->optional) return;
            made.note.verdict = verdict::skip;
            made.note.objection = {"", "not compared: its steps do not make up the whole"};
            return;
        }
        const std::optional<std::int64_t> absent = pieces_[actual_run].absent_rank;
        if (absent && fit->has_replicas() && !options_.allow_missing && !made.note.verdict)
            made.note.object("replicas", concat({"ACTUAL has no rank ", std::to_string(*absent),
                                                 ", whose replica may differ; --allow-missing allows that"}));
        made.actual = lined_up_entry(fit);
        if (fit->cuts_reference())
            made.expected = entry_read_by(*pair.expected, [fit] { return fit->open_reference(); });
        if (ranks > 1) made.note.blame = [fit](double noise) { return fit->blame(noise); };
    }

    /// A control may have the form of ACTUAL or that of EXPECTED.
    void line_up_others(const entry_pair& pair, lined_pair& made) const {
        made.others.assign(pair.others.begin(), pair.others.end());
        for (std::size_t i = 0; i < made.others.size(); ++i) {
            const dump_entry* const other = made.others[i];
            if (other == nullptr || !has_values(*other)) continue;
            entry_list later = later_steps_of(first_other_run + i, *other, *pair.expected);
            try {
                const shared_fit fit =
                    fit_of(first_other_run + i, *other, later, made.expected ? *made.expected : *pair.expected, true);
                if (fit->way()) made.others[i] = &made.own_others.emplace_back(lined_up_entry(fit));
            } catch (const unsupported_array&) {
                made.others[i] = nullptr;
            }
        }
    }

    void require_same_ends(const std::vector<entry_pair>& pairs) {
        kept_ends known;
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            if (!lined_[i] || !lined_[i]->fit || lined_[i]->note.verdict) continue;
            std::string conflict = known.add(pairs[i].expected->name, lined_[i]->fit->ends());
            if (!conflict.empty()) lined_[i]->note.object("shape", std::move(conflict));
        }
    }

    const sum_trace& trace_at(const std::vector<entry_pair>& pairs, std::size_t place) {
        if (const auto known = traces_.find(place); known != traces_.end()) return known->second;
        const tensor reference = lined_[place]->fit->open_reference();
        return traces_.try_emplace(place, reference, pairs[place].expected->computed_as.value_or(reference.type()))
            .first->second;
    }

    enum class direction { earlier, later };

    /// The nearest pairs that have the shape and the ranks of the sum at `place`: partial sums too, or else the others.
    [[nodiscard]] std::vector<std::size_t> neighbours_of(std::size_t place, direction way, bool are_sums) const {
        const std::size_t most = are_sums ? 4 : 32;
        const tensor_fit& sum = *lined_[place]->fit;
        const std::size_t reach = way == direction::later ? lined_.size() - 1 - place : place;
        std::vector<std::size_t> found;
        for (std::size_t away = 1; away <= reach && found.size() < most; ++away) {
            const std::size_t other = way == direction::later ? place + away : place - away;
            const tensor_fit* fit = lined_[other] ? lined_[other]->fit.get() : nullptr;
            if (fit != nullptr && fit->way() && has_partial_sums(fit->way()->mesh) == are_sums &&
                fit->pieces().ranks == sum.pieces().ranks && fit->way()->alignment.shape == sum.way()->alignment.shape)
                found.push_back(other);
        }
        return found;
    }

    /// Decided by the next tensor that holds the sum. A bias may have been added, an earlier tensor as a residual, and
    /// another partial sum that shares the all-reduce.
    bool is_reduced_later(const std::vector<entry_pair>& pairs, std::size_t place) {
        const sum_trace& sum = trace_at(pairs, place);
        std::vector<const sum_trace*> residuals(1);
        for (const std::size_t each : neighbours_of(place, direction::earlier, false))
            residuals.push_back(&trace_at(pairs, each));
        std::vector<const sum_trace*> other_sums(1);
        for (const direction way : {direction::earlier, direction::later}) {
            for (const std::size_t each : neighbours_of(place, way, true)) other_sums.push_back(&trace_at(pairs, each));
        }
        for (const std::size_t later : neighbours_of(place, direction::later, false)) {
            const sum_trace& made = trace_at(pairs, later);
            const auto explains = [&](const sum_trace* other_sum) {
                return std::any_of(residuals.begin(), residuals.end(), [&](const sum_trace* residual) {
                    return made.adds_to(sum, {other_sum, residual});
                });
            };
            if (made.equals(sum) || std::any_of(other_sums.begin(), other_sums.end(), explains))
                return lined_[later]->fit->is_reduced(lined_[place]->fit->way()->distance);
        }
        return false;
    }

    /// Partial sums look just like a missing all-reduce. Unless one follows, they are judged as the replicas that they
    /// should have been.
    void require_reduction(const std::vector<entry_pair>& pairs, std::size_t place) try {
        if (attribute_of(*pairs[place].actual, "role") == "local_gradient")
            lined_[place]->note.doubts.push_back(doubt::unseen_all_reduce);
        else if (lined_[place]->fit->has_whole_term() || !is_reduced_later(pairs, place))
            line_up(pairs[place], lined_[place], false);
    } catch (const error& cause) {
        lined_[place]->note = {.verdict = verdict::error, .objection = {"", cause.what()}};
    }

    const std::vector<dump_listing>& listings_;
    std::vector<run_pieces> pieces_;
    const dump_options& options_;
    std::vector<std::map<std::string_view, entry_list>> namesakes_;  // By run. Empty unless steps may line up.
    std::vector<std::unique_ptr<lined_pair>> lined_;
    std::map<std::size_t, sum_trace> traces_;
};

}  // namespace assay::inline ASSAY_ABI::detail
