/// What is known about one pair as it passes through measuring, judging and diagnosis.
#pragma once

#include <assay/core/report.hpp>
#include <assay/dump/detail/pairing/pairing.hpp>
#include <assay/dump/detail/recorded/recorded_judge.hpp>
#include <assay/dump/dump_options.hpp>
#include <assay/tensor/detail/formats/npy_data.hpp>
#include <assay/tensor/diagnosis.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

enum class pair_state {
    measured,
    recorded,  ///< Known by its statistics alone, on one side at least.
    deferred,  ///< So large that it should get all threads to itself.
    shapes_differ,
    one_sided,
    unsupported,
    unreadable,
};

inline tensor read_entry(const dump_entry& entry, const dump_options& options) {
    return entry.read ? entry.read() : open_npy(file::open_named(entry.file), options.npy);
}

struct pair_outcome {
    const entry_pair* pair = nullptr;
    std::size_t order = 0;  ///< Its place in its rank and step.

    // From measuring.
    pair_state state = pair_state::one_sided;
    std::string problem{};
    pair_context context{};
    extents actual_shape{};
    extents expected_shape{};
    tensor_statistics statistics{};
    erased_metric rule_metric{};
    std::vector<double> user_figures{};
    recorded_pair records{};                                ///< In place of the shapes and statistics above.
    std::unique_ptr<const recorded_statistics> summarised;  ///< The record that was taken from a tensor, if one was.

    // From judging.
    assay::verdict verdict = assay::verdict::pass;
    assay::judgement judgement{};
    double noise = 0;
    bool pictured = false;  ///< Among the first failures, which get a heat map and a histogram.

    // From diagnosis.
    std::optional<assay::diagnosis> diagnosis{};
    std::vector<attachment> attachments{};

    [[nodiscard]] bool was_compared() const noexcept {
        return state == pair_state::measured || state == pair_state::recorded || state == pair_state::shapes_differ;
    }
    [[nodiscard]] bool diverged() const noexcept { return verdict == assay::verdict::fail && was_compared(); }

    /// Runs `action`, and notes it if that cannot read a tensor. An error outranks a skip.
    template <class Action>
    void attempt(Action action) {
        try {
            action();
        } catch (const unsupported_array& cause) {
            give_up(pair_state::unsupported, cause.what());
        } catch (const error& cause) {
            give_up(pair_state::unreadable, cause.what());
        }
    }

    void give_up(pair_state why, const char* message) {
        if (state == pair_state::unreadable) return;
        state = why;
        problem = message;
    }
};

}  // namespace assay::inline ASSAY_ABI::detail
