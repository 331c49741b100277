/// Makes a fresh log the baseline, all at once or not at all. Standard library only.
///
///     const auto target = assay::choose_update_target("tests/mnist", {{"device", "gpu"}});
///     assay::update_baseline("run.log", target, rules, assay::pretty_writer(std::cout));
#pragma once

#include <assay/baseline/check_rules.hpp>
#include <assay/baseline/naming.hpp>
#include <assay/core/detail/linkage.hpp>
#include <assay/core/writer.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct update_target {
    std::filesystem::path path{};
    std::vector<std::string> shared_axes{};  ///< Those that the run has and the existing file's name leaves open.
};

/// The baseline that a check of `run` would read; if there is none, a new one.
template <baseline_naming Naming = dotted_naming>
update_target choose_update_target(const std::filesystem::path& folder, const platform& run,
                                   const Naming& naming = {}) {
    const auto existing = find_baseline(folder, run, naming);
    if (!existing) return {folder / detail::path_from_text(naming.new_name(run))};
    update_target target{*existing};
    const platform served = naming.parse(detail::path_text(existing->filename())).value_or(run);
    for (const std::string& name : naming.axis_names()) {
        if (run.contains(name) && !run.at(name).empty() && !served.contains(name)) target.shared_axes.push_back(name);
    }
    return target;
}

/// Compares nothing. A case that selects no line of `log` fails, and the baseline then stays as it was. With no cases,
/// only a blank log is refused. Fewer lines than the old baseline has are a warning.
/// Whenever it throws, also from `writer`, the baseline is as it was.
ASSAY_API summary update_baseline(const std::filesystem::path& log, const update_target& target,
                                  const check_rules& rules, writer_ref writer);

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/baseline/detail/impl/update.hpp>
#endif
