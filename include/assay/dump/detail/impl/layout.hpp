/// The bodies of dump/layout.hpp.
#pragma once

#include <assay/dump/layout.hpp>
#include <assay/io/detail/files/folder.hpp>

#include <algorithm>

namespace assay::inline ASSAY_ABI {

ASSAY_API bool any_layout::recognizes(const std::filesystem::path& root) const {
    if (recognizes_) return recognizes_(root);
    const std::string path = detail::path_text(root);
    const auto ends_path = [&](const std::string& ending) { return detail::ends_with_ignoring_case(path, ending); };
    return std::any_of(endings_.begin(), endings_.end(), ends_path) && !detail::is_folder(detail::entry_kind_of(root));
}

}  // namespace assay::inline ASSAY_ABI
