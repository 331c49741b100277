/// Steps through the lines of a log that one test case selects.
#pragma once

#include <assay/baseline/check_rules.hpp>
#include <assay/baseline/detail/cases/case_findings.hpp>
#include <assay/baseline/detail/cases/line_matcher.hpp>
#include <assay/baseline/detail/cases/rereadable_file.hpp>
#include <assay/io/detail/text/log_scanner.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::baseline {

class case_selection {
public:
    case_selection(const rereadable_file& log, const check_case& selecting, log_comma comma, bool only_first_match)
        : patterns_(selecting.patterns),
          comma_(comma),
          only_first_match_(only_first_match),
          numbers_(patterns_.size()),
          lines_(log.path(), {longest_literal(selecting)}, log.name()) {}

    bool advance() {
        while (const auto next = lines_.next_line_of_interest()) {
            line_ = *next;
            if (selects(line_)) return true;
        }
        return false;
    }

    [[nodiscard]] numbered_line line() const noexcept {
        return {line_, lines_.text().line_number(), !lines_.text().line_was_ended()};
    }

    /// What the placeholders of one pattern hold, match after match.
    [[nodiscard]] const std::vector<std::string_view>& numbers(std::size_t pattern) const { return numbers_[pattern]; }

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
        try {
            for (std::size_t i = 0; i < patterns_.size(); ++i) {
                numbers_[i].clear();
                if (!matcher_of(patterns_[i]).match(text, comma_, numbers_[i], only_first_match_)) return false;
            }
            return true;
        } catch (const error& problem) {
            throw error(lines_.text().where(), problem.what());
        }
    }

    const std::vector<line_pattern>& patterns_;
    log_comma comma_;
    bool only_first_match_;
    std::vector<std::vector<std::string_view>> numbers_;
    log_scanner lines_;
    std::string_view line_;
};

}  // namespace assay::inline ASSAY_ABI::detail::baseline
