/// One element of any type, held exactly.
#pragma once

#include <assay/core/detail/linkage.hpp>

#include <cstdint>
#include <string>

namespace assay::inline ASSAY_ABI {

/// Its value is real + rest + i·imag.
struct element {
    double real = 0;
    double imag = 0;
    double rest = 0;  ///< What a 64-bit integer loses when it is rounded to `real`.
};

/// Both sides at one place.
struct element_pair {
    std::uint64_t position = 0;  ///< In row-major order, whatever the order in memory.
    element actual{};
    element expected{};
};

namespace detail {
/// The shortest text that tells a value from its neighbours in float, if it is one, or else in double.
ASSAY_API std::string shortest_text(double number);
}  // namespace detail

/// "0.5", "9007199254740993", "1-5j"
ASSAY_API std::string to_string(const element& number);

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/tensor/detail/impl/element.hpp>
#endif
