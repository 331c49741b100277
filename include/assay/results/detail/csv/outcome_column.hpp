/// Reads whether a row succeeded from the status columns of an unknown table.
///
/// Failures have endless spellings and success has few, so a word that is not known fails: it is never a speed-up.
#pragma once

#include <assay/core/report.hpp>
#include <assay/results/detail/csv/heading_words.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::results {

struct outcome_column {
    std::size_t position = 0;
    std::string heading{};
    bool is_flag = false;   ///< Then 1 is success. In a status 0 is.
    bool is_loose = false;  ///< It may hold anything, such as a checksum, so only words of failure count.

    static std::optional<outcome_column> at(std::size_t position, const std::string& heading) {
        const heading_words words(heading);
        if (words.is({"result", "check", "verification"})) return outcome_column{position, heading, false, true};
        const bool is_flag =
            words.is({"ok", "pass", "passed", "success", "correct", "is_correct", "correctness", "valid", "verified"});
        if (!is_flag && !words.is({"status", "verdict", "disposition", "outcome", "exit_code", "exit_status",
                                   "return_code", "returncode"})) {
            return std::nullopt;
        }
        return outcome_column{position, heading, is_flag};
    }

    /// Makes the row's verdict worse if `cell` calls for that.
    void judge(row& next, std::string_view cell) const {
        if (next.verdict == verdict::fail || means_success(cell)) return;
        const bool skipped = heading_words(cell).is({"skip", "skipped", "not_run", "not_supported", "unsupported"});
        next.verdict = skipped ? verdict::skip : verdict::fail;
        next.message = heading + " is " + in_quotes(cell);
    }

private:
    [[nodiscard]] bool means_success(std::string_view cell) const {
        if (is_loose)
            return !heading_words(cell).has({"fail", "failed", "failure", "error", "incorrect", "mismatch", "wrong"});
        if (const auto number = parse_real(cell)) return *number == (is_flag ? 1 : 0);
        // Spreadsheets save "true" in their user's language.
        return cell.empty() || heading_words(cell).is({"wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"}) ||
               heading_words(cell).is({"ok",         "okay",      "pass",    "passed",   "success",
                                       "successful", "succeeded", "correct", "valid",    "verified",
                                       "match",      "good",      "done",    "complete", "completed",
                                       "finished",   "true",      "yes",     "y",        "not_verified"});
    }
};

}  // namespace assay::inline ASSAY_ABI::detail::results
