/// Steps through the lines of a log that one test case selects.
#pragma once

#include <assay/baseline/check_rules.hpp>
#include <assay/baseline/detail/cases/case_findings.hpp>
#include <assay/baseline/detail/cases/line_matcher.hpp>
#include <assay/baseline/detail/cases/rereadable_file.hpp>
#include <assay/io/detail/text/log_scanner.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::baseline {

class case_selection {
public:
    case_selection(const rereadable_file& log, const check_case& selecting, log_comma comma)
        : patterns_(selecting.patterns), comma_(comma), lines_(log.path(), {longest_literal(selecting)}, log.name()) {}

    bool advance() {
        while (const auto next = lines_.next_line_of_interest()) {
            if (selects(line_ = *next)) return true;
        }
        return false;
    }

    [[nodiscard]] numbered_line line() const noexcept {
        return {line_, lines_.text().line_number(), !lines_.text().line_was_ended()};
    }

    /// What all the placeholders of all the patterns hold, in order.
    [[nodiscard]] const std::vector<std::string_view>& numbers() const noexcept { return numbers_; }

private:
    static std::string longest_literal(const check_case& selecting) {
        std::string longest;
        for (const line_pattern& each : selecting.patterns) {
            for (const std::string& literal : matcher_of(each).literals()) {
                if (literal.size() > longest.size()) longest = literal;
            }
        }
        return longest;
    }

    bool selects(std::string_view text) {
        numbers_.clear();
        try {
            return std::all_of(patterns_.begin(), patterns_.end(), [&](const line_pattern& each) {
                return matcher_of(each).match(text, comma_, numbers_);
            });
        } catch (const error& problem) {
            throw error(lines_.text().where(), problem.what());
        }
    }

    const std::vector<line_pattern>& patterns_;
    log_comma comma_;
    log_scanner lines_;
    std::string_view line_;
    std::vector<std::string_view> numbers_;
};

}  // namespace assay::inline ASSAY_ABI::detail::baseline
