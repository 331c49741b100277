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
    output out = output::atomic_file(path);
    out.write(npy_header_for(data.stored, values.shape()));
    constexpr std::uint64_t step = 1 << 16;
    read_buffer buffer;
    for (std::uint64_t done = 0; done < values.size(); done += step) {
        const auto count = static_cast<std::size_t>((std::min)(step, values.size() - done));
        out.write({reinterpret_cast<const char*>(data.source->read(done, count, buffer)), count * data.element_size()});
    }
    data.source->confirm();
    out.close();
}

}  // namespace assay::inline ASSAY_ABI
