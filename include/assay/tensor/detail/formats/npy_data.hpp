/// Makes a tensor of an npy file, or of a member of an npz archive.
#pragma once

#include <assay/tensor/detail/formats/npy_header.hpp>
#include <assay/tensor/detail/source/file_chunks.hpp>
#include <assay/tensor/detail/source/reordered_chunks.hpp>
#include <assay/tensor/npy_options.hpp>
#include <assay/tensor/tensor.hpp>

#include <algorithm>
#include <memory>
#include <string>

namespace assay::inline ASSAY_ABI::detail {

/// `head` is the start of an npy file of `file_size` bytes, its header at least.
/// `data_from(offset)` gives the file's bytes from that offset on.
template <class DataFrom>
tensor tensor_from_npy(std::string_view head, std::uint64_t file_size, const std::string& name,
                       const npy_options& options, DataFrom data_from) {
    const npy_preamble preamble(head, name);
    if (head.size() < preamble.data_start) throw error({name}, "the file is cut short in its header");
    npy_dict dict =
        npy_dict_parser(head.substr(preamble.dict_start, preamble.data_start - preamble.dict_start), name).parse();
    const npy_type stored_as = parse_descr(dict.descr, options.byte_type, name);
    const codec& format = codec_for(stored_as.type);
    const std::uint64_t needed = element_count(dict.shape, name) * format.size;
    if (const std::uint64_t held = file_size - preamble.data_start; held != needed) {
        throw error({name}, (held < needed ? "the file is cut short: " : "the file is longer than its header says: ") +
                                std::string(to_string(format.type)) + " " + extents_text(dict.shape) + " needs " +
                                counted(needed, "byte") + " of data, and it has " + count_text(held));
    }
    shared_chunks data = data_from(preamble.data_start);
    if (stored_as.swapped && format.size > 1) {
        data = std::make_shared<swapped_chunks>(data, is_complex(format.type) ? format.size / 2 : format.size);
    }
    if (dict.fortran_order && needed != 0 && !is_row_major(dict.shape, column_major_strides(dict.shape))) {
        data = std::make_shared<reordered_chunks>(data, format.size, dict.shape, column_major_strides(dict.shape));
    }
    return make_tensor({&format, std::move(data)}, std::move(dict.shape));
}

inline tensor open_npy(file source, const npy_options& options) {
    const file_status status = source.status();
    const std::string name = source.name();
    if (!status.regular) throw error({name}, "not a regular file");
    // One read takes a small file whole, or else the usual header.
    constexpr std::uint64_t small_file = 1 << 16;
    constexpr std::uint64_t usual_header = 256;
    const auto head = std::make_shared<std::string>(
        static_cast<std::size_t>(status.size <= small_file ? status.size : usual_header), '\0');
    head->resize(source.read(head->data(), head->size()));
    if (const std::size_t header_size = npy_preamble(*head, name).data_start; head->size() < header_size) {
        head->resize(header_size);
        head->resize(source.read_at(0, head->data(), header_size));
    }
    return tensor_from_npy(*head, (std::max<std::uint64_t>)(status.size, head->size()), name, options,
                           [&](std::size_t start) -> shared_chunks {
                               if (head->size() >= status.size)
                                   return std::make_shared<memory_chunks>(head->data() + start, head);
                               return std::make_shared<file_chunks>(std::move(source), start, status);
                           });
}

}  // namespace assay::inline ASSAY_ABI::detail
