/// What a log is checked by: test cases, each of which selects lines and compares the numbers in them.
///
///     const assay::check_rules rules{{{"finishes", {"Done."}},
///                                     {"learns", {"^epoch {{integer}}", "loss={{float,tolerance=1%}}"}}}};
///
/// Standard library only; rules_file.hpp reads the same from testcases.yml.
#pragma once

#include <assay/baseline/line_pattern.hpp>

#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct check_case {
    std::string name{};
    std::vector<line_pattern> patterns{};  ///< The case selects the lines that match them all.
};

struct check_rules {
    std::vector<check_case> cases{};
    std::string file{};                   ///< Where they were read, if anywhere.
    std::vector<std::string> warnings{};  ///< About that file; they pass into the summary.
};

}  // namespace assay::inline ASSAY_ABI
