/// What the baselines of tensors and of runs share in being updated.
#pragma once

#include <assay/io/detail/files/file.hpp>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

inline bool baseline_updates_wanted() noexcept {
    const char* setting = std::getenv("ASSAY_UPDATE_BASELINES");
    return setting != nullptr && std::string_view(setting) == "1";
}

inline std::string full_path_text(const std::filesystem::path& path) {
    return path_text(std::filesystem::absolute(path));
}

inline std::string how_to_accept(const std::filesystem::path& own_path) {
    return "run the test with ASSAY_UPDATE_BASELINES=1, which writes " + full_path_text(own_path);
}

inline void make_folder_for(const std::filesystem::path& file) {
    std::error_code left_to_the_write;
    std::filesystem::create_directories(file.parent_path(), left_to_the_write);
}

}  // namespace assay::inline ASSAY_ABI::detail
