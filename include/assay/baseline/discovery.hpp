/// Lists the tests of a tree and their logs, as a naming policy tells them. Standard library only.
///
///     for (const assay::found_log& log : assay::find_logs("tests", assay::dotted_naming{}).logs) use(log.path);
///
/// Tests may nest. Links are followed, and a folder that several paths lead to is listed once.
#pragma once

#include <assay/baseline/naming.hpp>
#include <assay/core/detail/function_ref.hpp>
#include <assay/core/detail/linkage.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct found_log {
    std::string path{};  ///< From the root, with forward slashes.
    std::string test{};  ///< Its folder, likewise; "." for the root itself.
    assay::platform platform{};
};

struct unreadable_folder {
    std::string path{};
    std::string problem{};
};

struct log_listing {
    std::filesystem::path root{};
    std::vector<std::string> axes{};
    std::vector<found_log> logs{};  ///< By test, then by path, bytewise.
    std::vector<unreadable_folder> unreadable{};
};

namespace detail::baseline {
ASSAY_API void list_logs(log_listing& found, function_ref<bool(std::string_view)> marks_test,
                         function_ref<std::optional<platform>(std::string_view)> parse);
}  // namespace detail::baseline

/// Throws only when `root` itself cannot be listed. A `root` that is a file is the one log, whatever its name.
template <log_naming Naming = dotted_naming>
log_listing find_logs(const std::filesystem::path& root, const Naming& naming = {}) {
    log_listing found{root, naming.axis_names()};
    detail::baseline::list_logs(
        found, [&](std::string_view path) { return naming.marks_test(path); },
        [&](std::string_view path) { return naming.parse(path); });
    return found;
}

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/baseline/detail/impl/discovery.hpp>
#endif
