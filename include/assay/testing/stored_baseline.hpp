/// Compares a tensor with an npy file that is kept beside the tests. Standard library only.
///
///     assay::compare(output, assay::stored_baseline("baselines/gemm"));   // baselines/gemm.npy
///     assay::compare(output, assay::stored_baseline("baselines/gemm", {{"device", "gpu"}}));
///     // baselines/gemm.gpu.npy if there is one, else baselines/gemm.npy
///
/// With ASSAY_UPDATE_BASELINES=1 in the environment, a baseline that is missing or fails is written instead.
#pragma once

#include <assay/baseline/naming.hpp>
#include <assay/tensor/compare.hpp>
#include <assay/tensor/npy.hpp>

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace assay::inline ASSAY_ABI {

/// Which file is the baseline of a run. A relative path starts at the working directory.
template <baseline_naming Naming = dotted_naming>
class stored_baseline {
public:
    /// `stem[.os][.flavor][.device].npy`. The stem may be given with that ending. Throws if it has no file name.
    explicit stored_baseline(const std::filesystem::path& stem, platform run = {})
        : folder_(stem.parent_path()),
          run_(std::move(run)),
          naming_{.stem = detail::path_text(stem.extension() == ".npy" ? stem.stem() : stem.filename()),
                  .ending = ".npy"} {
        // Every assertion that named this folder would share one hidden file, ".npy".
        if (!stem.has_filename()) {
            throw error("a stored baseline needs a file name, found " + detail::in_quotes(detail::path_text(stem)));
        }
    }

    stored_baseline(std::filesystem::path folder, platform run, Naming naming)
        : folder_(std::move(folder)), run_(std::move(run)), naming_(std::move(naming)) {}

    /// The file that serves this run best, if there is one.
    [[nodiscard]] std::optional<std::filesystem::path> find() const { return find_baseline(folder_, run_, naming_); }

    /// The file that an update writes. It is this platform's own, so the baselines of others stay as they are.
    [[nodiscard]] std::filesystem::path own_path() const {
        return folder_ / detail::path_from_text(naming_.new_name(run_));
    }

private:
    std::filesystem::path folder_;
    platform run_;
    Naming naming_;
};

namespace detail {

inline bool baseline_updates_wanted() noexcept {
    const char* setting = std::getenv("ASSAY_UPDATE_BASELINES");
    return setting != nullptr && std::string_view(setting) == "1";
}

inline std::string full_path_text(const std::filesystem::path& path) {
    return path_text(std::filesystem::absolute(path));
}

/// `compare_to(expected)` compares the test's tensor with another.
template <class CompareTo>
comparison compare_with_file(const std::optional<std::filesystem::path>& file, CompareTo compare_to) {
    if (!file) return {.message = "there is no baseline"};
    try {
        comparison result = compare_to(read_npy(*file));
        result.message.append("\n  baseline: ").append(full_path_text(*file));
        return result;
    } catch (const error& problem) {
        return {.message = std::string("the baseline cannot be used: ") + problem.what()};
    }
}

template <class CompareTo>
comparison update_baseline(const std::filesystem::path& file, const tensor& actual, CompareTo compare_to) {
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

}  // namespace detail

/// A baseline that is missing or unreadable is a failure. Throws if an update cannot be written.
template <comparable_tensor Actual, class Naming, verdict_rule Rule>
[[nodiscard]] comparison compare(const Actual& actual, const stored_baseline<Naming>& baseline, const Rule& rule,
                                 const compare_options& options = {}) {
    const auto compare_to = [&](const tensor& expected) { return assay::compare(actual, expected, rule, options); };
    comparison result = detail::compare_with_file(baseline.find(), compare_to);
    if (result) return result;
    if (detail::baseline_updates_wanted()) {
        return detail::update_baseline(baseline.own_path(), detail::as_tensor(actual), compare_to);
    }
    result.message.append("\n  to accept this result, run the test with ASSAY_UPDATE_BASELINES=1, which writes ")
        .append(detail::full_path_text(baseline.own_path()));
    return result;
}

template <comparable_tensor Actual, class Naming>
[[nodiscard]] comparison compare(const Actual& actual, const stored_baseline<Naming>& baseline,
                                 const compare_options& options = {}) {
    return assay::compare(actual, baseline, auto_rule(), options);
}

}  // namespace assay::inline ASSAY_ABI
