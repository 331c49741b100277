/// Compares the pairs of one rank and step: measured in parallel, judged in run order, diagnosed in parallel.
#pragma once

#include <assay/core/detail/parallel.hpp>
#include <assay/dump/detail/recorded/pair_records.hpp>
#include <assay/dump/detail/run/pair_values.hpp>
#include <assay/dump/detail/run/part_judge.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class part_run {
public:
    /// All on the calling thread and in run order: `deserves_pictures` is asked about each pair that diverged,
    /// `finished` gets every outcome, and `progress` the share done.
    part_run(const dump_options& options, function_ref<bool(const pair_outcome&)> deserves_pictures,
             function_ref<void(const pair_outcome&)> finished, function_ref<void(double)> progress)
        : options_(options),
          threads_(thread_count(options.threads)),
          judge_(options),
          deserves_pictures_(deserves_pictures),
          finished_(finished),
          progress_(progress) {}

    void run(const std::vector<entry_pair>& pairs) {
        const std::size_t batch = batch_size(pairs.size());
        // With fewer pairs than threads, even a middling pair is worth splitting.
        const std::uint64_t largest = threads_ == 1 || pairs.size() >= threads_ ? 16 * chunk_size : chunk_size;
        const auto measure_batch = [&](std::size_t index) {
            std::vector<pair_outcome> outcomes((std::min)(batch, pairs.size() - index * batch));
            for (std::size_t i = 0; i < outcomes.size(); ++i) {
                outcomes[i].order = index * batch + i;
                outcomes[i].pair = &pairs[outcomes[i].order];
                needs_records(*outcomes[i].pair) ? take_records(outcomes[i], options_)
                                                 : measure_values(outcomes[i], options_, {}, largest);
            }
            return outcomes;
        };
        // Statistics leave nothing to measure, so other threads would only add the cost of handing over.
        const bool reads_values = std::any_of(pairs.begin(), pairs.end(), has_any_values);
        parallel_in_order((pairs.size() + batch - 1) / batch, reads_values ? threads_ : 1, measure_batch,
                          [&](std::size_t, std::vector<pair_outcome> outcomes) {
                              for (pair_outcome& outcome : outcomes) take(outcome, pairs.size());
                          });
        diagnose_waiting();
    }

private:
    static bool has_any_values(const entry_pair& pair) noexcept {
        return has_values(pair.either()) || (pair.actual != nullptr && has_values(*pair.actual));
    }

    /// Handing out tiny pairs one by one would cost more than measuring them.
    [[nodiscard]] std::size_t batch_size(std::size_t count) const noexcept {
        return std::clamp<std::size_t>(count / (threads_ * 32), 1, 32);
    }

    void take(pair_outcome& outcome, std::size_t pair_count) {
        const auto report_progress = [&](double share_of_pair) {
            progress_((static_cast<double>(outcome.order) + share_of_pair) / static_cast<double>(pair_count));
        };
        if (outcome.state == pair_state::deferred) {
            measure_values(outcome, options_, {.threads = threads_, .progress = report_progress}, ~std::uint64_t{0});
        }
        judge_.judge(outcome);
        report_progress(1);
        const bool diverged = outcome.diverged();
        if (!diverged && waiting_.empty()) return finished_(outcome);

        outcome.pictured = diverged && deserves_pictures_(outcome);
        waiting_.push_back(std::move(outcome));
        constexpr std::size_t most_waiting = 1024;
        if (waiting_.size() == most_waiting) diagnose_waiting();
    }

    void diagnose_waiting() {
        const std::size_t batch = batch_size(waiting_.size());
        const auto diagnose_batch = [&](std::size_t index) {
            const std::size_t end = (std::min)(waiting_.size(), (index + 1) * batch);
            for (std::size_t i = index * batch; i < end; ++i) find_why(waiting_[i]);
            return end;
        };
        parallel_in_order((waiting_.size() + batch - 1) / batch, threads_, diagnose_batch,
                          [&](std::size_t index, std::size_t end) {
                              for (std::size_t i = index * batch; i < end; ++i) finish(waiting_[i]);
                          });
        waiting_.clear();
    }

    void find_why(pair_outcome& outcome) const {
        if (!outcome.diverged()) return;
        outcome.state == pair_state::recorded ? diagnose_records(outcome) : diagnose_values(outcome, options_);
    }

    void finish(pair_outcome& outcome) {
        if (outcome.diverged()) {
            if (!outcome.diagnosis)
                outcome.diagnosis = unexplained(first_failure_ != nullptr ? &first_failure_->name : nullptr);
            if (first_failure_ == nullptr) first_failure_ = outcome.pair->expected;
        }
        finished_(outcome);
    }

    const dump_options& options_;
    std::size_t threads_;
    part_judge judge_;
    function_ref<bool(const pair_outcome&)> deserves_pictures_;
    function_ref<void(const pair_outcome&)> finished_;
    function_ref<void(double)> progress_;
    std::vector<pair_outcome> waiting_;  // From the first failure that has no cause yet.
    const dump_entry* first_failure_ = nullptr;
};

}  // namespace assay::inline ASSAY_ABI::detail
