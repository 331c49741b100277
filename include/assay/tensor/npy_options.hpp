/// What can be chosen about reading npy data, in files and in npz archives.
#pragma once

#include <assay/tensor/dtype.hpp>

#include <optional>
#include <string_view>

namespace assay::inline ASSAY_ABI {

struct npy_options {
    std::optional<dtype> byte_type{};  ///< What "V1" elements are: ml_dtypes saves most 8-bit floats without a name.
    /// `byte_type` was given as "float8_e4m3". That is assay's name for the type without infinities, and ml_dtypes'
    /// for the one with them, so a byte on which the two disagree is an error.
    bool byte_type_is_ambiguous = false;
};

/// The options for a type's name as a user gave it; nothing if it is no type's.
inline std::optional<npy_options> parse_byte_type(std::string_view name) {
    const std::optional<dtype> type = parse_dtype(name);
    if (!type) return std::nullopt;
    return npy_options{type, detail::ends_with_ignoring_case(detail::trim(name), "float8_e4m3")};
}

}  // namespace assay::inline ASSAY_ABI
