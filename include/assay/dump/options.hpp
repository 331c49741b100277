/// What can be chosen about comparing two dumps.
#pragma once

#include <assay/core/progress.hpp>
#include <assay/dump/layout.hpp>
#include <assay/dump/policies.hpp>
#include <assay/tensor/auto_rule.hpp>

#include <optional>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct dump_options {
    any_rule rule = auto_rule();
    std::optional<dtype> precision{};  ///< What the values were computed in, if coarser than their type.
    bool allow_missing = false;        ///< A tensor on one side only is skipped, not failed.
    npy_options npy{};
    std::vector<any_layout> layouts{};       ///< Tried before the built-in ones.
    std::vector<metric_column> metrics{};    ///< Further columns, measured in the same pass.
    std::vector<any_diagnosis> diagnoses{};  ///< Tried before the built-in ones.
    std::vector<field> settings{};           ///< Recorded in the report, to say which rule and limits these are.
    std::size_t threads = 0;                 ///< 0 is one a core.
    progress_callback progress{};
};

}  // namespace assay::inline ASSAY_ABI
