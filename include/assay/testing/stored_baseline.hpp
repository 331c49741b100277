/// Compares a tensor with an npy file or a fingerprint that is kept beside the tests. Standard library only.
///
///     assay::compare(output, assay::stored_baseline("baselines/gemm"));   // baselines/gemm.npy
///     assay::compare(output, assay::stored_baseline("baselines/gemm", {{"device", "gpu"}}));
///     // baselines/gemm.gpu.npy if there is one, else baselines/gemm.npy
///     assay::compare(output, assay::stored_baseline("baselines/gemm.fingerprint"));   // 4 KiB at most
///
/// With ASSAY_UPDATE_BASELINES=1 in the environment, a baseline that is missing or fails is written instead.
#pragma once

#include <assay/baseline/naming.hpp>
#include <assay/core/detail/function_ref.hpp>
#include <assay/tensor/compare.hpp>
#include <assay/tensor/npy.hpp>

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI {

/// Which file is the baseline of a run. A relative path starts at the working directory.
template <baseline_naming Naming = dotted_naming>
class stored_baseline {
public:
    /// `stem[.os][.flavor][.device].npy`. The stem may be given with that ending, or with ".fingerprint" to keep only
    /// that. Throws if it has no file name.
    explicit stored_baseline(const std::filesystem::path& stem, platform run = {})
        : folder_(stem.parent_path()),
          run_(std::move(run)),
          naming_{.ending = stem.extension() == ".fingerprint" ? ".fingerprint" : ".npy"} {
        naming_.stem = detail::path_text(stem.extension() == naming_.ending ? stem.stem() : stem.filename());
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
/// `compare_to(expected)` compares the test's tensor with another. A new fingerprint keeps the noise of the `controls`.
ASSAY_API comparison compare_with_baseline(const tensor& actual, const std::optional<std::filesystem::path>& found,
                                           const std::filesystem::path& own_path, std::span<const tensor> controls,
                                           function_ref<comparison(const tensor&)> compare_to);
}  // namespace detail

/// A baseline that is missing or unreadable is a failure. Throws if an update cannot be written.
template <comparable_tensor Actual, class Naming, verdict_rule Rule>
[[nodiscard]] comparison compare(const Actual& actual, const stored_baseline<Naming>& baseline, const Rule& rule,
                                 const compare_options& options = {}) {
    const auto compare_to = [&](const tensor& expected) { return assay::compare(actual, expected, rule, options); };
    return detail::compare_with_baseline(tensor_of(actual), baseline.find(), baseline.own_path(), options.controls,
                                         compare_to);
}

template <comparable_tensor Actual, class Naming>
[[nodiscard]] comparison compare(const Actual& actual, const stored_baseline<Naming>& baseline,
                                 const compare_options& options = {}) {
    return assay::compare(actual, baseline, auto_rule(), options);
}

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/testing/detail/impl/stored_baseline.hpp>
#endif
