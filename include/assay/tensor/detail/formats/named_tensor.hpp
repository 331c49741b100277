/// What the reader of a format finds in a file.
#pragma once

#include <assay/tensor/detail/formats/npy_header.hpp>
#include <assay/tensor/tensor.hpp>

#include <functional>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::size_t longest_tensor_name = 1024;
inline constexpr std::size_t most_tensors_in_file = 250'000;

struct named_tensor {
    std::string name;
    std::function<tensor()> read;
    bool is_decoded = true;  ///< If not, `read` throws unsupported_array.
};

/// `what` ends the sentence "it is ...".
inline named_tensor undecoded_tensor(std::string name, const std::string& file, const std::string& what) {
    const unsupported_array cause(
        {file}, concat({name.empty() ? "it" : in_quotes(name), " is ", what, ", which assay does not read"}));
    return {std::move(name), [cause]() -> tensor { throw unsupported_array(cause); }, false};
}

inline void require_within(std::uint64_t count, std::uint64_t limit, std::string_view what, const std::string& file) {
    if (count > limit) throw error({file}, concat({"it has more ", what, " than the limit of ", count_text(limit)}));
}

}  // namespace assay::inline ASSAY_ABI::detail
