/// Reads NumPy's npz archives, stored or deflated, of any size in bounded memory. Opt-in: link assay::zip.
///
///     const assay::npz_file outputs("outputs.npz");
///     assay::compare(outputs.read("logits"), assay::read_npy("logits.npy"));
#pragma once

#include <assay/tensor/detail/formats/npz_archive.hpp>
#include <assay/tensor/npy.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Any thread may read from it, and its tensors outlive it.
class npz_file {
public:
    /// Reads the archive's directory.
    explicit npz_file(const std::filesystem::path& path, const npy_options& options = {})
        : archive_(path, options, std::make_shared<detail::zip_pool>()) {}

    [[nodiscard]] std::vector<std::string> names() const { return archive_.names(); }

    /// Throws on anything but a sound array of numbers. A large member's CRC is checked when its end is read.
    [[nodiscard]] tensor read(std::string_view name) const { return archive_.read(name); }

private:
    detail::npz_archive archive_;
};

}  // namespace assay::inline ASSAY_ABI
