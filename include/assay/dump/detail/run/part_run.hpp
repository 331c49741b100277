/// Compares the pairs of one rank and step: measured in parallel, judged in run order, diagnosed in parallel.
#pragma once

#include <assay/core/detail/parallel.hpp>
#include <assay/dump/detail/lineup/lineup_verdict.hpp>
#include <assay/dump/detail/run/dump_judge.hpp>
#include <assay/dump/detail/run/pair_stages.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// All are called on the calling thread, in run order.
struct part_callbacks {
    function_ref<bool(const pair_result&)> deserves_pictures;  ///< Asked about each pair that diverged.
    function_ref<void(const pair_result&)> finished;
    function_ref<void(double)> progress;  ///< Told the share done.
    std::string_view advice_on_shapes{};  ///< For a pair whose shapes differ, if the runs' forms suggest any.
};

class part_run {
public:
    /// The part has `count` pairs.
    part_run(std::size_t count, const dump_options& options, thread_pool& threads, const part_callbacks& callbacks,
             bool in_run_order)
        : count_(count),
          options_(options),
          threads_(threads),
          measurer_(options, gate_),
          judge_(options, in_run_order),
          callbacks_(callbacks) {}

    void compare(std::span<const entry_pair> pairs) {
        // A large pair waits for its turn and then gets all threads. With few pairs, a middling one is worth that too.
        const std::size_t threads = threads_.size();
        const std::uint64_t most_elements = threads == 1 || pairs.size() >= 2 * threads ? 1 << 24 : 1 << 20;
        // Statistics leave nothing to measure, so other threads would only add the cost of handing over.
        const bool reads_values = std::any_of(pairs.begin(), pairs.end(), has_any_values);
        in_batches(
            pairs.size(), reads_values ? threads : 1,
            [&](std::size_t i) { return measurer_.measure(pairs[i], {}, most_elements); },
            [&](std::size_t i, std::optional<pair_measurement>& measured) { finish(judge(pairs[i], measured)); });
        diagnose_waiting();
    }

    /// For pairs that have only statistics, and come in `count` batches. One thread judges while another reports.
    void compare_records(std::size_t count, function_ref<std::span<const entry_pair>(std::size_t)> batch_at) {
        std::array<std::vector<pair_result>, pipeline_depth> batches;
        const auto judge_batch = [&](std::size_t index) {
            std::vector<pair_result>& results = batches[index % pipeline_depth];
            results.clear();
            for (const entry_pair& pair : batch_at(index)) {
                std::optional<pair_measurement> measured = measurer_.measure(pair, {}, 0);
                results.push_back(judge(pair, measured));
            }
            return std::span(results);
        };
        pipelined(count, threads_, judge_batch, [&](std::size_t, std::span<pair_result> results) {
            for (pair_result& result : results) finish(std::move(result));
            diagnose_waiting();
        });
    }

private:
    struct waiting_pair {
        pair_result result;
        bool with_pictures = false;
    };

    static bool has_any_values(const entry_pair& pair) noexcept {
        return has_values(pair.either()) || (pair.actual != nullptr && has_values(*pair.actual));
    }

    /// As parallel_in_order(). Handing out tiny pairs one by one would cost more than measuring them.
    template <class Produce, class Consume>
    void in_batches(std::size_t count, std::size_t threads, Produce produce, Consume consume) {
        using batch = std::vector<decltype(produce(0))>;
        const std::size_t size = std::clamp<std::size_t>(count / (threads * 32), 1, 32);
        const auto produce_batch = [&](std::size_t index) {
            batch made;
            made.reserve(size);
            for (std::size_t i = index * size; i < count && made.size() < size; ++i) made.push_back(produce(i));
            return made;
        };
        parallel_in_order((count + size - 1) / size, threads_, produce_batch,
                          [&](std::size_t index, batch made) {
                              for (std::size_t i = 0; i < made.size(); ++i) consume(index * size + i, made[i]);
                          },
                          threads);
    }

    void report_progress(std::size_t order, double share_of_pair) const {
        callbacks_.progress((static_cast<double>(order) + share_of_pair) / static_cast<double>(count_));
    }

    pair_result judge(const entry_pair& pair, std::optional<pair_measurement>& measured) {
        const std::size_t order = judged_++;
        const auto on_progress = [&](double share_of_pair) { report_progress(order, share_of_pair); };
        if (!measured)
            measured = measurer_.measure(pair, {&threads_, on_progress}, (std::numeric_limits<std::uint64_t>::max)());
        pair_verdict judged = judge_.judge(pair, *measured);
        pair_result result{pair, order, std::move(*measured), std::move(judged)};
        apply_note(result);
        return result;
    }

    void finish(pair_result&& result) {
        report_progress(result.order, 1);
        if (!result.diverged() && waiting_.empty()) return callbacks_.finished(result);
        const bool with_pictures = result.diverged() && callbacks_.deserves_pictures(result);
        waiting_.push_back({std::move(result), with_pictures});
        constexpr std::size_t most_waiting = 1024;
        if (waiting_.size() == most_waiting) diagnose_waiting();
    }

    void diagnose_waiting() {
        const auto explain = [&](std::size_t i) {
            const waiting_pair& next = waiting_[i];
            if (!next.result.diverged()) return std::pair<explanation, lineup_finding>();
            return std::pair(diagnose_pair(next.result, options_, next.with_pictures, gate_),
                             diagnose_lineup(next.result, options_, callbacks_.advice_on_shapes));
        };
        in_batches(waiting_.size(), threads_.size(), explain,
                   [&](std::size_t i, std::pair<explanation, lineup_finding>& both) {
                       pair_result& result = waiting_[i].result;
                       explanation& found = both.first;
                       result.of_lineup = std::move(both.second);
                       if (result.of_lineup.diagnosis) found.diagnosis = result.of_lineup.diagnosis;
                       if (result.diverged() && !found.diagnosis)
                           found.diagnosis = unexplained(first_failure_ ? &*first_failure_ : nullptr);
                       result.is_first_to_diverge = result.diverged() && !first_failure_;
                       if (result.is_first_to_diverge) first_failure_ = result.pair.expected->name;
                       result.explained = std::move(found);
                       callbacks_.finished(result);
                   });
        waiting_.clear();
    }

    std::size_t count_;
    std::size_t judged_ = 0;
    const dump_options& options_;
    thread_pool& threads_;
    memory_gate gate_;
    dump_measurer measurer_;
    dump_judge judge_;
    part_callbacks callbacks_;
    std::vector<waiting_pair> waiting_;  // From the first failure that has no cause yet.
    std::optional<std::string> first_failure_;
};

}  // namespace assay::inline ASSAY_ABI::detail
