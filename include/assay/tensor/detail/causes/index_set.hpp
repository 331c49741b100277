/// The indexes along one axis at which there are wrong elements, and the simplest way to put them.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/tensor/detail/measure/element_math.hpp>

#include <cmath>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::causes {

class index_set {
public:
    /// Unless `may_list`, it only finds even progressions, and takes no memory.
    explicit index_set(std::uint64_t extent, bool may_list = true) noexcept
        : extent_(extent), may_list_(may_list && extent <= longest_listed_axis) {}

    void insert(std::uint64_t index) {
        if (may_list_) {
            if (listed_.empty()) listed_.resize(static_cast<std::size_t>(extent_));
            if (is_listed(index)) return;
            listed_[static_cast<std::size_t>(index)] = true;
        }
        if (inserted_++ == 0) first_ = last_ = index;
        if (step_ != 1) step_ = std::gcd(step_, larger(index, first_) - smaller(index, first_));
        first_ = smaller(first_, index);
        last_ = larger(last_, index);
    }

    /// Takes the indexes as listed or as an even progression, whichever makes `wrong` elements least likely to have
    /// fallen on them by chance. Returns that evidence, in nats, less what it costs to name the indexes.
    double settle(std::uint64_t wrong) noexcept {
        const auto evidence = [&](std::uint64_t numbers_named) {
            const auto extent = static_cast<double>(extent_);
            return static_cast<double>(wrong) * std::log(extent / static_cast<double>(size())) -
                   static_cast<double>(numbers_named) * std::log(extent);
        };
        step_ = larger<std::uint64_t>(step_, 1);
        as_listed_ = false;
        const double of_progression = evidence(first_ == last_ ? 1 : step_ == 1 ? 2 : 3);
        if (listed_.empty()) return of_progression;
        std::uint64_t run_ends = 0;
        for (std::uint64_t index = first_; index <= last_; ++index) {
            run_ends += is_listed(index) && !(is_listed(index - 1) && is_listed(index + 1)) ? 1U : 0U;
        }
        as_listed_ = true;
        const double of_list = evidence(run_ends);
        as_listed_ = of_list > of_progression;
        return larger(of_list, of_progression);
    }

    [[nodiscard]] std::uint64_t size() const noexcept { return as_listed_ ? inserted_ : (last_ - first_) / step_ + 1; }

    [[nodiscard]] std::uint64_t extent() const noexcept { return extent_; }

    [[nodiscard]] bool contains(std::uint64_t index) const noexcept {
        return as_listed_ ? is_listed(index) : index >= first_ && index <= last_ && (index - first_) % step_ == 0;
    }

    /// "row 4", "rows 13 to 15", "rows 2 and 5", "every 32nd column from 31 to 255"
    [[nodiscard]] std::string text(std::string_view noun, std::string_view plural) const {
        if (first_ == last_) return concat({noun, " ", std::to_string(first_)});
        if (!as_listed_ && step_ != 1 && size() > 2) {
            return concat(
                {"every ", ordinal(step_), " ", noun, " from ", std::to_string(first_), " to ", std::to_string(last_)});
        }
        if (size() == 2 || !as_listed_)
            return concat({plural, " ", std::to_string(first_), size() == 2 ? " and " : " to ", std::to_string(last_)});
        constexpr std::size_t most_runs = 4;
        std::string text(plural);
        std::uint64_t named = 0;
        for (std::uint64_t start = first_, runs = 0; start <= last_ && runs < most_runs; ++start) {
            if (!is_listed(start)) continue;
            std::uint64_t end = start;
            while (is_listed(end + 1)) ++end;
            text += concat({runs++ == 0    ? " "
                            : end == last_ ? " and "
                                           : ", ",
                            std::to_string(start), end == start ? "" : " to " + std::to_string(end)});
            named += end - start + 1;
            start = end;
        }
        return named == size() ? text : concat({text, " and ", count_text(size() - named), " more"});
    }

private:
    static constexpr std::uint64_t longest_listed_axis = 1 << 22;  // Keeps memory bounded.

    static std::string ordinal(std::uint64_t number) {
        const std::uint64_t last = number % 100 / 10 == 1 ? 0 : number % 10;
        return concat({std::to_string(number), last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th"});
    }

    [[nodiscard]] bool is_listed(std::uint64_t index) const noexcept {
        return index < listed_.size() && listed_[static_cast<std::size_t>(index)];
    }

    std::uint64_t extent_;
    bool may_list_;
    std::vector<bool> listed_;
    std::uint64_t inserted_ = 0;
    std::uint64_t first_ = 0;
    std::uint64_t last_ = 0;
    std::uint64_t step_ = 0;
    bool as_listed_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail::causes
