/// Keeps the best result of each problem. A wrong or untimed result never beats one that is right and timed.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/results/detail/table/measured_column.hpp>

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::profile {

class best_results {
public:
    /// Rows are of one problem when they agree in the columns at `problem`, and with `by_name` in their name.
    best_results(results::measured_column ranked, std::vector<std::size_t> problem, bool by_name, bool higher_is_better)
        : ranked_(std::move(ranked)),
          problem_(std::move(problem)),
          by_name_(by_name),
          higher_is_better_(higher_is_better) {}

    void add(row& next) {
        std::string key = by_name_ ? next.name : "";
        for (const std::size_t i : problem_) key.append(1, '\0').append(to_string(next.cell(i)));
        if (is_failure(next.verdict)) ++failures_;
        const double its_cost = cost(next);
        const auto [found, is_new] = positions_.try_emplace(std::move(key), kept_.size());
        if (is_new) {
            kept_.push_back({std::move(next), its_cost});
            return;
        }
        // Where nothing worked, a failure says more than a skipped result.
        candidate& best = kept_[found->second];
        const bool is_more_informative =
            is_infinite(best.cost) && is_failure(next.verdict) && !is_failure(best.result.verdict);
        if (its_cost < best.cost || is_more_informative) best = {std::move(next), its_cost};
    }

    /// Gives the rows to `take` in the order that their problems first came, and returns how many failures lost.
    template <class Take>
    std::size_t release(Take take) {
        for (candidate& each : kept_) {
            if (is_failure(each.result.verdict)) --failures_;
            take(each.result);
        }
        return failures_;
    }

private:
    struct candidate {
        row result;
        double cost = 0;
    };

    [[nodiscard]] double cost(const row& next) const {
        const double figure = ranked_.of(next).centre;
        if (next.verdict != verdict::pass || !ranked_.accepts(figure)) return infinity;
        return higher_is_better_ ? -figure : figure;
    }

    results::measured_column ranked_;
    std::vector<std::size_t> problem_;
    bool by_name_;
    bool higher_is_better_;
    std::unordered_map<std::string, std::size_t> positions_;
    std::vector<candidate> kept_;
    std::size_t failures_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail::profile
