/// Pairs all the lines of two logs, and finds its way back after lines that only one of them has.
///
/// It realigns only where two lines differ, so it changes what a failure says, and never the verdict.
#pragma once

#include <assay/baseline/detail/lines/line_comparison.hpp>
#include <assay/baseline/detail/lines/masked_lines.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::baseline {

class line_alignment {
public:
    line_alignment(masked_lines& expected, masked_lines& actual, line_comparison compare)
        : expected_(expected), actual_(actual), compare_(compare) {}

    /// Deals with at least one line. False when both logs have ended.
    bool step(case_findings& findings) {
        const masked_line* const wanted = expected_.peek();
        const masked_line* const found = actual_.peek();
        if (wanted == nullptr && found == nullptr) return false;
        if (wanted == nullptr || found == nullptr) {
            pass_over(wanted != nullptr ? gap{1, 0} : gap{0, 1}, findings);
            return true;
        }
        const std::int64_t earned = cost(*wanted, *found) / cost_per_credit;
        for_equal_lines_.credit += earned;
        for_equal_words_.credit += earned;
        const line_pair compared{wanted->compared(), found->compared()};
        std::vector<difference> differences = compare_(compared);
        if (const gap skipped = differences.empty() ? gap{} : find_gap(differences); skipped.missing != skipped.extra) {
            pass_over(skipped, findings);
            return true;
        }
        relocate(differences, compared, {wanted->text, found->text});
        findings.add_pair(wanted->shown(), found->shown(), differences);
        expected_.advance();
        actual_.advance();
        return true;
    }

private:
    static constexpr std::size_t longest_gap = 1000;
    static constexpr std::int64_t cost_per_credit = 16;

    /// Lines to pass over. As many on both sides means that lines were changed, not added or lost.
    struct gap {
        std::size_t missing = 0;
        std::size_t extra = 0;
    };

    /// Looking ahead spends credit that the lines already passed have earned, which keeps time linear.
    struct search {
        bool words_suffice = false;
        std::int64_t credit = std::int64_t{2} << 20;
    };

    static std::int64_t cost(const masked_line& wanted, const masked_line& found) noexcept {
        constexpr std::size_t overhead = 32;
        return static_cast<std::int64_t>(wanted.text.size() + found.text.size() + overhead);
    }

    gap find_gap(const std::vector<difference>& differences) {
        if (const auto found = nearest_gap(for_equal_lines_)) return *found;
        // When the numbers have drifted too, only the words tell where the logs meet again.
        return have_same_words(differences) ? gap{} : nearest_gap(for_equal_words_).value_or(gap{});
    }

    std::optional<gap> nearest_gap(search& seeking) {
        for (std::size_t size = 1; size <= longest_gap && seeking.credit > 0; ++size) {
            if (expected_.peek(size) == nullptr && actual_.peek(size) == nullptr) break;
            for (const gap tried : {gap{0, size}, gap{size, 0}, gap{size, size}}) {
                if (closes(tried, seeking)) return tried;
            }
        }
        return std::nullopt;
    }

    /// One pair that agrees may be chance, so the next must too, unless both logs end there.
    bool closes(gap tried, search& seeking) {
        if (!agree(tried, seeking)) return false;
        if (seeking.words_suffice || tried.missing == tried.extra) return true;
        const gap next{tried.missing + 1, tried.extra + 1};
        return (expected_.peek(next.missing) == nullptr && actual_.peek(next.extra) == nullptr) || agree(next, seeking);
    }

    bool agree(gap after, search& seeking) {
        const masked_line* const wanted = expected_.peek(after.missing);
        const masked_line* const found = actual_.peek(after.extra);
        --seeking.credit;
        if (wanted == nullptr || found == nullptr) return false;
        seeking.credit -= cost(*wanted, *found);
        const std::vector<difference> differences = compare_({wanted->compared(), found->compared()});
        return seeking.words_suffice ? have_same_words(differences) : differences.empty();
    }

    void pass_over(gap skipped, case_findings& findings) {
        for (; skipped.missing != 0; --skipped.missing, expected_.advance()) {
            findings.add_missing(expected_.peek()->shown());
        }
        for (; skipped.extra != 0; --skipped.extra, actual_.advance()) findings.add_extra(actual_.peek()->shown());
    }

    masked_lines& expected_;
    masked_lines& actual_;
    line_comparison compare_;
    search for_equal_lines_{false};
    search for_equal_words_{true};
};

}  // namespace assay::inline ASSAY_ABI::detail::baseline
