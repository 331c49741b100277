/// Which components assay::compiled was built with. Only that library defines compiled_components().
///
/// It has every function of assay. Those of a component that it lacks throw an error that names what to install.
#pragma once

#include <assay/core/version.hpp>

#include <span>
#include <string_view>

namespace assay::inline ASSAY_ABI {

struct compiled_component {
    std::string_view name;       ///< As in assay::NAME.
    std::string_view libraries;  ///< What it needs, in words.
    std::string_view packages;   ///< Debian's packages of those.
    bool present;
};

/// Every component but the core.
std::span<const compiled_component> compiled_components() noexcept;

}  // namespace assay::inline ASSAY_ABI
