/// Lets a log be read more than once, even when it comes through a pipe.
#pragma once

#include <assay/io/detail/files/file.hpp>
#include <assay/io/detail/files/temporary_file.hpp>

#include <filesystem>
#include <optional>
#include <string>

namespace assay::inline ASSAY_ABI::detail::baseline {

inline void copy_bytes(const file& from, const file& to) {
    std::string piece(std::size_t{1} << 20, '\0');
    while (const std::size_t size = from.read(piece.data(), piece.size())) to.write({piece.data(), size});
}

/// A regular file is used as it is. Anything else is copied into the system's temporary folder for the object's life.
class rereadable_file {
public:
    explicit rereadable_file(const std::filesystem::path& path) : path_(path), name_(path_text(path)) {
        const file source = file::open(path);
        status_ = source.status();
        if (status_.regular) return;
        copy_bytes(source, copy_.emplace().content());
        path_ = copy_->path();
    }

    [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }
    [[nodiscard]] const std::string& name() const noexcept { return name_; }

    /// Throws if the file is no longer what it was at first, since then nobody has looked at what is copied.
    void copy_to(const file& destination) const {
        const file source = file::open(path_);
        copy_bytes(source, destination);
        source.require_unchanged(status_);
    }

private:
    std::filesystem::path path_;
    std::string name_;
    file_status status_;
    std::optional<temporary_file> copy_;
};

}  // namespace assay::inline ASSAY_ABI::detail::baseline
