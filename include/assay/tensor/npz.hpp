/// Reads NumPy's npz archives, stored or deflated, of any size in bounded memory. Opt-in: link assay::zip.
///
///     const assay::npz_file outputs("outputs.npz");
///     assay::compare(outputs.read("logits"), assay::read_npy("logits.npy"));
#pragma once

#include <assay/tensor/npy.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {

namespace detail {
class npz_archive;
}  // namespace detail

/// Any thread may read from it, and its tensors outlive it.
class npz_file {
public:
    /// Reads the archive's directory.
    ASSAY_API explicit npz_file(const std::filesystem::path& path, const npy_options& options = {});

    [[nodiscard]] ASSAY_API std::vector<std::string> names() const;

    /// Throws on anything but a sound array of numbers. A large member's CRC is checked when its end is read.
    [[nodiscard]] ASSAY_API tensor read(std::string_view name) const;

private:
    std::shared_ptr<const detail::npz_archive> archive_;
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/tensor/detail/impl/npz.hpp>
#endif
