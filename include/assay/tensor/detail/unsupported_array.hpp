/// The error for a tensor that is sound, and cannot be compared.
#pragma once

#include <assay/core/error.hpp>

#include <string>

namespace assay::inline ASSAY_ABI::detail {

/// A sound array that holds no numbers that assay compares. In a dump it is "not compared"; elsewhere it is an error.
class unsupported_array : public error {
public:
    unsupported_array(const location& place, const std::string& why) : error(place, why) {}
};

}  // namespace assay::inline ASSAY_ABI::detail
