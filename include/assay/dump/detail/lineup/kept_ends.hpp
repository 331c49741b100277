/// The end at which an axis is padded. A run keeps to one, so a tensor that fits only at the other has been shifted.
#pragma once

#include <assay/dump/detail/lineup/arrangement.hpp>

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

struct kept_end {
    /// Axes move from tensor to tensor, so one is known by its lengths in ACTUAL and in EXPECTED.
    std::pair<std::int64_t, std::int64_t> lengths{};
    bool keeps_start = false;
};

/// Those that the values bear out. A constant tensor fits at either end.
inline std::vector<kept_end> evident_kept_ends(const std::vector<tensor>& pieces, const tensor& reference,
                                               const arrangement& way) {
    const bool of_actual = way.alignment.actual.cuts();
    const shape_change& cut = of_actual ? way.alignment.actual : way.alignment.expected;
    std::vector<kept_end> found;
    for (std::size_t axis = 0; axis < cut.kept.size(); ++axis) {
        const std::int64_t whole = cut.view[axis];
        const std::int64_t kept = cut.kept[axis];
        if (kept == whole) continue;
        arrangement other = way;
        (of_actual ? other.alignment.actual : other.alignment.expected).start[axis] = whole - kept - cut.start[axis];
        const double distance =
            sample_distance(sample_of(other.replicas_from(pieces)[0]), sample_of(other.reference_from(reference)));
        if (distance > 2 * way.distance + 1e-6)
            found.push_back({of_actual ? std::pair(whole, kept) : std::pair(kept, whole), cut.start[axis] == 0});
    }
    return found;
}

class kept_ends {
public:
    /// Takes the tensors in run order. Returns how this one contradicts an earlier one, or nothing.
    std::string add(const std::string& name, const std::vector<kept_end>& ends) {
        for (const kept_end& each : ends) {
            // Two axes of the first tensor may have the same lengths, and other ends.
            const first_cut& first = firsts_.try_emplace(each.lengths, first_cut{name, ends}).first->second;
            const auto is_same = [&](const kept_end& known) {
                return known.lengths == each.lengths && known.keeps_start == each.keeps_start;
            };
            if (std::any_of(first.ends.begin(), first.ends.end(), is_same)) continue;
            return concat({"its values lie at the ", each.keeps_start ? "start" : "end",
                           " of a padded axis, and those of ", first.name,
                           " at the other end; if that is meant, compare the two apart with --exclude"});
        }
        return {};
    }

private:
    struct first_cut {
        std::string name;
        std::vector<kept_end> ends;
    };

    std::map<std::pair<std::int64_t, std::int64_t>, first_cut> firsts_;
};

}  // namespace assay::inline ASSAY_ABI::detail
