/// The options of a log field as users write them, in the order of the enumerations' values.
#pragma once

#include <assay/core/detail/strings.hpp>

#include <array>
#include <optional>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::baseline {

inline constexpr std::array<std::string_view, 4> field_type_names{"auto", "integer", "real", "text"};
inline constexpr std::array<std::string_view, 7> reduction_names{"first", "last", "min", "max", "mean", "all", "count"};

template <class Enumeration, class Names>
std::optional<Enumeration> named_value(const Names& names, std::string_view word) noexcept {
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (equal_ignoring_case(names[i], trim(word))) return static_cast<Enumeration>(i);
    }
    return std::nullopt;
}

}  // namespace assay::inline ASSAY_ABI::detail::baseline
