/// Reads and writes NumPy's npy files: every version, both byte orders, Fortran order. Standard library only.
///
///     assay::write_npy(assay::tensor_view(values, {rows, columns}), "output.npy");
///     assay::compare(assay::read_npy("output.npy"), assay::read_npy("reference.npy"));
#pragma once

#include <assay/tensor/detail/formats/npy_data.hpp>
#include <assay/tensor/detail/formats/npy_saving.hpp>

#include <filesystem>

namespace assay::inline ASSAY_ABI {

/// Reads the header, and the data when it is needed. Throws on anything but a sound array of numbers.
inline tensor read_npy(const std::filesystem::path& path, const npy_options& options = {}) {
    return detail::open_npy(detail::file::open(path), options);
}

/// Replaces the file atomically. A user's type that converts itself is saved as float64.
template <comparable_tensor Tensor>
void write_npy(const Tensor& values, const std::filesystem::path& path) {
    detail::save_npy(detail::as_tensor(values), path);
}

}  // namespace assay::inline ASSAY_ABI
