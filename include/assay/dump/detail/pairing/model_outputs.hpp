/// A model's outputs are what its caller gets. It is not enough that the other run has their values somewhere.
#pragma once

#include <assay/core/detail/function_ref.hpp>
#include <assay/dump/detail/lineup/mesh.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline bool is_model_output(const dump_entry& entry) noexcept { return attribute_of(entry, "role") == "output"; }

/// Their places, in the order in which the model returns them.
inline std::vector<std::size_t> model_outputs(std::span<const dump_entry> entries) {
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        if (is_model_output(entries[i])) places.push_back(i);
    }
    const auto index_at = [&](std::size_t place) {
        return parse_integer<std::size_t>(attribute_of(entries[place], "output_index")).value_or(0);
    };
    std::stable_sort(places.begin(), places.end(),
                     [&](std::size_t a, std::size_t b) { return index_at(a) < index_at(b); });
    return places;
}

struct stray_output {
    std::size_t place = 0;
    std::optional<std::size_t> out_of_turn{};  ///< The other run's output with these values, if one is free.
};

/// The first of the `due` outputs that the `others` lack, or have in another order.
inline std::optional<stray_output> first_stray_output(const std::vector<std::size_t>& due,
                                                      std::vector<std::size_t> others, bool allows_missing,
                                                      function_ref<bool(std::size_t, std::size_t)> are_partners) {
    auto next = others.begin();
    for (const std::size_t place : due) {
        const auto is_partner = [&](std::size_t other) { return are_partners(place, other); };
        if (const auto later = std::find_if(next, others.end(), is_partner); later != others.end()) {
            next = others.erase(later);
            continue;
        }
        if (const auto earlier = std::find_if(others.begin(), next, is_partner); earlier != next)
            return stray_output{place, *earlier};
        if (!allows_missing) return stray_output{place};
    }
    return std::nullopt;
}

}  // namespace assay::inline ASSAY_ABI::detail
