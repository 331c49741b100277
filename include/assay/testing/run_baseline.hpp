/// Compares a whole run with a fingerprint that is kept beside the tests. Standard library only.
///
///     assay::report result;
///     assay::compare_dumps("run/", assay::stored_baseline("baselines/model.fingerprint"), result);
///
/// With ASSAY_UPDATE_BASELINES=1 in the environment, a baseline that is missing or fails is written instead.
#pragma once

#include <assay/dump/fingerprint.hpp>
#include <assay/testing/stored_baseline.hpp>

#include <filesystem>
#include <optional>

namespace assay::inline ASSAY_ABI {

namespace detail {
ASSAY_API summary compare_run_with_baseline(const dump_run& actual, const std::optional<std::filesystem::path>& found,
                                            const std::filesystem::path& own_path, writer_ref writer,
                                            const dump_options& options);
}  // namespace detail

/// A baseline that is missing or unreadable is an error row. A new one keeps the noise of `options.controls`. Throws
/// unless the baseline's name ends in ".fingerprint", or if an update cannot be written.
template <class Naming>
summary compare_dumps(const dump_run& actual, const stored_baseline<Naming>& baseline, writer_ref writer,
                      const dump_options& options = {}) {
    return detail::compare_run_with_baseline(actual, baseline.find(), baseline.own_path(), writer, options);
}

template <class Naming>
summary compare_dumps(const std::filesystem::path& actual, const stored_baseline<Naming>& baseline, writer_ref writer,
                      const dump_options& options = {}) {
    return compare_dumps(dump_run{actual}, baseline, writer, options);
}

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/testing/detail/impl/run_baseline.hpp>
#endif
