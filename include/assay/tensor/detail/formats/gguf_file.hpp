/// The tensors and plain metadata of a GGUF file. Standard library only.
#pragma once

#include <assay/tensor/detail/formats/block_formats.hpp>
#include <assay/tensor/detail/formats/named_tensor.hpp>
#include <assay/tensor/detail/source/byte_range.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

struct ggml_type {
    std::uint64_t id;
    dtype plain;
    const block_format* format = nullptr;  ///< Null for a plain type.

    [[nodiscard]] std::size_t block_values() const noexcept { return format != nullptr ? format->values : 1; }
    [[nodiscard]] std::size_t block_bytes() const noexcept {
        return format != nullptr ? format->bytes : facts(plain).size;
    }
};

inline constexpr std::array<ggml_type, 17> ggml_types{{{0, dtype::f32},
                                                       {1, dtype::f16},
                                                       {24, dtype::i8},
                                                       {25, dtype::i16},
                                                       {26, dtype::i32},
                                                       {27, dtype::i64},
                                                       {28, dtype::f64},
                                                       {30, dtype::bf16},
                                                       {2, dtype::f32, &blocks::q4_0},
                                                       {3, dtype::f32, &blocks::q4_1},
                                                       {6, dtype::f32, &blocks::q5_0},
                                                       {7, dtype::f32, &blocks::q5_1},
                                                       {8, dtype::f32, &blocks::q8_0},
                                                       {12, dtype::f32, &blocks::q4_k},
                                                       {13, dtype::f32, &blocks::q5_k},
                                                       {14, dtype::f32, &blocks::q6_k},
                                                       {39, dtype::f32, &blocks::mxfp4}}};

/// For the types that are not decoded.
inline std::string ggml_type_name(std::uint64_t id) {
    constexpr std::array<std::pair<std::uint64_t, std::string_view>, 16> names{{{9, "Q8_1"},
                                                                                {10, "Q2_K"},
                                                                                {11, "Q3_K"},
                                                                                {15, "Q8_K"},
                                                                                {16, "IQ2_XXS"},
                                                                                {17, "IQ2_XS"},
                                                                                {18, "IQ3_XXS"},
                                                                                {19, "IQ1_S"},
                                                                                {20, "IQ4_NL"},
                                                                                {21, "IQ3_S"},
                                                                                {22, "IQ2_S"},
                                                                                {23, "IQ4_XS"},
                                                                                {29, "IQ1_M"},
                                                                                {34, "TQ1_0"},
                                                                                {35, "TQ2_0"},
                                                                                {40, "NVFP4"}}};
    for (const auto& [known, name] : names) {
        if (known == id) return std::string(name);
    }
    return std::to_string(id);
}

struct gguf_tensor {
    std::string name;
    extents shape;  ///< Slowest axis first, as NumPy has it.
    std::uint64_t type_id;
    const ggml_type* type;  ///< Null if it is not decoded.
    std::uint64_t offset;
    std::uint64_t bytes;
    bool is_weighted = false;

    /// Each element of `stored` is one block.
    [[nodiscard]] tensor from(shared_source stored) const {
        if (type->format != nullptr) return quantised_tensor(std::move(stored), *type->format, shape, is_weighted);
        return make_tensor({type->plain, in_native_order(std::move(stored), type->plain)}, shape);
    }
};

class gguf_file {
public:
    /// Of a model in several files, only the `first` has the metadata.
    explicit gguf_file(byte_range whole, const gguf_file* first = nullptr) : file_(std::move(whole)) {
        byte_cursor header(file_, "its header");
        if (file_.size() == 0) file_.reject("the file is empty");
        if (const std::string head(header.peek(32)); header.take(4) != "GGUF")
            file_.reject("it is " + unread_format_text("", head));
        if (const std::uint64_t version = header.number(4); version != 2 && version != 3) {
            file_.reject(version != 0 && version % 0x1'0000 == 0
                             ? "it is a big-endian GGUF file, which assay does not read"
                             : "it has version " + std::to_string(version) + " of GGUF, and assay reads 2 and 3");
        }
        const std::uint64_t tensor_count = header.number(8);
        const std::uint64_t key_count = header.number(8);
        require_within(tensor_count, most_tensors_in_file, "tensors", file_.name());
        require_within(key_count, most_keys, "keys", file_.name());
        for (std::uint64_t i = 0; i < key_count; ++i) take_key(header);
        for (std::uint64_t i = 0; i < tensor_count; ++i) tensors_.push_back(take_tensor(header));
        place_tensors(header.position());
        const bool has_imatrix = !(first != nullptr ? first : this)->value("quantize.imatrix.entries_count").empty();
        for (gguf_tensor& each : tensors_) {
            // These two have no scale to search for.
            each.is_weighted = has_imatrix && each.type != nullptr && each.type->format != &blocks::q8_0 &&
                               each.type->format != &blocks::mxfp4;
        }
    }

