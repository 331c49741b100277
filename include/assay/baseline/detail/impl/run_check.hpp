/// The bodies of baseline/run_check.hpp. Opt-in: link assay::yaml.
#pragma once

#include <assay/baseline/check.hpp>
#include <assay/baseline/check_lines.hpp>
#include <assay/baseline/cntk_naming.hpp>
#include <assay/baseline/rules_file.hpp>
#include <assay/baseline/run_check.hpp>

namespace assay::inline ASSAY_ABI {

namespace detail::baseline {

#if defined(__APPLE__)
inline constexpr std::string_view this_os = "macos";
#elif defined(_WIN32)
inline constexpr std::string_view this_os = "windows";
#else
inline constexpr std::string_view this_os = "linux";
#endif

inline std::optional<std::filesystem::path> rules_in(const std::filesystem::path& folder) {
    for (const char* ending : {".yml", ".yaml"}) {
        const std::filesystem::path rules = (folder / cntk_naming::rules_file).replace_extension(ending);
        // A broken link counts, or the rules would be dropped in silence.
        std::error_code problem;
        if (std::filesystem::symlink_status(rules, problem).type() != std::filesystem::file_type::not_found)
            return rules;
    }
    return std::nullopt;
}

inline update_target choose_baseline(const check_request& request) {
    platform run = request.platform;
    std::erase_if(run, [](const auto& axis) { return axis.second.empty(); });
    if (request.baseline && (!run.empty() || !request.axes.empty()))
        throw error("--baseline leaves no platform to choose");
    if (request.baseline) return {*request.baseline};
    if (!request.test) throw error("name a baseline, with --baseline FILE or --test DIR; see assay check --help");
    const auto choose_by = [&](const auto& naming) {
        return request.update ? choose_update_target(*request.test, run, naming)
                              : update_target{require_baseline(*request.test, run, naming)};
    };
    if (request.axes.empty()) {
        run.emplace("os", this_os);
        return choose_by(cntk_naming());
    }
    if (!run.empty()) throw error("--axis takes the place of --os, --device, --flavor and --cc");
    dotted_naming naming{.axes = {}};
    for (const tag& axis : request.axes) {
        naming.axes.push_back({axis.name, {axis.value}});
        run[axis.name] = axis.value;
    }
    return choose_by(naming);
}

}  // namespace detail::baseline

ASSAY_API check_files choose_check_files(const check_request& request) {
    if (std::error_code absent; request.test && !std::filesystem::is_directory(*request.test, absent)) {
        throw error({detail::path_text(*request.test)}, "there is no such folder");
    }
    check_files files{detail::baseline::choose_baseline(request), request.rules};
    if (!files.rules && request.test) files.rules = detail::baseline::rules_in(*request.test);
    if (files.rules && (request.rtol || request.atol || !request.mask_timings || !request.ignore.empty())) {
        throw error({detail::path_text(*files.rules)},
                    "rules hold their own tolerances, so --rtol, --atol, --ignore and --no-mask do not apply");
    }
    return files;
}

ASSAY_API summary run_check(const std::filesystem::path& log, const check_request& request, writer_ref writer) {
    const check_files files = choose_check_files(request);
    const check_rules rules = files.rules ? read_check_rules(*files.rules) : check_rules{};
    if (request.update) return update_baseline(log, files.baseline, rules, writer);
    if (files.rules) {
        return check_log(log, files.baseline.path, rules, writer,
                         {request.first_placeholder_only, request.comma, request.threads, request.progress});
    }
    return check_lines(log, files.baseline.path, writer,
                       {request.rtol.value_or(0), request.atol.value_or(0), request.ignore, request.mask_timings,
                        request.comma, request.progress});
}

}  // namespace assay::inline ASSAY_ABI
