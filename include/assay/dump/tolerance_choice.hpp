/// Chooses the verdict rule by the tensor's name, as a JSON file says.
/// Needs the headers of Boost.Regex. Opt-in: link assay::json.
///
///     {"softmax": {"rtol": 1e-2, "atol": 1e-4}, "^embed\\.": {"rule": "exact"}, "attention": {"precision": "bf16"}}
///
///     assay::tolerance_choice{"tolerances.json"}.apply_to(options);
#pragma once

#include <assay/dump/rule_choice.hpp>

#include <filesystem>

namespace assay::inline ASSAY_ABI {
/// The first pattern found in a name decides. Other names, and entries that give only a precision, keep the rule that
/// the options had.
struct tolerance_choice {
    std::filesystem::path file{};  ///< Empty for none.

    /// Wraps `options.rule`, and records the choice in `options.settings`. Throws on a bad file.
    ASSAY_API void apply_to(dump_options& options) const;
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/tolerance_choice.hpp>
#endif
