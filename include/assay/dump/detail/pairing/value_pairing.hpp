/// Pairs the tensors of one rank and step by their values. It guesses pairs, has them compared on trial, and then
/// decides which of those that failed, and which of the tensors left over, show that the runs differ.
#pragma once

#include <assay/core/detail/parallel.hpp>
#include <assay/dump/detail/pairing/model_outputs.hpp>
#include <assay/dump/detail/pairing/name_pairing.hpp>
#include <assay/dump/detail/pairing/value_matching.hpp>
#include <assay/dump/detail/run/pair_reading.hpp>
#include <assay/tensor/detail/judge/controls.hpp>

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// It and the listings must outlive the pairs.
class value_pairing {
public:
    value_pairing(const dump_listing& actual, const dump_listing& expected, const dump_options& options,
                  thread_pool& threads)
        : options_(options), actual_(actual, options, threads), expected_(expected, options, threads) {
        for (const value_match& match : value_matcher(actual_.sketches, expected_.sketches).matches())
            guesses_.push_back({match});
        pin_renamed();
        const bool by_actual = expected.order_is_guess && !actual.order_is_guess;
        std::sort(guesses_.begin(), guesses_.end(), [&](const guess& a, const guess& b) {
            return by_actual ? std::pair(a.actual, a.expected) < std::pair(b.actual, b.expected)
                             : std::pair(a.expected, a.actual) < std::pair(b.expected, b.actual);
        });
        std::erase_if(guesses_, [&](const guess& each) {
            const bool is_left_out = !is_selected(expected_.entries[each.expected].name);
            if (!is_left_out) return false;
            actual_.is_accounted_for[each.actual] = true;
            partners_[each.expected] = each.actual;
            return true;
        });
    }

    /// In run order.
    [[nodiscard]] std::vector<entry_pair> guessed_pairs() const {
        std::vector<entry_pair> pairs;
        pairs.reserve(guesses_.size());
        for (const guess& each : guesses_)
            pairs.push_back({&actual_.entries[each.actual], &expected_.entries[each.expected]});
        return pairs;
    }

    /// Takes the result of each guessed pair.
    void add_trial(const pair_result& result) {
        guess& tried = guesses_[result.order];
        tried.verdict = result.judged.verdict;
        if (const measured_values* values = result.values()) {
            tried.error = beside_mask(values->statistics).rel_l2;
            tried.least_noise = least_noise(values->context.precision());
        }
        const std::string_view cause =
            result.explained.diagnosis ? std::string_view(result.explained.diagnosis->cause) : "";
        // A further op changes much, and everywhere. A small or local error is a fault, even if it fades later.
        constexpr double as_an_op_changes = 0.1;
        const bool is_optional = result.pair.actual->optional || result.pair.expected->optional;
        const bool has_no_pattern = cause == "unknown" || cause == "upstream";
        tried.may_be_fused = cause == "channel" || cause == "pointwise" ||
                             (is_optional && (has_no_pattern || cause == "scale") && tried.error >= as_an_op_changes);
    }

    /// The `tried` pairs that stand, among rows for the tensors without a partner.
    std::vector<entry_pair> settle(const std::vector<entry_pair>& tried) {
        drop_false_pairs();
        placed_rows rows;
        const bool by_actual = !expected_.is_ordered && actual_.is_ordered;
        const guess* agreed = nullptr;
        bool has_failed = false;
        for (std::size_t i = 0; i < guesses_.size(); ++i) {
            const guess& each = guesses_[i];
            if (!each.stands) continue;
            entry_pair& pair = rows.emplace_back(by_actual ? each.actual : each.expected, tried[i]).second;
            actual_.add_paired(each.actual, each.agrees());
            expected_.add_paired(each.expected, each.agrees());
            partners_[each.expected] = each.actual;
            if (each.is_surplus) spare_sizes_.insert(expected_.sketches[each.expected].size);
            if (each.agrees()) agreed = &each;
            if (each.verdict != verdict::fail) continue;
            const bool is_first_failure = !std::exchange(has_failed, true);
            lineup_note& note = notes_.emplace_back(pair.lineup != nullptr ? *pair.lineup : lineup_note());
            note.last_agreement = agreement_text(agreed) + (is_first_failure ? lone_since(agreed, each) : "");
            pair.lineup = &note;
        }
        if (agreed != nullptr && !has_failed && !find_lapse() && !find_divergence(*agreed)) check_outputs(rows);
        add_lone_rows(rows, expected_, &entry_pair::expected, !by_actual);
        add_lone_rows(rows, actual_, &entry_pair::actual, by_actual);
        std::stable_sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
        std::vector<entry_pair> pairs;
        pairs.reserve(rows.size());
        for (const auto& row : rows) pairs.push_back(row.second);
        number_occurrences(pairs);
        return pairs;
    }

