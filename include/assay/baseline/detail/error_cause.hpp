/// Lets an error be told again with a better place.
#pragma once

#include <assay/core/error.hpp>

#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::baseline {

/// An error's text without its place.
inline std::string cause_of(const error& problem) {
    return std::string(problem.what()).substr(std::string_view(error(problem.where(), "").what()).size());
}

}  // namespace assay::inline ASSAY_ABI::detail::baseline
