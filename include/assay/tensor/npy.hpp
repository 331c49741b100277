/// Reads and writes NumPy's npy files: every version, both byte orders, Fortran order. Standard library only.
///
///     assay::write_npy(assay::tensor_view(values, {rows, columns}), "output.npy");
///     assay::compare(assay::read_npy("output.npy"), assay::read_npy("reference.npy"));
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/tensor/npy_options.hpp>
#include <assay/tensor/tensor.hpp>

#include <filesystem>

namespace assay::inline ASSAY_ABI {

namespace detail {
ASSAY_API void save_npy(const tensor& values, const std::filesystem::path& path);
}  // namespace detail

/// Reads the header, and the data when it is needed. Throws on anything but a sound array of numbers.
ASSAY_API tensor read_npy(const std::filesystem::path& path, const npy_options& options = {});

/// Replaces the file atomically. A user's type that converts itself is saved as float64.
template <comparable_tensor Tensor>
void write_npy(const Tensor& values, const std::filesystem::path& path) {
    detail::save_npy(tensor_of(values), path);
}

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/tensor/detail/impl/npy.hpp>
#endif