    /// The pairs that passed, for a table.
    [[nodiscard]] std::vector<entry_match> proved_matches() const {
        std::vector<entry_match> proved;
        for (const guess& each : guesses_) {
            if (each.stands && each.is_telling && each.verdict == verdict::pass)
                proved.push_back({each.actual, each.expected});
        }
        return proved;
    }

private:
    using placed_rows = std::vector<std::pair<std::size_t, entry_pair>>;

    struct guess : value_match {
        bool is_pinned = false;
        assay::verdict verdict = assay::verdict::skip;
        double error = 0;
        double least_noise = 0;
        bool may_be_fused = false;
        bool stands = true;

        [[nodiscard]] bool agrees() const noexcept { return is_telling && !is_copy && verdict == verdict::pass; }
    };

    struct side {
        std::span<const dump_entry> entries;
        bool is_ordered;
        std::vector<value_sketch> sketches;
        std::vector<bool> is_accounted_for;
        std::size_t agrees_until = 0;
        std::map<std::size_t, lineup_note> notes;  ///< Of those without a partner that have more to say than that.

        side(const dump_listing& listing, const dump_options& options, thread_pool& threads)
            : entries(listing.entries),
              is_ordered(!listing.order_is_guess),
              sketches(entries.size()),
              is_accounted_for(entries.size()) {
            constexpr std::size_t batch = 32;
            using problems = std::map<std::size_t, lineup_note>;
            const auto sketch_batch = [&](std::size_t index) {
                problems met;
                for (std::size_t i = index * batch; i < smaller(entries.size(), (index + 1) * batch); ++i) {
                    try {
                        if (!has_values(entries[i])) continue;
                        const tensor values = read_entry(entries[i], options);
                        sketches[i] = {values.size(), sample_of(values, sketch_length)};
                    } catch (const unsupported_array& cause) {
                        met[i] = lone_note(verdict::skip, concat({"not compared: ", cause.what()}));
                        met[i].doubts = {doubt::not_compared};
                    } catch (const error& cause) {
                        met[i] = lone_note(verdict::error, cause.what());
                    }
                }
                return met;
            };
            parallel_in_order((entries.size() + batch - 1) / batch, threads, sketch_batch,
                              [&](std::size_t, problems met) { notes.merge(met); });
        }

        void add_paired(std::size_t place, bool agrees) {
            is_accounted_for[place] = true;
            if (agrees && is_ordered) agrees_until = larger(agrees_until, place + 1);
        }

        [[nodiscard]] bool is_lone(std::size_t place) const {
            return !is_accounted_for[place] && sketches[place].size != 0;
        }
    };

    static lineup_note lone_note(verdict given, std::string reason) {
        return {.verdict = given, .objection = {"", std::move(reason)}};
    }

    [[nodiscard]] bool is_selected(std::string_view name) const {
        return !options_.names.select || options_.names.select(name);
    }

