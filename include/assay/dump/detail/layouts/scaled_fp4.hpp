/// Weights that a safetensors file holds as 4-bit floats packed into bytes, with their scales in tensors beside them.
#pragma once

#include <assay/dump/detail/layouts/original_forms.hpp>
#include <assay/tensor/detail/formats/block_formats.hpp>
#include <assay/tensor/detail/source/reordered_source.hpp>

#include <array>
#include <cstring>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Puts each group's scale before its codes, which makes a block of them.
class fp4_block_source final : public element_source {
public:
    fp4_block_source(shared_source codes, tensor scales, double factor, std::size_t code_bytes)
        : codes_(std::move(codes)), scales_(std::move(scales)), factor_(factor), code_bytes_(code_bytes) {}

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        std::vector<double> scales(count);
        scales_.read(position, scales);
        read_buffer stored;
        const std::byte* const codes = codes_->read(position * code_bytes_, count * code_bytes_, stored);
        const std::size_t size = sizeof(float) + code_bytes_;
        std::byte* const blocks = buffer.room_for(count * size);
        for (std::size_t i = 0; i < count; ++i) {
            const auto scale = static_cast<float>(scales[i] * factor_);
            std::memcpy(blocks + i * size, &scale, sizeof scale);
            std::memcpy(blocks + i * size + sizeof scale, codes + i * code_bytes_, code_bytes_);
        }
        return blocks;
    }

    [[nodiscard]] bool is_sequential() const noexcept override { return codes_->is_sequential(); }
    void confirm() const override { codes_->confirm(); }

private:
    shared_source codes_;
    tensor scales_;
    double factor_;
    std::size_t code_bytes_;
};

/// How a quantiser ends the names of one weight's parts.
struct fp4_naming {
    std::string_view codes;
    std::string_view scales;
    std::string_view factor;  ///< One more scale, for the whole weight.
    std::string_view original;
    std::string_view for_inputs{};  ///< A scale of the activations, which the original lacks.
    bool factor_divides = false;
    bool is_transposed = false;  ///< Its codes are [expert, column, group, byte].
};

/// Those of compressed-tensors, of NVIDIA's Model Optimizer, and of gpt-oss.
inline constexpr std::array<fp4_naming, 3> fp4_namings{
    {{"weight_packed", "weight_scale", "weight_global_scale", "weight", "input_global_scale", true},
     {"weight", "weight_scale", "weight_scale_2", "weight", "input_scale"},
     {"_blocks", "_scales", "", "", "", false, true}}};

/// `parts` are the codes, the scales and maybe the factor. Scales of plain bytes are powers of two.
inline tensor scaled_fp4(const std::vector<dump_entry>& parts, const fp4_naming& naming) {
    const tensor codes = parts[0].read();
    tensor scales = parts[1].read();
    if (scales.type() == dtype::u8) scales = make_tensor({dtype::f8_e8m0, data_of(scales).source}, scales.shape());
    double factor = 1;
    if (parts.size() > 2) parts[2].read().read(0, {&factor, 1});
    const block_format& format = codes.size() == 8 * scales.size() ? blocks::fp4_by_16 : blocks::fp4_by_32;
    const shared_source stored = std::make_shared<fp4_block_source>(
        data_of(codes).source, scales, naming.factor_divides ? 1 / factor : factor, format.values / 2);
    extents shape = scales.shape();
    shape.back() *= static_cast<std::int64_t>(format.values);
    tensor weights = quantised_tensor(stored, format, shape);
    if (!naming.is_transposed) return weights;
    extents strides = row_major_strides(shape);
    std::swap(shape.back(), shape.end()[-2]);
    std::swap(strides.back(), strides.end()[-2]);
    return make_tensor(
        {dtype::f32, std::make_shared<reordered_source>(data_of(weights).source, sizeof(float), shape, strides)},
        shape);
}

inline bool are_fp4_parts(const std::vector<dump_entry>& parts) try {
    const tensor codes = parts[0].read();
    const tensor scales = parts[1].read();
    return codes.type() == dtype::u8 && scales.shape().size() >= 2 && scales.size() != 0 &&
           (parts.size() < 3 || parts[2].read().size() == 1) &&
           ((codes.size() == 8 * scales.size() && scales.type() == dtype::f8_e4m3) ||
            (codes.size() == 16 * scales.size() && (scales.type() == dtype::u8 || scales.type() == dtype::f8_e8m0)));
} catch (const error&) {
    return false;  // The row of that part will say why.
}

/// Gives each weight that is stored so its original form.
inline void find_scaled_fp4(std::vector<dump_entry>& entries) {
    if (std::none_of(entries.begin(), entries.end(),
                     [](const dump_entry& each) { return contains(each.name, "_scale"); }))
        return;
    std::map<std::string, dump_entry*> by_name;
    for (dump_entry& entry : entries) by_name[entry.name] = &entry;
    for (dump_entry& entry : entries) {
        for (const fp4_naming& naming : fp4_namings) {
            if (!entry.name.ends_with(naming.codes)) continue;
            const std::string_view stem =
                std::string_view(entry.name).substr(0, entry.name.size() - naming.codes.size());
            const auto beside = [&](std::string_view ending) {
                const auto found = ending.empty() ? by_name.end() : by_name.find(concat({stem, ending}));
                return found == by_name.end() ? nullptr : found->second;
            };
            if (beside(naming.scales) == nullptr) continue;
            std::vector<dump_entry> parts{entry, *beside(naming.scales)};
            if (const dump_entry* factor = beside(naming.factor)) parts.push_back(*factor);
            if (!are_fp4_parts(parts)) continue;
            entry.original = std::make_shared<const original_form>(
                original_form{entry.name,
                              {concat({stem, naming.original})},
                              [parts, &naming] { return scaled_fp4(parts, naming); },
                              {parts[1].name, parts.back().name}});
            if (dump_entry* extra = beside(naming.for_inputs))
                extra->original = std::make_shared<const original_form>(original_form{extra->name});
        }
    }
}

}  // namespace assay::inline ASSAY_ABI::detail
