/// Selects and renames tensors by pattern and by table, as flags give them. Needs the headers of Boost.Regex.
///
///     const assay::name_choice names{.exclude = {"dropout"}, .rename = {{R"(^blocks\.)", "layers."}}};
///     names.apply_to(options);
#pragma once

#include <assay/dump/dump_options.hpp>
#include <assay/io/pattern.hpp>

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {
/// Patterns are regular expressions, found anywhere in a name.
struct name_choice {
    std::vector<std::string> include{};  ///< Empty for all.
    std::vector<std::string> exclude{};
    /// Patterns and replacements for ACTUAL's names, in turn.
    std::vector<std::pair<std::string, std::string>> rename{};
    std::filesystem::path rename_file{};  ///< Names that it lists are not renamed further.

    /// Sets `options.names`, and records the choice in `options.settings`. Throws on a bad pattern or file.
    ASSAY_API void apply_to(dump_options& options) const;
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/name_choice.hpp>
#endif