    /// Names that the user has mapped pair whatever their values, so a table from a healthy run places any fault.
    void pin_renamed() {
        if (!options_.names.rename) return;
        std::vector<bool> is_pinned(expected_.entries.size());
        std::vector<bool> is_copy(expected_.entries.size(), true);
        for (const guess& each : guesses_) is_copy[each.expected] = is_copy[each.expected] && each.is_copy;
        for (const entry_match& match : match_names(actual_.entries, expected_.entries, options_.names)) {
            if (actual_.entries[match.actual].name == expected_.entries[match.expected].name) continue;
            guesses_.push_back({{match.actual, match.expected, true, true, false, is_copy[match.expected]}, true});
            is_pinned[match.expected] = true;
        }
        std::erase_if(guesses_, [&](const guess& each) { return !each.is_pinned && is_pinned[each.expected]; });
    }

    /// A product before its bias is near the sum, and is no fault if the other run fused the two. That is believed only
    /// if the runs later agree as closely as they did before.
    void drop_false_pairs() {
        constexpr double unseen = 1e300;
        std::vector<double> least_later(guesses_.size() + 1, unseen);
        for (std::size_t i = guesses_.size(); i-- > 0 && (actual_.is_ordered || expected_.is_ordered);)
            least_later[i] = smaller(least_later[i + 1], guesses_[i].agrees() ? guesses_[i].error : unseen);
        const bool any_agrees =
            std::any_of(guesses_.begin(), guesses_.end(), [](const guess& each) { return each.agrees(); });
        double noise = 0;
        for (std::size_t i = 0; i < guesses_.size(); ++i) {
            guess& each = guesses_[i];
            if (each.agrees()) noise = larger(noise, each.error);
            // Zeros and masks are alike in unrelated runs too.
            if (each.verdict == verdict::pass) each.stands = any_agrees;
            if (each.verdict != verdict::fail || each.is_pinned) continue;
            const bool is_fused = each.may_be_fused && least_later[i] <= 8 * larger(noise, each.least_noise);
            each.stands = each.is_evident && !is_fused;
            if (!each.is_evident || each.stands) continue;
            lineup_note& note = expected_.notes[each.expected] = lone_note(
                verdict::skip, concat({"no partner: it is rel_l2 ", rounded_text(each.error), " from ",
                                       actual_.entries[each.actual].name, ", and the runs agree again after it"}));
            note.doubts = {doubt::near_miss};
        }
    }

    [[nodiscard]] std::string agreement_text(const guess* agreed) const {
        if (!actual_.is_ordered && !expected_.is_ordered) return {};
        if (agreed == nullptr) return "no pair before it agrees";
        return concat({"the last pair that agrees is ", expected_.entries[agreed->expected].name, " (",
                       actual_.entries[agreed->actual].name, " in ACTUAL)"});
    }

    /// Whether a tensor is without a partner although its dump does not call it optional.
    [[nodiscard]] bool is_missed(const side& run, std::size_t place) const {
        return run.is_lone(place) && !run.entries[place].optional && is_selected(run.entries[place].name);
    }

    /// A tensor that is wholly wrong finds no partner, so the first pair to fail may lie after the fault.
    [[nodiscard]] std::string lone_since(const guess* agreed, const guess& failed) const {
        for (std::size_t i = agreed != nullptr ? agreed->expected : 0; i < failed.expected && expected_.is_ordered;
             ++i) {
            if (is_missed(expected_, i))
                return concat({"; the fault may start at ", expected_.entries[i].name, ", which has no partner"});
        }
        return {};
    }

    void fail(side& run, std::size_t place, const guess& agreed) {
        const std::string agreement = agreement_text(&agreed);
        run.notes[place] = lone_note(
            verdict::fail,
            concat({"the runs stop agreeing: no tensor of ", &run == &actual_ ? "EXPECTED" : "ACTUAL",
                    " has these values; ",
                    agreement.empty() ? "without the run order, a fused op cannot be told from a fault" : agreement}));
    }

    /// The missed tensors in a stretch of a run, without copies and near misses.
    [[nodiscard]] std::vector<std::size_t> missed_between(const side& run, std::size_t first, std::size_t end) const {
        std::vector<std::size_t> found;
        for (std::size_t i = first; i < end; ++i) {
            if (!is_missed(run, i) || run.notes.contains(i)) continue;
            if (found.empty() || sample_distance_of(run, found.back(), i) != 0) found.push_back(i);
        }
        return found;
    }

