/// The bodies of testing/stored_baseline.hpp.
#pragma once

#include <assay/io/detail/files/file.hpp>
#include <assay/testing/stored_baseline.hpp>

#include <cstdlib>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

inline bool baseline_updates_wanted() noexcept {
    const char* setting = std::getenv("ASSAY_UPDATE_BASELINES");
    return setting != nullptr && std::string_view(setting) == "1";
}

inline std::string full_path_text(const std::filesystem::path& path) {
    return path_text(std::filesystem::absolute(path));
}

using comparer = function_ref<comparison(const tensor&)>;

inline comparison compare_with_file(const std::optional<std::filesystem::path>& file, comparer compare_to) {
    if (!file) return {.message = "there is no baseline"};
    try {
        comparison result = compare_to(read_npy(*file));
        result.message.append("\n  baseline: ").append(full_path_text(*file));
        return result;
    } catch (const error& problem) {
        return {.message = std::string("the baseline cannot be used: ") + problem.what()};
    }
}

inline comparison update_baseline(const std::filesystem::path& file, const tensor& actual, comparer compare_to) {
    // The default rule refuses all NaN, which the test's own rule may let pass.
    comparison result = assay::compare(actual, actual);
    if (result) result = compare_to(actual);
    if (!result) {
        result.message = "no baseline was written, since this tensor would fail against itself: " + result.message;
        return result;
    }
    std::error_code left_to_the_write;
    std::filesystem::create_directories(file.parent_path(), left_to_the_write);
    write_npy(actual, file);
    result.message = "wrote the baseline " + full_path_text(file);
    return result;
}

ASSAY_API comparison compare_with_baseline(const tensor& actual, const std::optional<std::filesystem::path>& found,
                                           const std::filesystem::path& own_path, comparer compare_to) {
    comparison result = compare_with_file(found, compare_to);
    if (result) return result;
    if (baseline_updates_wanted()) return update_baseline(own_path, actual, compare_to);
    result.message.append("\n  to accept this result, run the test with ASSAY_UPDATE_BASELINES=1, which writes ")
        .append(full_path_text(own_path));
    return result;
}

}  // namespace assay::inline ASSAY_ABI::detail