    [[nodiscard]] const std::string& name() const noexcept { return file_.name(); }
    [[nodiscard]] const std::vector<gguf_tensor>& tensors() const noexcept { return tensors_; }

    [[nodiscard]] shared_source blocks_of(const gguf_tensor& stored) const {
        return file_.part(stored.offset, stored.bytes, stored.name).elements(stored.type->block_bytes());
    }

    /// A key's text or whole number; empty if there is none.
    [[nodiscard]] std::string value(const std::string& key) const {
        const auto found = values_.find(key);
        return found == values_.end() ? std::string() : found->second;
    }

private:
    static constexpr std::uint64_t most_keys = 65'536;
    static constexpr std::uint64_t most_array_items = 50'000'000;
    static constexpr std::uint64_t text_type = 8;
    static constexpr std::uint64_t array_type = 9;

    [[nodiscard]] std::size_t size_of(std::uint64_t type) const {
        constexpr std::array<std::size_t, 13> sizes{1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8};
        if (type >= sizes.size()) file_.reject("its header is damaged: a key has the type " + std::to_string(type));
        return sizes[static_cast<std::size_t>(type)];
    }

    void take_key(byte_cursor& header) {
        constexpr std::size_t longest_kept = 256;
        std::string key = header.text(header.number(8), longest_kept);
        const std::uint64_t type = header.number(4);
        if (type == array_type) return skip_array(header, 1);
        values_[std::move(key)] = type == text_type ? header.text(header.number(8), longest_kept)
                                                    : std::to_string(header.number(size_of(type)));
    }

    void skip_array(byte_cursor& header, std::size_t depth) {
        constexpr std::size_t deepest = 8;
        require_within(depth, deepest, "levels of arrays", file_.name());
        const std::uint64_t type = header.number(4);
        const std::uint64_t count = (std::min)(header.number(8), file_.size());
        if (size_of(type) != 0) return header.skip(count * size_of(type));
        require_within(array_items_ += count, most_array_items, "texts and arrays in its arrays", file_.name());
        for (std::uint64_t i = 0; i < count; ++i)
            type == text_type ? header.skip(header.number(8)) : skip_array(header, depth + 1);
    }

    [[nodiscard]] gguf_tensor take_tensor(byte_cursor& header) const {
        gguf_tensor made{header.text(header.number(8), longest_tensor_name + 1), {}, 0, nullptr, 0, 0};
        require_within(made.name.size(), longest_tensor_name, "bytes in a tensor's name", file_.name());
        const std::uint64_t rank = header.number(4);
        require_within(rank, most_axes, "axes in a tensor", file_.name());
        for (std::uint64_t axis = 0; axis < rank; ++axis)
            made.shape.insert(made.shape.begin(), static_cast<std::int64_t>(header.number(8)));
        made.type_id = header.number(4);
        made.offset = header.number(8);
        const std::uint64_t count = element_count(made.shape, file_.name());
        for (const ggml_type& known : ggml_types) made.type = known.id == made.type_id ? &known : made.type;
        if (made.type == nullptr) return made;
        if (static_cast<std::uint64_t>(made.shape.empty() ? 1 : made.shape.back()) % made.type->block_values() != 0)
            file_.reject("the rows of " + in_quotes(made.name) + " are not whole blocks");
        made.bytes = count / made.type->block_values() * made.type->block_bytes();
        return made;
    }

    /// Makes the offsets count from the start of the file.
    void place_tensors(std::uint64_t header_size) {
        const std::string given = value("general.alignment");
        const std::uint64_t alignment = given.empty() ? 32 : parse_integer<std::uint32_t>(given).value_or(0);
        if (alignment == 0) file_.reject("its alignment is " + in_quotes(given));
        const std::uint64_t data_start = (header_size + alignment - 1) / alignment * alignment;
        std::vector<std::pair<std::uint64_t, std::uint64_t>> stretches;
        for (gguf_tensor& each : tensors_) {
            each.offset = data_start + (std::min)(each.offset, file_.size());
            static_cast<void>(file_.part(each.offset, each.bytes, "the tensor " + in_quotes(each.name)));
            if (each.bytes != 0) stretches.emplace_back(each.offset, each.offset + each.bytes);
        }
        std::sort(stretches.begin(), stretches.end());
        const auto overlap = [](const auto& a, const auto& b) { return b.first < a.second; };
        if (std::adjacent_find(stretches.begin(), stretches.end(), overlap) != stretches.end())
            file_.reject("two of its tensors overlap");
    }

    byte_range file_;
    std::map<std::string, std::string> values_;
    std::vector<gguf_tensor> tensors_;
    std::uint64_t array_items_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail
