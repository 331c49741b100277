/// The result of comparing two tensors.
#pragma once

#include <assay/tensor/rule.hpp>
#include <assay/tensor/shape.hpp>

#include <iosfwd>
#include <string>

namespace assay::inline ASSAY_ABI {

struct comparison {
    bool passed = false;
    std::string message{};   ///< All of the result, in a few lines for people.
    std::string cause{};     ///< Of a failure: "scale", "region", "unknown", ...
    std::string evidence{};  ///< One sentence that bears out the cause.
    extents worst_index{};   ///< Of the largest absolute error.
    assay::judgement judgement{};
    tensor_statistics statistics{};

    explicit operator bool() const noexcept { return passed; }

    template <class Traits>
    friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                                        const comparison& result) {
        return stream << result.message;
    }
};

}  // namespace assay::inline ASSAY_ABI
