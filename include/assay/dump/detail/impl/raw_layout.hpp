/// The bodies of dump/raw_layout.hpp.
#pragma once

#include <assay/dump/detail/layouts/file_listing.hpp>
#include <assay/dump/raw_layout.hpp>
#include <assay/tensor/detail/source/byte_range.hpp>

namespace assay::inline ASSAY_ABI {

ASSAY_API dump_listing raw_layout::list(const std::filesystem::path& file) {
    const std::string path = detail::path_text(file);
    const auto bytes = detail::byte_range::of_file(path);
    if (detail::has_long_magic(bytes.head(32))) return detail::listing_of_stray(path);
    const auto read = [bytes] {
        return detail::make_tensor({dtype::u8, bytes.elements(1)}, {static_cast<std::int64_t>(bytes.size())});
    };
    // Nothing says that such a file is a tensor at all, so one without a partner does not fail the run.
    return {{{.file = path, .read = read, .optional = true, .typeless = true}}};
}

}  // namespace assay::inline ASSAY_ABI
