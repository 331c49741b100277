/// The element types.
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/tensor/detail/dtype_facts.hpp>

#include <cstddef>
#include <optional>
#include <string_view>

namespace assay::inline ASSAY_ABI {

/// tf32 is stored as f32; it serves to name a compute precision.
enum class dtype {
    f64,
    f32,
    tf32,
    f16,
    bf16,
    f8_e4m3,
    f8_e5m2,
    f8_e4m3fnuz,
    f8_e5m2fnuz,
    f8_e8m0,
    i8,
    i16,
    i32,
    i64,
    u8,
    u16,
    u32,
    u64,
    boolean,
    c64,
    c128,
};

/// NumPy's name: "float32".
constexpr std::string_view to_string(dtype type) noexcept { return detail::facts(type).name; }

/// Takes the names of NumPy, PyTorch, MindSpore and safetensors, in any letter case: "bf16", "torch.bfloat16".
inline std::optional<dtype> parse_dtype(std::string_view name) {
    const std::string word = detail::lower_case(detail::trim(name.substr(name.rfind('.') + 1)));
    const std::string alias = ' ' + word + ' ';
    for (std::size_t i = 0; i < detail::all_dtype_facts.size(); ++i) {
        const detail::dtype_facts& known = detail::all_dtype_facts[i];
        if (known.name == word || detail::contains(known.aliases, alias)) return static_cast<dtype>(i);
    }
    return std::nullopt;
}

}  // namespace assay::inline ASSAY_ABI
