/// What each element type is called, and what it can hold.
#pragma once

#include <assay/core/version.hpp>

#include <array>
#include <cstddef>
#include <string_view>

namespace assay::inline ASSAY_ABI {

enum class dtype;

namespace detail {

struct dtype_facts {
    std::string_view name;
    std::string_view aliases;  ///< Other programs' names, in lower case, each between blanks.
    std::size_t size;
    int digits;   ///< Of the significand, hidden bit included; 0 for exact types.
    double tiny;  ///< The step between the values next to zero.
    double largest;
};

/// In the order of the enumeration.
inline constexpr std::array<dtype_facts, 21> all_dtype_facts{{
    {"float64", " f64 fp64 double ", 8, 53, 0x1p-1074, 0x1.fffffffffffffp1023},
    {"float32", " f32 fp32 float ", 4, 24, 0x1p-149, 0x1.fffffep127},
    {"tf32", " tfloat32 tensorfloat32 ", 4, 11, 0x1p-136, 0x1.ffcp127},
    {"float16", " f16 fp16 half ", 2, 11, 0x1p-24, 65504},
    {"bfloat16", " bf16 ", 2, 8, 0x1p-133, 0x1.fep127},
    {"float8_e4m3", " f8_e4m3 e4m3 fp8_e4m3 float8_e4m3fn ", 1, 4, 0x1p-9, 448},
    {"float8_e5m2", " f8_e5m2 e5m2 fp8_e5m2 ", 1, 3, 0x1p-16, 57344},
    {"float8_e4m3fnuz", " f8_e4m3fnuz e4m3fnuz ", 1, 4, 0x1p-10, 240},
    {"float8_e5m2fnuz", " f8_e5m2fnuz e5m2fnuz ", 1, 3, 0x1p-17, 57344},
    {"float8_e8m0", " f8_e8m0 e8m0 float8_e8m0fnu ", 1, 0, 0x1p-127, 0x1p127},
    {"int8", " i8 ", 1, 0, 1, 127},
    {"int16", " i16 ", 2, 0, 1, 32767},
    {"int32", " i32 ", 4, 0, 1, 0x1p31 - 1},
    {"int64", " i64 ", 8, 0, 1, 0x1p63},
    {"uint8", " u8 ", 1, 0, 1, 255},
    {"uint16", " u16 ", 2, 0, 1, 65535},
    {"uint32", " u32 ", 4, 0, 1, 0x1p32 - 1},
    {"uint64", " u64 ", 8, 0, 1, 0x1p64},
    {"bool", " bool_ boolean ", 1, 0, 1, 1},
    {"complex64", " c64 ", 8, 24, 0x1p-149, 0x1.fffffep127},
    {"complex128", " c128 ", 16, 53, 0x1p-1074, 0x1.fffffffffffffp1023},
}};

constexpr const dtype_facts& facts(dtype type) noexcept { return all_dtype_facts[static_cast<std::size_t>(type)]; }
constexpr bool is_exact(dtype type) noexcept { return facts(type).digits == 0; }
constexpr bool is_complex(dtype type) noexcept { return facts(type).name.starts_with("complex"); }

/// The largest relative error of one rounding to `type`.
constexpr double unit_roundoff(dtype type) noexcept {
    return is_exact(type) ? 0 : 1 / static_cast<double>(1ULL << facts(type).digits);
}

/// The one that rounds more; `a` on a tie.
constexpr dtype coarser(dtype a, dtype b) noexcept { return unit_roundoff(b) > unit_roundoff(a) ? b : a; }

}  // namespace detail

}  // namespace assay::inline ASSAY_ABI
