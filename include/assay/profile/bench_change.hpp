/// What became of a benchmark between two runs.
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/core/error.hpp>

#include <array>
#include <cstddef>
#include <string_view>

namespace assay::inline ASSAY_ABI {

enum class bench_change {
    same,  ///< Any change is smaller than the threshold.
    faster,
    slower,
    unclear,  ///< The data allow both no change and one past the threshold, or the old run has no usable result.
    added,
    removed,
    broken,  ///< It fails and did not before, or it had a usable result and is now skipped or untimed.
};

namespace detail::profile {
inline constexpr std::array<std::string_view, 7> change_names{"same",  "faster",  "slower", "unclear",
                                                              "added", "removed", "broken"};
}  // namespace detail::profile

constexpr std::string_view to_string(bench_change change) noexcept {
    return detail::profile::change_names[static_cast<std::size_t>(change)];
}

/// The reverse of to_string(). Throws for any other text.
inline bench_change parse_bench_change(std::string_view text) {
    const auto& names = detail::profile::change_names;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i] == text) return static_cast<bench_change>(i);
    }
    throw error("expected some of " + detail::join(names, ", ") + "; found " + detail::in_quotes(text));
}

}  // namespace assay::inline ASSAY_ABI
