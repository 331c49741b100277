/// Makes a tensor of an npy file, or of a member of an npz archive.
#pragma once

#include <assay/tensor/detail/formats/npy_header.hpp>
#include <assay/tensor/detail/source/byte_range.hpp>
#include <assay/tensor/detail/source/memory_source.hpp>
#include <assay/tensor/detail/source/reordered_source.hpp>
#include <assay/tensor/npy_options.hpp>
#include <assay/tensor/tensor.hpp>

#include <algorithm>
#include <memory>
#include <string>

namespace assay::inline ASSAY_ABI::detail {

/// Refuses the bytes that are 256 to 448 in float8_e4m3fn, and infinity or NaN in the IEEE-like float8_e4m3.
class ambiguous_e4m3_source final : public element_source {
public:
    ambiguous_e4m3_source(shared_source source, std::string name) noexcept
        : source_(std::move(source)), name_(std::move(name)) {}

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        const std::byte* const bytes = source_->read(position, count, buffer);
        const auto is_ambiguous = [](std::byte each) { return (std::to_integer<unsigned>(each) & 0x7FU) - 0x78U < 7; };
        if (std::none_of(bytes, bytes + count, is_ambiguous)) return bytes;
        throw error({name_},
                    "it holds bytes that are finite in float8_e4m3fn, but infinite or NaN in the float8_e4m3 of "
                    "ml_dtypes and JAX, which assay does not read; if you mean the former, say float8_e4m3fn");
    }

    [[nodiscard]] bool is_sequential() const noexcept override { return source_->is_sequential(); }
    void confirm() const override { source_->confirm(); }

private:
    shared_source source_;
    std::string name_;
};

/// `head` is the start of an npy file of `file_size` bytes, its header at least.
/// `source_from(offset, element_size)` gives the elements that start at that byte of the file.
template <class SourceFrom>
tensor tensor_from_npy(std::string_view head, std::uint64_t file_size, const std::string& name,
                       const npy_options& options, SourceFrom source_from) {
    const npy_preamble preamble(head, name);
    if (head.size() < preamble.data_start) throw error({name}, "the file is cut short in its header");
    npy_dict dict =
        npy_dict_parser(head.substr(preamble.dict_start, preamble.data_start - preamble.dict_start), name).parse();
    const npy_type stored_as = parse_descr(dict.descr, options.byte_type, name);
    const std::size_t element_size = facts(stored_as.type).size;
    const std::uint64_t needed = element_count(dict.shape, name) * element_size;
    if (const std::uint64_t held = file_size - preamble.data_start; held != needed) {
        throw error({name}, (held < needed ? "the file is cut short: " : "the file is longer than its header says: ") +
                                std::string(to_string(stored_as.type)) + " " + extents_text(dict.shape) + " needs " +
                                counted(needed, "byte") + " of data, and it has " + count_text(held));
    }
    shared_source data = source_from(preamble.data_start, element_size);
    if (stored_as.swapped && element_size > 1) {
        data = std::make_shared<swapped_source>(data, stored_as.type);
    }
    if (options.byte_type_is_ambiguous && dict.descr.ends_with("V1"))
        data = std::make_shared<ambiguous_e4m3_source>(data, name);
    if (dict.fortran_order && needed != 0 && !is_row_major(dict.shape, column_major_strides(dict.shape))) {
        data = std::make_shared<reordered_source>(data, element_size, dict.shape, column_major_strides(dict.shape));
    }
    return make_tensor({stored_as.type, std::move(data)}, std::move(dict.shape));
}

inline tensor npy_in(const byte_range& bytes, const std::string& name, const npy_options& options) {
    constexpr std::size_t preamble_size = 12;
    const std::string head = bytes.head(npy_preamble(bytes.head(preamble_size), name).data_start);
    return tensor_from_npy(head, bytes.size(), name, options, [&](std::size_t start, std::size_t size) {
        return bytes.part(start, bytes.size() - start, "an array").elements(size);
    });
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
                           [&](std::size_t start, std::size_t size) -> shared_source {
                               if (head->size() >= status.size)
                                   return std::make_shared<memory_source>(head->data() + start, size, head);
                               return std::make_shared<file_source>(std::move(source), start, size, status);
                           });
}

}  // namespace assay::inline ASSAY_ABI::detail