    static double sample_distance_of(const side& run, std::size_t a, std::size_t b) noexcept {
        return run.sketches[a].size == run.sketches[b].size
                   ? sample_distance(run.sketches[a].sample, run.sketches[b].sample)
                   : 1;
    }

    /// What agrees after a fault may just not depend on it, as weights do not. Between two pairs that agree, a tensor
    /// of one size left on each side is therefore a doubt, and several are a failure. Returns whether it found that.
    bool find_lapse() {
        const guess* earlier = nullptr;
        for (const guess& each : guesses_) {
            if (!each.agrees() || !actual_.is_ordered || !expected_.is_ordered) continue;
            const guess* const start = std::exchange(earlier, &each);
            std::vector<std::size_t> missed =
                missed_between(expected_, start != nullptr ? start->expected : 0, each.expected);
            if (missed.empty()) continue;
            std::map<std::uint64_t, std::ptrdiff_t> rivals;
            for (const std::size_t i : missed_between(actual_, start != nullptr ? start->actual : 0, each.actual))
                ++rivals[actual_.sketches[i].size];
            std::erase_if(missed, [&](std::size_t i) { return --rivals[expected_.sketches[i].size] < 0; });
            constexpr std::size_t too_many = 3;
            if (missed.size() >= too_many && start != nullptr && !options_.allow_missing) {
                fail(expected_, missed[0], *start);
                return true;
            }
            for (const std::size_t i : missed)
                (expected_.notes[i] = unpaired_[1]).doubts = {doubt::unpaired_of_equal_size};
        }
        return false;
    }

    /// A fault leaves all that depends on it without a partner. So EXPECTED must not go on after the last pair that
    /// agrees, nor ACTUAL with what could be a tensor of EXPECTED, and a model's outputs must all pair. Returns
    /// whether it found a fault.
    bool find_divergence(const guess& agreed) {
        bool actual_goes_on = false;
        for (std::size_t i = actual_.agrees_until; i < actual_.entries.size(); ++i)
            actual_goes_on = actual_goes_on || actual_.is_lone(i);
        const bool checks_end = expected_.is_ordered && (actual_goes_on || !options_.allow_missing);
        const auto is_output = [&](const dump_entry& entry) {
            return !options_.allow_missing && is_model_output(entry);
        };
        for (std::size_t i = 0; i < expected_.entries.size(); ++i) {
            if (expected_.is_lone(i) && is_selected(expected_.entries[i].name))
                spare_sizes_.insert(expected_.sketches[i].size);
            if (is_missed(expected_, i) &&
                ((checks_end && i >= expected_.agrees_until) || is_output(expected_.entries[i]))) {
                fail(expected_, i, agreed);
                return true;
            }
        }
        for (std::size_t i = 0; i < actual_.entries.size() && !options_.allow_missing; ++i) {
            const bool has_rival = i >= actual_.agrees_until && spare_sizes_.contains(actual_.sketches[i].size);
            if (is_missed(actual_, i) && (has_rival || is_output(actual_.entries[i]))) {
                fail(actual_, i, agreed);
                return true;
            }
        }
        return false;
    }

    /// Whether EXPECTED's tensor was paired with ACTUAL's, or with a copy of it.
    [[nodiscard]] bool are_partners(std::size_t actual, std::size_t expected) const {
        const auto partner = partners_.find(expected);
        return partner != partners_.end() && sample_distance_of(actual_, partner->second, actual) == 0;
    }

