/// Gives raw bytes the type and shape of the tensor that they are compared with.
#pragma once

#include <assay/dump/layout.hpp>
#include <assay/tensor/detail/shape_math.hpp>
#include <assay/tensor/detail/source/byte_range.hpp>

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

inline tensor bytes_as(const tensor& bytes, dtype type, extents shape) {
    const shared_source elements = std::make_shared<regrouped_source>(data_of(bytes).source, 0, facts(type).size);
    return make_tensor({type, in_native_order(elements, type)}, std::move(shape));
}

/// With one axis, for lack of a partner's shape.
inline tensor flat_bytes_as(const tensor& bytes, const std::string& file, dtype type) {
    const std::size_t size = facts(type).size;
    if (bytes.size() % size != 0) throw error({file}, concat({"its size does not fit the type ", to_string(type)}));
    return bytes_as(bytes, type, {static_cast<std::int64_t>(bytes.size() / size)});
}

/// They have the type `named` if there is one and it fits; else the partner's. Throws if neither fits.
inline tensor bytes_like(const tensor& bytes, const std::string& file, const tensor& partner,
                         std::optional<dtype> named) {
    for (const dtype type : {named.value_or(partner.type()), partner.type()}) {
        if (bytes.size() == partner.size() * facts(type).size) return bytes_as(bytes, type, partner.shape());
    }
    const bool is_other_type = partner.size() != 0 && bytes.size() % partner.size() == 0 && bytes.size() != 0;
    throw error({file}, concat({"it has ", counted(bytes.size(), "raw byte"), ", and its partner, ",
                                to_string(partner.type()), " ", extents_text(partner.shape()), ", needs ",
                                count_text(partner.size() * facts(partner.type()).size),
                                is_other_type ? "; if it has another type, name that with --byte-type" : ""}));
}

inline bool are_same_bytes(const tensor& a, const tensor& b) {
    constexpr std::uint64_t step = 1 << 20;
    read_buffer of_a;
    read_buffer of_b;
    for (std::uint64_t at = 0; at < a.size() && a.size() == b.size(); at += step) {
        const auto size = static_cast<std::size_t>((std::min)(step, a.size() - at));
        if (std::memcmp(data_of(a).source->read(at, size, of_a), data_of(b).source->read(at, size, of_b), size) != 0)
            return false;
    }
    return a.size() == b.size();
}

/// `actual` and `expected` are what the two entries read. `named` is the type that the user gave, if any.
inline void give_types(tensor& actual, tensor& expected, const dump_entry& of_actual, const dump_entry& of_expected,
                       std::optional<dtype> named) {
    if (of_actual.typeless && of_expected.typeless) {
        // Without a type, a rounding error cannot be told from a fault.
        if (!named && !are_same_bytes(actual, expected))
            throw error({of_actual.file},
                        "both sides are raw bytes, and they differ; name their type with --byte-type");
        expected = flat_bytes_as(expected, of_expected.file, named.value_or(dtype::u8));
    } else if (of_expected.typeless) {
        expected = bytes_like(expected, of_expected.file, actual, named);
    }
    if (of_actual.typeless) actual = bytes_like(actual, of_actual.file, expected, named);
}

}  // namespace assay::inline ASSAY_ABI::detail
