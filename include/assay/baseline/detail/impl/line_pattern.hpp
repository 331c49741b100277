/// The bodies of baseline/line_pattern.hpp.
#pragma once

#include <assay/baseline/detail/cases/line_matcher.hpp>
#include <assay/baseline/line_pattern.hpp>

#include <utility>

namespace assay::inline ASSAY_ABI {

ASSAY_API line_pattern::line_pattern(std::string source, location origin)
    : matcher_(std::make_shared<detail::baseline::line_matcher>(std::move(source), std::move(origin))) {}

ASSAY_API const std::string& line_pattern::source() const noexcept { return matcher_->source(); }

ASSAY_API const detail::baseline::line_matcher& detail::baseline::matcher_of(const line_pattern& owner) noexcept {
    return *owner.matcher_;
}

}  // namespace assay::inline ASSAY_ABI
