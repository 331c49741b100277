/// Notices the controls that are of no use, and the tensors that have no weights from before.
#pragma once

#include <assay/dump/detail/report/doubts.hpp>
#include <assay/dump/detail/run/pair_result.hpp>
#include <assay/dump/dump_options.hpp>
#include <assay/io/detail/files/file.hpp>
#include <assay/tensor/detail/judge/caveats.hpp>

#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Takes the pairs of one rank and step.
class control_watch {
public:
    explicit control_watch(const dump_options& options) : options_(options), uses_(options.controls.size()) {}

    void add(const pair_result& result, doubt_tally& doubts) {
        const measured_values* values = result.values();
        const std::string& name = result.pair.either().name;
        if (result.records() != nullptr && !uses_.empty())
            doubts.add(doubt::unused_control, name + ": it is known by its statistics alone");
        if (values == nullptr || !values->shapes_agree()) return;
        if (options_.before && !values->context.update_rounding && !is_exact(values->context.precision()))
            doubts.add(doubt::no_weights_before, name);
        if (result.judged.verdict == verdict::pass && result.judged.ruling.has_far_control)
            doubts.add(doubt::far_control, name);
        const std::string_view of_stored = control_problem(values->stored_control);
        if (!add_uses(name, values->controls, doubts) && !of_stored.empty())
            doubts.add(doubt::unused_control, concat({name, ": the fingerprint's control ", of_stored}));
    }

    /// Returns whether a control was of no use for this tensor.
    bool add_uses(const std::string& name, const std::vector<control_use>& uses, doubt_tally& doubts) {
        bool has_unused = false;
        for (std::size_t i = 0; i < uses.size(); ++i) {
            (uses[i] == control_use::identical ? uses_[i].has_equalled : uses_[i].has_differed) = true;
            if (control_problem(uses[i]).empty() || std::exchange(has_unused, true)) continue;
            doubts.add(doubt::unused_control,
                       concat({name, ": ", path_text(options_.controls[i].path), " ", control_problem(uses[i])}));
        }
        return has_unused;
    }

    void end_part(doubt_tally& doubts) const {
        for (std::size_t i = 0; i < uses_.size(); ++i) {
            if (uses_[i].has_equalled && !uses_[i].has_differed)
                doubts.add(doubt::identical_control, path_text(options_.controls[i].path));
        }
    }

private:
    struct history {
        bool has_equalled = false;
        bool has_differed = false;
    };

    const dump_options& options_;
    std::vector<history> uses_;
};

}  // namespace assay::inline ASSAY_ABI::detail
