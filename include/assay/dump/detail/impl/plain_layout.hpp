/// The bodies of dump/plain_layout.hpp.
#pragma once

#include <assay/dump/detail/layouts/plain_lister.hpp>
#include <assay/dump/plain_layout.hpp>

namespace assay::inline ASSAY_ABI {

ASSAY_API std::vector<dump_part> plain_layout::parts(const std::filesystem::path& root) const {
    return {{.list = [root, layouts = archives] { return detail::list_plain(root, layouts); }}};
}

}  // namespace assay::inline ASSAY_ABI
