/// Opens the tensors of a pair.
#pragma once

#include <assay/core/detail/memory_gate.hpp>
#include <assay/dump/detail/layouts/raw_bytes.hpp>
#include <assay/dump/detail/run/pair_result.hpp>
#include <assay/dump/dump_options.hpp>
#include <assay/tensor/detail/formats/npy_data.hpp>
#include <assay/tensor/detail/measure/element_math.hpp>
#include <assay/tensor/detail/measure/pass.hpp>
#include <assay/tensor/detail/source/derived_source.hpp>
#include <assay/tensor/detail/stages.hpp>

#include <optional>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline tensor read_entry(const dump_entry& entry, const dump_options& options) {
    return entry.read ? entry.read() : open_npy(file::open_named(entry.file), options.npy);
}

struct opened_pair {
    tensor actual;
    tensor expected;
    std::vector<std::optional<tensor>> controls{};
    std::optional<double> update_rounding{};  ///< Set if all of them are updates: see pair_context.
};

inline std::uint64_t bytes_for_pass(const std::vector<std::optional<tensor>>& controls) noexcept {
    std::uint64_t bytes = 0;
    for (const std::optional<tensor>& each : controls) bytes += each ? bytes_for_pass(*each) : 0;
    return bytes;
}

/// Nothing if the run lacks the tensor, or holds something else under its name. A damaged file is an error.
inline std::optional<tensor> open_other(const dump_entry* entry, const tensor& expected, const dump_options& options) {
    if (entry == nullptr || !has_values(*entry)) return std::nullopt;
    try {
        const tensor other = read_entry(*entry, options);
        if (entry->typeless) return bytes_like(other, entry->file, expected, options.npy.byte_type);
        return entry->shapeless && other.size() == expected.size() ? make_tensor(data_of(other), expected.shape())
                                                                   : other;
    } catch (const unsupported_array&) {
        return std::nullopt;
    }
}

/// Makes each tensor its difference from the weights `before`.
inline void take_updates(opened_pair& pair, const tensor& before) {
    const dtype stored = coarser(pair.actual.type(), pair.expected.type());
    if (before.shape() != pair.expected.shape() || pair.actual.shape() != before.shape() || is_exact(stored) ||
        is_complex(stored))
        return;
    const tensor_statistics weights =
        measure_values(before, pair.expected, {}, {}, erased_rule::of(auto_rule()), {}, {}).statistics;
    // Unrelated weights are √2 apart. Taking that for an update would hide any fault.
    if (weights.count >= many_elements && weights.rel_l2 > 1.2) return;
    const double rms = weights.actual.l2norm / std::sqrt(static_cast<double>(larger<std::uint64_t>(weights.count, 1)));
    // Each step rounds the weights anew, so a few roundings are allowed for.
    pair.update_rounding = larger(8 * unit_roundoff(stored) * rms, facts(stored).tiny);
    const auto update_of = [&](const tensor& after) {
        return derived_from(std::array{after, before}, [](std::uint64_t, const std::array<double, 2>& both) {
            return is_finite(both[1]) ? both[0] - both[1] : both[0];
        });
    };
    pair.actual = update_of(pair.actual);
    pair.expected = update_of(pair.expected);
    for (std::optional<tensor>& control : pair.controls) {
        if (control && control->shape() == before.shape()) control = update_of(*control);
    }
}

/// Throws unsupported_array only if neither side holds numbers: numbers on one side alone are a real difference.
inline opened_pair open_pair(const entry_pair& pair, const dump_options& options) {
    std::optional<unsupported_array> unsupported;
    const auto open = [&](const dump_entry& entry) -> std::optional<tensor> {
        try {
            return read_entry(entry, options);
        } catch (const unsupported_array& cause) {
            unsupported = cause;
            return std::nullopt;
        }
    };
    std::optional<tensor> actual = open(*pair.actual);
    std::optional<tensor> expected = open(*pair.expected);
    if (!actual && !expected) throw unsupported_array(*unsupported);
    if (!actual || !expected) throw error(unsupported->what());
    give_types(*actual, *expected, *pair.actual, *pair.expected, options.npy.byte_type);
    // A tensor whose shape was not saved takes its partner's.
    if (actual->size() == expected->size()) {
        if (pair.actual->shapeless) actual = make_tensor(data_of(*actual), expected->shape());
        if (pair.expected->shapeless) expected = make_tensor(data_of(*expected), actual->shape());
    }
    opened_pair opened{std::move(*actual), std::move(*expected)};
    for (std::size_t i = 0; i < options.controls.size(); ++i)
        opened.controls.push_back(open_other(pair.others[i], opened.expected, options));
    if (!options.before) return opened;
    if (const std::optional<tensor> before = open_other(pair.others.back(), opened.expected, options))
        take_updates(opened, *before);
    return opened;
}

}  // namespace assay::inline ASSAY_ABI::detail
