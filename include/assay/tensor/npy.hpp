/// Reads and writes NumPy's npy files: every version, both byte orders, Fortran order. Standard library only.
///
///     assay::write_npy("output.npy", assay::tensor(assay::tensor_view(values, {rows, columns})));
///     assay::compare(assay::read_npy("output.npy"), assay::read_npy("reference.npy"));
#pragma once

#include <assay/io/output.hpp>
#include <assay/tensor/npy_data.hpp>

#include <algorithm>
#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Reads the header, and the data when it is needed. Throws on anything but a sound array of numbers.
inline tensor read_npy(const std::filesystem::path& path, const npy_options& options = {}) {
    return detail::open_npy(detail::file::open(path), options);
}

/// Replaces the file atomically. A user's type that converts itself is saved as float64.
inline void write_npy(const std::filesystem::path& path, const tensor& values) {
    const detail::tensor_data& data = detail::data_of(values);
    const bool as_doubles = data.format->converts;
    output out = output::atomic_file(path);
    out.write(detail::npy_header_for(as_doubles ? dtype::f64 : values.type(), values.shape()));
    constexpr std::uint64_t step = 1 << 16;
    detail::chunk_storage storage;
    std::vector<double> doubles;
    for (std::uint64_t done = 0; done < values.size(); done += step) {
        const auto count = static_cast<std::size_t>((std::min)(step, values.size() - done));
        if (as_doubles) {
            doubles.resize(count);
            values.read(done, doubles);
            out.write({reinterpret_cast<const char*>(doubles.data()), count * sizeof(double)});
        } else {
            out.write({reinterpret_cast<const char*>(data.bytes(done, count, storage)), count * data.format->size});
        }
    }
    data.chunks->confirm();
    out.close();
}

}  // namespace assay::inline ASSAY_ABI
