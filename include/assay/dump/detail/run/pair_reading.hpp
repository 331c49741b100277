/// Opens the tensors of a pair.
#pragma once

#include <assay/dump/detail/run/pair_result.hpp>
#include <assay/dump/dump_options.hpp>
#include <assay/tensor/detail/formats/npy_data.hpp>

#include <optional>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

inline tensor read_entry(const dump_entry& entry, const dump_options& options) {
    return entry.read ? entry.read() : open_npy(file::open_named(entry.file), options.npy);
}

struct opened_pair {
    tensor actual;
    tensor expected;
};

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
    // A tensor whose shape was not saved takes its partner's.
    if (actual->size() == expected->size()) {
        if (pair.actual->shapeless) actual = make_tensor(data_of(*actual), expected->shape());
        if (pair.expected->shapeless) expected = make_tensor(data_of(*expected), actual->shape());
    }
    return {std::move(*actual), std::move(*expected)};
}

}  // namespace assay::inline ASSAY_ABI::detail
