/// Reduces a tensor to what a fingerprint keeps of it.
#pragma once

#include <assay/dump/detail/capture/capture_data.hpp>
#include <assay/tensor/detail/fingerprint/sketch_bytes.hpp>
#include <assay/tensor/detail/fingerprint/sketch_of.hpp>
#include <assay/tensor/detail/source/memory_source.hpp>
#include <assay/tensor/detail/stages.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

struct kept_tensor {
    tensor values;  ///< In memory, or a sketch.
    std::string bytes;
    std::optional<stored_noise> noise{};
};

inline kept_tensor kept_of(const tensor& given, const pass_settings& settings = {}) {
    const tensor_data& data = data_of(given);
    const auto like_given = [&](shared_source source) {
        return make_tensor({data.type, std::move(source), data.stored}, given.shape());
    };
    const std::uint64_t size = given.size() * data.element_size();
    if (size > most_fingerprint_bytes || is_sketched(given)) {
        const shared_sketch sketch = sketch_of(given, settings);
        return {like_given(std::make_shared<fingerprint_source>(nullptr, sketch, std::nullopt, "")), bytes_of(*sketch),
                noise_stored_with(given)};
    }
    const auto copy = std::make_shared<std::string>(size, '\0');
    given.read_bytes(0, std::as_writable_bytes(std::span(*copy)));
    const shared_source in_memory = std::make_shared<memory_source>(copy->data(), data.element_size(), copy);
    read_buffer buffer;
    const std::byte* bytes = swapped_unless_little_endian(in_memory, data.stored)->read(0, given.size(), buffer);
    return {like_given(in_memory), {reinterpret_cast<const char*>(bytes), copy->size()}, noise_stored_with(given)};
}

/// Replaces the noise by what the `controls` show, and says what became of each. `types` are what they were computed
/// in.
inline std::vector<control_use> measure_noise(kept_tensor& kept, std::span<const std::optional<tensor>> controls,
                                              std::span<const dtype> types, thread_pool* threads) {
    // Only sketches come out the same on every vector path.
    static constexpr kernel_set without_vectors{"scalar"};
    const measured_values measured =
        measure_values(kept.values, kept.values, controls, {}, erased_rule::of(auto_rule()), {},
                       {.threads = threads, .kernels = is_sketched(kept.values) ? nullptr : &without_vectors});
    kept.noise.reset();
    for (std::size_t i = 0; i < controls.size(); ++i) {
        if (measured.controls[i] == control_use::used)
            kept.noise = {*measured.context.noise, coarser(types[i], kept.noise ? kept.noise->control_type : types[i])};
    }
    return measured.controls;
}

}  // namespace assay::inline ASSAY_ABI::detail
