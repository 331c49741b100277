/// The bodies of dump/onnx_layout.hpp. Opt-in: link assay::onnx.
#pragma once

#include <assay/dump/detail/layouts/file_listing.hpp>
#include <assay/dump/onnx_layout.hpp>
#include <assay/tensor/detail/formats/onnx_file.hpp>

#include <utility>

namespace assay::inline ASSAY_ABI {

ASSAY_API dump_listing onnx_layout::list(const std::filesystem::path& file) {
    const std::string path = detail::path_text(file);
    const auto path_of = [&](const std::string& name) { return detail::file_named_by(path, name); };
    detail::onnx_file stored(detail::byte_range::of_file(path), detail::ends_with_ignoring_case(path, ".onnx"),
                             path_of);
    dump_listing found = detail::listing_of(std::move(stored.tensors), path, false);
    found.used_files.assign(stored.external_files.begin(), stored.external_files.end());
    return found;
}

}  // namespace assay::inline ASSAY_ABI
