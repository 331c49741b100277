/// Lets a log be read more than once, even when it comes through a pipe.
#pragma once

#include <assay/io/file.hpp>

#include <filesystem>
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
        if (source.status().regular) return;
        folder_.create();
        path_ = folder_.path / "log";
        file copy = file::open(path_, O_WRONLY | O_CREAT | O_EXCL);
        copy_bytes(source, copy);
        copy.close();
    }

    [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }
    [[nodiscard]] const std::string& name() const noexcept { return name_; }

private:
    struct private_folder {
        std::filesystem::path path;

        private_folder() = default;
        private_folder(const private_folder&) = delete;
        private_folder& operator=(const private_folder&) = delete;
        ~private_folder() {
            std::error_code ignored;
            if (!path.empty()) std::filesystem::remove_all(path, ignored);
        }

        void create() {
            std::error_code problem;
            const std::filesystem::path parent = std::filesystem::temp_directory_path(problem);
            for (unsigned attempt = 0; path.empty() && (!problem || problem == std::errc::file_exists); ++attempt) {
                const std::filesystem::path candidate = parent / ("assay-pipe-" + std::to_string(attempt));
                if (std::filesystem::create_directory(candidate, problem)) path = candidate;
            }
            if (!problem) std::filesystem::permissions(path, std::filesystem::perms::owner_all, problem);
            if (problem) throw error("cannot make a temporary folder for a piped log: " + problem.message());
        }
    };

    std::filesystem::path path_;
    std::string name_;
    private_folder folder_;
};

}  // namespace assay::inline ASSAY_ABI::detail::baseline
