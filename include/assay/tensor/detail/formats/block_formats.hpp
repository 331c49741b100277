/// Decodes the blocks of ggml's quantised types, and packed 4-bit floats.
#pragma once

#include <assay/tensor/detail/source/decode.hpp>
#include <assay/tensor/detail/source/quantised_source.hpp>
#include <assay/tensor/tensor.hpp>

#include <array>
#include <cmath>

namespace assay::inline ASSAY_ABI::detail {

namespace blocks {

/// The most that float16 rounds a very small scale by.
inline constexpr float scale_underflow = 0x1p-25F;

inline unsigned byte_at(const std::byte* bytes, std::size_t i) noexcept { return std::to_integer<unsigned>(bytes[i]); }

inline float half_at(const std::byte* bytes) noexcept {
    return decode_small_float<16, 10, 15, 0x7C00>(byte_at(bytes, 0) | byte_at(bytes, 1) << 8U);
}

/// Of 32 codes in 16 bytes: first the low halves, then the high ones.
inline unsigned nibble_at(const std::byte* bytes, std::size_t i) noexcept {
    return byte_at(bytes, i % 16) >> (i / 16 * 4) & 15U;
}

inline void decode_q8_0(const std::byte* block, decoded_block& out) noexcept {
    const float scale = half_at(block);
    for (std::size_t i = 0; i < 32; ++i) out.values[i] = scale * static_cast<float>(load<std::int8_t>(block + 2 + i));
    std::fill_n(out.steps.begin(), 32, std::abs(scale));
    out.slack = 128 * scale_underflow;
}

/// Q4_0 and Q5_0, whose codes are centred, and Q4_1 and Q5_1, which store their least value.
template <unsigned Bits, bool HasLeast>
void decode_linear(const std::byte* block, decoded_block& out) noexcept {
    const float scale = half_at(block);
    const float least = HasLeast ? half_at(block + 2) : -scale * (1U << (Bits - 1));
    const std::byte* const fifth_bits = block + (HasLeast ? 4 : 2);
    const std::byte* const nibbles = fifth_bits + (Bits == 5 ? 4 : 0);
    for (std::size_t i = 0; i < 32; ++i) {
        const unsigned fifth = Bits == 5 ? byte_at(fifth_bits, i / 8) >> (i % 8) & 1U : 0;
        out.values[i] = scale * static_cast<float>(nibble_at(nibbles, i) | fifth << 4U) + least;
    }
    std::fill_n(out.steps.begin(), 32, std::abs(scale));
    out.slack = 32 * scale_underflow + std::abs(least) * 0x1p-11F;
}

/// Q4_K and Q5_K: eight groups of 32, each with a scale and an offset of six bits.
template <unsigned Bits>
void decode_k(const std::byte* block, decoded_block& out) noexcept {
    const float scale_unit = half_at(block);
    const float offset_unit = half_at(block + 2);
    const std::byte* const packed = block + 4;
    const std::byte* const fifth_bits = block + 16;
    const std::byte* const nibbles = fifth_bits + (Bits == 5 ? 32 : 0);
    for (std::size_t group = 0; group < 8; ++group) {
        const auto six_bits = [&](std::size_t which) {  // 0 is the scale's, and 1 the offset's.
            const unsigned own = byte_at(packed, group % 4 + 4 * which);
            return static_cast<float>(group < 4 ? own & 63U
                                                : (byte_at(packed, group + 4) >> (4 * which) & 15U) | own >> 6U << 4U);
        };
        const float scale = scale_unit * six_bits(0);
        const float offset = offset_unit * six_bits(1);
        for (std::size_t i = 0; i < 32; ++i) {
            const unsigned low = byte_at(nibbles, group / 2 * 32 + i) >> (group % 2 * 4) & 15U;
            const unsigned fifth = Bits == 5 ? byte_at(fifth_bits, i) >> group & 1U : 0;
            out.values[group * 32 + i] = scale * static_cast<float>(low | fifth << 4U) - offset;
            out.steps[group * 32 + i] = std::abs(scale);
        }
    }
    out.slack = (std::abs(scale_unit) / 2 + 64 * scale_underflow) * (1U << Bits) + std::abs(offset_unit) / 2;
}

/// Sixteen groups of 16, each with a scale of eight bits.
inline void decode_q6_k(const std::byte* block, decoded_block& out) noexcept {
    const float scale_unit = half_at(block + 208);
    for (std::size_t first = 0; first < 256; first += 16) {
        const float scale = scale_unit * static_cast<float>(load<std::int8_t>(block + 192 + first / 16));
        const std::size_t quarter = first % 128 / 32;
        const std::byte* const lows = block + first / 128 * 64 + first % 64;
        const std::byte* const highs = block + 128 + first / 128 * 32 + first % 32;
        for (std::size_t i = 0; i < 16; ++i) {
            const unsigned low = byte_at(lows, i) >> (quarter / 2 * 4) & 15U;
            const unsigned high = byte_at(highs, i) >> (2 * quarter) & 3U;
            out.values[first + i] = scale * (static_cast<float>(low | high << 4U) - 32);
            out.steps[first + i] = std::abs(scale);
        }
    }
    out.slack = (std::abs(scale_unit) + 128 * scale_underflow) * 32;
}

/// A sign and three bits. The last step also stands for the values up to 8 that a scale of a power of two cuts off.
inline void put_e2m1(unsigned code, float scale, decoded_block& out, std::size_t i) noexcept {
    static constexpr std::array sizes{0.0F, 0.5F, 1.0F, 1.5F, 2.0F, 3.0F, 4.0F, 6.0F};
    static constexpr std::array steps{0.5F, 0.5F, 0.5F, 0.5F, 0.75F, 1.0F, 1.5F, 2.5F};
    out.values[i] = (code < 8 ? scale : -scale) * sizes[code % 8];
    out.steps[i] = std::abs(scale) * steps[code % 8];
}

inline void decode_mxfp4(const std::byte* block, decoded_block& out) noexcept {
    const float scale = decode_e8m0(byte_at(block, 0));
    for (std::size_t i = 0; i < 32; ++i) put_e2m1(nibble_at(block + 1, i), scale, out, i);
    out.slack = 0;
    out.mx_scale = scale;
}

/// `Count` neighbours, two to a byte and the even one low, after a float32 scale in this machine's order if `IsScaled`.
template <std::size_t Count, bool IsScaled>
void decode_fp4(const std::byte* block, decoded_block& out) noexcept {
    const float scale = IsScaled ? load<float>(block) : 1;
    const std::byte* const codes = block + (IsScaled ? sizeof(float) : 0);
    for (std::size_t i = 0; i < Count; ++i) put_e2m1(byte_at(codes, i / 2) >> (i % 2 * 4) & 15U, scale, out, i);
    out.slack = 0;
    if constexpr (Count == 32) out.mx_scale = scale;
}

/// FP4's steps are so wide that two of them would excuse a doubled scale. MXFP4 is furthest off where it stores 8 as 6,
/// and NVFP4 where its least scale is rounded down by a third, which stores 9 as 6.
inline constexpr double mxfp4_steps = 0.8;
inline constexpr double nvfp4_steps = 1.2;

inline constexpr block_format q8_0{"Q8_0", 32, 34, 0.0054, decode_q8_0};
inline constexpr block_format q4_0{"Q4_0", 32, 18, 0.086, decode_linear<4, false>};
inline constexpr block_format q4_1{"Q4_1", 32, 20, 0.078, decode_linear<4, true>};
inline constexpr block_format q5_0{"Q5_0", 32, 22, 0.043, decode_linear<5, false>};
inline constexpr block_format q5_1{"Q5_1", 32, 24, 0.038, decode_linear<5, true>};
inline constexpr block_format q4_k{"Q4_K", 256, 144, 0.072, decode_k<4>};
inline constexpr block_format q5_k{"Q5_K", 256, 176, 0.036, decode_k<5>};
inline constexpr block_format q6_k{"Q6_K", 256, 210, 0.018, decode_q6_k};
inline constexpr block_format mxfp4{"MXFP4", 32, 17, 0.115, decode_mxfp4, mxfp4_steps};
inline constexpr block_format fp4{"FP4", 2, 1, 0.15, decode_fp4<2, false>};
inline constexpr block_format fp4_by_16{"NVFP4", 16, 12, 0.095, decode_fp4<16, true>, nvfp4_steps};
inline constexpr block_format fp4_by_32{"MXFP4", 32, 20, 0.115, decode_fp4<32, true>, mxfp4_steps};

}  // namespace blocks

inline tensor quantised_tensor(shared_source stored, const block_format& format, extents shape,
                               bool is_weighted = false) {
    return make_tensor({dtype::f32, std::make_shared<quantised_source>(std::move(stored), format, is_weighted)},
                       std::move(shape));
}

}  // namespace assay::inline ASSAY_ABI::detail
