/// The bodies of tensor/npy.hpp.
#pragma once

#include <assay/io/output.hpp>
#include <assay/tensor/detail/formats/npy_data.hpp>
#include <assay/tensor/detail/formats/npy_header.hpp>
#include <assay/tensor/npy.hpp>

#include <algorithm>
#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {

ASSAY_API tensor read_npy(const std::filesystem::path& path, const npy_options& options) {
    return detail::open_npy(detail::file::open(path), options);
}

ASSAY_API void detail::save_npy(const tensor& values, const std::filesystem::path& path) {
    const tensor_data& data = data_of(values);
    const bool as_doubles = data.format->converts;
    output out = output::atomic_file(path);
    out.write(npy_header_for(as_doubles ? dtype::f64 : values.type(), values.shape()));
    constexpr std::uint64_t step = 1 << 16;
    chunk_storage storage;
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
