/// Literal text with placeholders for numbers, as in testcases.yml. Standard library only.
///
///     const assay::line_pattern loss("loss = {{float,tolerance=0.1%}} * {{integer}}");
///
/// It is sought anywhere in a line, unless it starts with `^`. A placeholder takes any blanks before its number, and
/// also takes NaN and infinity.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/core/error.hpp>

#include <memory>
#include <string>

namespace assay::inline ASSAY_ABI {

class line_pattern;

namespace detail::baseline {
class line_matcher;
ASSAY_API const line_matcher& matcher_of(const line_pattern& owner) noexcept;
}  // namespace detail::baseline

class line_pattern {
public:
    /// Errors name `origin`, the place where the pattern was written.
    ASSAY_API line_pattern(std::string source, location origin = {});
    line_pattern(const char* source) : line_pattern(std::string(source)) {}

    [[nodiscard]] ASSAY_API const std::string& source() const noexcept;

private:
    friend const detail::baseline::line_matcher& detail::baseline::matcher_of(const line_pattern& owner) noexcept;

    std::shared_ptr<const detail::baseline::line_matcher> matcher_;
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/baseline/detail/impl/line_pattern.hpp>
#endif
