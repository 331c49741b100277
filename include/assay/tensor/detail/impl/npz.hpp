/// The bodies of tensor/npz.hpp. Opt-in: link assay::zip.
#pragma once

#include <assay/tensor/detail/formats/npz_archive.hpp>
#include <assay/tensor/npz.hpp>

namespace assay::inline ASSAY_ABI {

ASSAY_API npz_file::npz_file(const std::filesystem::path& path, const npy_options& options)
    : archive_(std::make_shared<const detail::npz_archive>(path, options, std::make_shared<detail::zip_pool>())) {}

ASSAY_API std::vector<std::string> npz_file::names() const { return archive_->names(); }
ASSAY_API tensor npz_file::read(std::string_view name) const { return archive_->read(name); }

}  // namespace assay::inline ASSAY_ABI
