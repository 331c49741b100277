/// The bodies of tensor/safetensors.hpp. Opt-in: link assay::json.
#pragma once

#include <assay/tensor/detail/formats/safetensors_archive.hpp>
#include <assay/tensor/safetensors.hpp>

namespace assay::inline ASSAY_ABI {

ASSAY_API safetensors_file::safetensors_file(std::filesystem::path path)
    : archive_(std::make_shared<const detail::safetensors_archive>(std::move(path))) {}

ASSAY_API std::vector<std::string> safetensors_file::names() const { return archive_->names(); }
ASSAY_API tensor safetensors_file::read(std::string_view name) const { return archive_->read(name); }

}  // namespace assay::inline ASSAY_ABI
