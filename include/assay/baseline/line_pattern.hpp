/// Literal text with placeholders for numbers, as in testcases.yml. Standard library only.
///
///     const assay::line_pattern loss("loss = {{float,tolerance=0.1%}} * {{integer}}");
///
/// It is sought anywhere in a line, unless it starts with `^`. A placeholder takes any blanks before its number, and
/// also takes NaN and infinity.
#pragma once

#include <assay/baseline/detail/line_matcher.hpp>

#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI {
namespace detail::baseline {
struct line_pattern_access;
}

class line_pattern {
public:
    /// Errors name `origin`, the place where the pattern was written.
    line_pattern(std::string source, location origin = {}) : matcher_(std::move(source), std::move(origin)) {}
    line_pattern(const char* source) : line_pattern(std::string(source)) {}

    [[nodiscard]] const std::string& source() const noexcept { return matcher_.source(); }

private:
    friend struct detail::baseline::line_pattern_access;

    detail::baseline::line_matcher matcher_;
};

struct detail::baseline::line_pattern_access {
    static const line_matcher& matcher(const line_pattern& owner) noexcept { return owner.matcher_; }
};

}  // namespace assay::inline ASSAY_ABI