    /// Where both runs mark their outputs, these must pair with each other, and in their order.
    void check_outputs(placed_rows& rows) {
        std::vector<std::size_t> ours = model_outputs(actual_.entries);
        std::vector<std::size_t> theirs = model_outputs(expected_.entries);
        if (ours.empty() || theirs.empty()) return;
        for (const std::size_t place : theirs) {
            if (is_selected(expected_.entries[place].name)) continue;
            const auto partner =
                std::find_if(ours.begin(), ours.end(), [&](std::size_t own) { return are_partners(own, place); });
            if (partner != ours.end()) ours.erase(partner);
        }
        std::erase_if(theirs, [&](std::size_t place) { return !is_selected(expected_.entries[place].name); });
        if (!find_stray_output(rows, actual_, ours, theirs)) find_stray_output(rows, expected_, theirs, ours);
    }

    /// An export may leave out optional outputs, and then has fewer.
    bool find_stray_output(placed_rows& rows, side& run, std::vector<std::size_t> due,
                           const std::vector<std::size_t>& others) {
        const bool is_actual = &run == &actual_;
        const bool has_more = due.size() > others.size();
        std::erase_if(due, [&](std::size_t place) {
            const dump_entry& entry = run.entries[place];
            return run.sketches[place].size == 0 || (has_more && entry.optional) || !is_selected(entry.name);
        });
        const auto pair_up = [&](std::size_t own, std::size_t other) {
            return are_partners(is_actual ? own : other, is_actual ? other : own);
        };
        const std::optional<stray_output> stray = first_stray_output(due, others, options_.allow_missing, pair_up);
        if (!stray) return false;
        note_of(rows, run, stray->place).object("output", stray_text(*stray, is_actual));
        return true;
    }

    [[nodiscard]] std::string stray_text(const stray_output& stray, bool is_actual) const {
        if (!stray.out_of_turn) {
            return concat(
                {"no output of ", is_actual ? "EXPECTED" : "ACTUAL", " is left with the values of the output ",
                 (is_actual ? actual_ : expected_).entries[stray.place].name, "; --allow-missing allows that"});
        }
        const std::string& ours = actual_.entries[is_actual ? stray.place : *stray.out_of_turn].name;
        const std::string& theirs = expected_.entries[is_actual ? *stray.out_of_turn : stray.place].name;
        return concat({"the outputs are in another order: ", ours, " of ACTUAL has the values of ", theirs,
                       "; if that is meant, leave the latter out with --exclude"});
    }

    /// Of the row that has this tensor. One without a row gets its own. The rows are still those of the guesses.
    lineup_note& note_of(placed_rows& rows, side& run, std::size_t place) {
        auto row = rows.begin();
        for (const guess& each : guesses_) {
            if (!each.stands) continue;
            entry_pair& pair = (row++)->second;
            if ((&run == &actual_ ? each.actual : each.expected) != place) continue;
            lineup_note& note = notes_.emplace_back(pair.lineup != nullptr ? *pair.lineup : lineup_note());
            pair.lineup = &note;
            return note;
        }
        run.is_accounted_for[place] = false;
        return run.notes[place];
    }

    void add_lone_rows(placed_rows& rows, const side& run, const dump_entry* entry_pair::*member,
                       bool sets_order) const {
        for (std::size_t i = 0; i < run.entries.size(); ++i) {
            if (run.is_accounted_for[i]) continue;
            entry_pair& pair = rows.emplace_back(sets_order ? i : ~std::size_t{0}, entry_pair()).second;
            pair.*member = &run.entries[i];
            const auto note = run.notes.find(i);
            pair.lineup = note != run.notes.end() ? &note->second : &unpaired_[&run == &actual_ ? 0 : 1];
        }
    }

    const dump_options& options_;
    side actual_;
    side expected_;
    std::vector<guess> guesses_;
    std::set<std::uint64_t> spare_sizes_;          // Of EXPECTED's tensors that have no partner of their own.
    std::map<std::size_t, std::size_t> partners_;  // ACTUAL's, by the place in EXPECTED.
    std::deque<lineup_note> notes_;
    std::array<lineup_note, 2> unpaired_{lone_note(verdict::skip, "only in ACTUAL"),
                                         lone_note(verdict::skip, "only in EXPECTED")};
};

}  // namespace assay::inline ASSAY_ABI::detail
