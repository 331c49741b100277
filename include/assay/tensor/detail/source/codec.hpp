/// Widens runs of stored elements to a type that metrics work in: float, double or element.
#pragma once

#include <assay/tensor/detail/measure/element_math.hpp>
#include <assay/tensor/detail/measure/kernel_table.hpp>
#include <assay/tensor/detail/source/decode.hpp>

#include <array>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// Calls `each(i)` for each i below `count`. At -O2 GCC vectorises only loops of a known length.
template <class Each>
[[gnu::always_inline]] inline void vectorised_loop(std::size_t count, Each each) noexcept {
    constexpr std::size_t stride = 16;
    std::size_t done = 0;
    for (; done + stride <= count; done += stride) {
        for (std::size_t i = 0; i < stride; ++i) each(done + i);
    }
    for (; done < count; ++done) each(done);
}

/// Decodes a type to the narrowest working type that holds it exactly. The other two are null.
struct codec {
    template <class Work>
    using decoder = void (*)(const std::byte* bytes, std::size_t count, Work* decoded) noexcept;

    decoder<float> to_float = nullptr;
    decoder<double> to_double = nullptr;
    decoder<element> to_element = nullptr;
};

template <dtype Type, class Work>
void decode_all(const std::byte* __restrict bytes, std::size_t count, Work* __restrict decoded) noexcept {
    vectorised_loop(count, [&](std::size_t i) { decoded[i] = decode<Type>(bytes + i * facts(Type).size); });
}

template <dtype Type>
constexpr codec make_codec() noexcept {
    using work = decltype(decode<Type>(nullptr));
    if constexpr (std::same_as<work, float>) return {.to_float = decode_all<Type, work>};
    if constexpr (std::same_as<work, double>) return {.to_double = decode_all<Type, work>};
    if constexpr (std::same_as<work, element>) return {.to_element = decode_all<Type, work>};
}

inline const codec& codec_for(dtype type) noexcept {
    static constexpr auto all = []<std::size_t... Index>(std::index_sequence<Index...>) {
        return std::array{make_codec<static_cast<dtype>(Index)>()...};
    }(std::make_index_sequence<all_dtype_facts.size()>());
    return all[static_cast<std::size_t>(type)];
}

// Each widen() returns `count` values: in `buffer`, or in place when they need no change.

/// Only for a type that float holds exactly.
inline const float* widen(dtype type, const std::byte* bytes, std::size_t count, float* buffer,
                          const kernel_set& kernels) noexcept {
    if (type == dtype::f32 && reinterpret_cast<std::uintptr_t>(bytes) % alignof(float) == 0)
        return reinterpret_cast<const float*>(bytes);
    const kernel_set::widener kernel = type == dtype::f16    ? kernels.widen_f16
                                       : type == dtype::bf16 ? kernels.widen_bf16
                                                             : nullptr;
    const std::size_t done = kernel != nullptr ? kernels.in_whole_groups(count) : 0;
    if (kernel != nullptr) kernel(bytes, done, buffer);
    codec_for(type).to_float(bytes + done * facts(type).size, count - done, buffer + done);
    return buffer;
}

/// Fills `buffer` by way of the working type `Step`, a block at a time.
template <class Step, class Work>
const Work* widen_through(dtype type, const std::byte* bytes, std::size_t count, Work* __restrict buffer,
                          const kernel_set& kernels) noexcept;

/// Of an element it keeps only the rounded real part.
inline const double* widen(dtype type, const std::byte* bytes, std::size_t count, double* buffer,
                           const kernel_set& kernels) noexcept {
    if (type == dtype::f64 && reinterpret_cast<std::uintptr_t>(bytes) % alignof(double) == 0)
        return reinterpret_cast<const double*>(bytes);
    const codec& format = codec_for(type);
    if (format.to_float != nullptr) return widen_through<float>(type, bytes, count, buffer, kernels);
    if (format.to_element != nullptr) return widen_through<element>(type, bytes, count, buffer, kernels);
    format.to_double(bytes, count, buffer);
    return buffer;
}

inline const element* widen(dtype type, const std::byte* bytes, std::size_t count, element* buffer,
                            const kernel_set& kernels) noexcept {
    const codec& format = codec_for(type);
    if (format.to_element == nullptr) return widen_through<double>(type, bytes, count, buffer, kernels);
    format.to_element(bytes, count, buffer);
    return buffer;
}

template <class Step, class Work>
const Work* widen_through(dtype type, const std::byte* bytes, std::size_t count, Work* __restrict buffer,
                          const kernel_set& kernels) noexcept {
    std::array<Step, block_size> between;
    for (std::size_t done = 0; done < count; done += block_size) {
        const std::size_t size = smaller(block_size, count - done);
        const Step* __restrict values = widen(type, bytes + done * facts(type).size, size, between.data(), kernels);
        vectorised_loop(size, [&](std::size_t i) { buffer[done + i] = Work{real_part(values[i])}; });
    }
    return buffer;
}

}  // namespace assay::inline ASSAY_ABI::detail
