/// What libxlsxwriter needs around it: a file that it can open by name, and a locale whose decimal sign is a point.
#pragma once

#include <assay/io/file.hpp>
#include <assay/io/output.hpp>

#include <clocale>
#include <filesystem>
#include <string>
#include <system_error>

namespace assay::inline ASSAY_ABI::detail {

/// A new file in the temporary folder, gone with the object. With /proc, even a killed process leaves nothing.
class named_scratch_file {
public:
    named_scratch_file() {
        std::error_code problem;
        const std::filesystem::path folder = std::filesystem::temp_directory_path(problem);
        if (problem) throw error("cannot use the temporary folder: " + problem.message());
        for (unsigned attempt = 0; !file_.is_open(); ++attempt) {
            listed_ = folder / ("assay-" + std::to_string(attempt) + ".tmp");
            path_ = path_text(listed_);
            file_ = file::try_open(listed_.c_str(), O_RDWR | O_CREAT | O_EXCL, path_);
            if (!file_.is_open() && errno != EEXIST) throw_system_failure(path_, "write");
        }
        const std::string unlisted = "/proc/self/fd/" + std::to_string(file_.descriptor());
        if (std::filesystem::exists(unlisted, problem) && std::filesystem::remove(listed_, problem)) {
            path_ = unlisted;
            listed_.clear();
        }
    }

    named_scratch_file(const named_scratch_file&) = delete;
    named_scratch_file& operator=(const named_scratch_file&) = delete;

    ~named_scratch_file() {
        file_ = {};
        std::error_code ignored;
        if (!listed_.empty()) std::filesystem::remove(listed_, ignored);
    }

    [[nodiscard]] const std::string& path() const noexcept { return path_; }

    void copy_to(output& destination) const {
        std::string block(std::size_t{1} << 16, '\0');
        std::uint64_t offset = 0;
        while (const std::size_t size = file_.read_at(offset, block.data(), block.size())) {
            destination.write(std::string_view(block).substr(0, size));
            offset += size;
        }
    }

private:
    file file_;
    std::string path_;
    std::filesystem::path listed_;
};

/// While it lives, this thread's printf writes 0.5 whatever locale the host program chose.
class plain_number_locale {
public:
    plain_number_locale() = default;
    plain_number_locale(const plain_number_locale&) = delete;
    plain_number_locale& operator=(const plain_number_locale&) = delete;

#if defined(LC_ALL_MASK)
    ~plain_number_locale() {
        ::uselocale(before_);
        if (plain_ != locale_t{}) ::freelocale(plain_);
    }

private:
    locale_t plain_ = ::newlocale(LC_ALL_MASK, "C", locale_t{});
    locale_t before_ = ::uselocale(plain_);
#endif
};

}  // namespace assay::inline ASSAY_ABI::detail
