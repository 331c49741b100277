/// Judges a history with a change point detector of one's own.
#include <assay/trend/judge.hpp>

#include <iostream>

/// For exact counts, such as instructions or bytes, where every change is real.
struct every_change {
    std::vector<std::size_t> operator()(std::span<const double> values) const {
        std::vector<std::size_t> changes;
        for (std::size_t i = 1; i < values.size(); ++i) {
            if (values[i] != values[i - 1]) changes.push_back(i);
        }
        return changes;
    }
};

int main() {
    const assay::history builds{
        "commit", {"1f0c", "9a41", "77be", "c3d2", "05e9"}, {{"kernel bytes", {4096, 4096, 4104, 4104, 4112}}}};
    assay::report judged;
    assay::judge_history(builds, judged, {}, every_change{});
    std::cout << "changed at " << to_string(judged.cell(0, "change_labels")) << '\n';  // [77be, 05e9]
}
