/// Reads safetensors files. Opt-in: link assay::json.
///
///     const assay::safetensors_file weights("model.safetensors");
///     assay::compare(output, weights.read("logits"));
#pragma once

#include <assay/tensor/tensor.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {

namespace detail {
class safetensors_archive;
}  // namespace detail

class safetensors_file {
public:
    /// Reads the header, and throws unless its tensors tile the rest of the file exactly.
    ASSAY_API explicit safetensors_file(std::filesystem::path path);

    [[nodiscard]] ASSAY_API std::vector<std::string> names() const;
    [[nodiscard]] ASSAY_API tensor read(std::string_view name) const;

private:
    std::shared_ptr<const detail::safetensors_archive> archive_;
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/tensor/detail/impl/safetensors.hpp>
#endif
