/// MindSpore's compile profile: the block that starts `TotalTime = 1.29408, [19]` and lists `[parse]: 0.449277`.
///
///     const auto tonight = assay::measure_logs({"logs"}, assay::mindspore_measurer{});
///     const auto phases = assay::read_compile_phases("logs/bert2.log");
#pragma once

#include <assay/io/output.hpp>
#include <assay/trend/detail/profile_parser.hpp>
#include <assay/trend/measure_logs.hpp>
#include <assay/write/detail/text/escape.hpp>
#include <assay/write/detail/text/json_text.hpp>

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct compile_phase {
    std::string name{};  ///< "TotalTime", or a dotted path such as "optimize.opt_a.a_1".
    double seconds = 0;

    friend bool operator==(const compile_phase&, const compile_phase&) = default;
};

/// Each phase follows its parent, and the total comes first. Throws if the log has no profile block.
inline std::vector<compile_phase> read_compile_phases(const std::filesystem::path& log,
                                                      log_reduction keep = log_reduction::first) {
    text_reader text(log);
    const detail::trend::profile_parser profile(text, keep);
    std::vector<compile_phase> phases;
    phases.reserve(profile.phases().size());
    for (const auto& [name, seconds] : profile.phases()) phases.push_back({name, seconds});
    return phases;
}

/// As CSV with the columns name and seconds, which `assay bench` compares.
inline void write_compile_phases(std::span<const compile_phase> phases, output destination) {
    std::string text = "name,seconds\n";
    for (const compile_phase& each : phases) {
        detail::append_csv_cell(text, each.name);
        detail::append_real(text += ',', each.seconds);
        text += '\n';
    }
    destination.write(text);
    destination.close();
}

/// A network's compile time: TotalTime less task_emit. Its logs are called `bert1.log` or `reid_1_0.log`.
struct mindspore_measurer {
    log_reduction keep = log_reduction::first;

    [[nodiscard]] static bool recognizes(const std::filesystem::path& file) {
        return detail::trend::has_log_ending(file) && detail::is_digit(detail::path_text(file.stem()).back());
    }

    [[nodiscard]] std::vector<measurement> measure(text_reader& log) const {
        const detail::trend::profile_parser profile(log, keep);
        const double seconds = profile.phases().front().seconds - profile.required("task_emit", log);
        if (seconds < 0) throw error({log.name()}, "[task_emit] is longer than TotalTime; are two logs mixed?");
        return {{detail::trend::series_of_log(detail::path_from_text(log.name())),
                 detail::trend::without_rounding_error(seconds)}};
    }
};

static_assert(log_measurer<mindspore_measurer>);

/// The JSON of generate_report.py: for each series its logs' times, then min_time, min_file and avg_time.
inline void write_mindspore_summary(std::span<const measurement> measurements, output destination) {
    const auto log_name = [](const measurement& run) {
        return detail::path_text(detail::path_from_text(run.source).filename());
    };
    std::vector<std::string> networks;
    for (const detail::trend::repeats& network : detail::trend::group_repeats(measurements)) {
        std::vector<std::string> members;
        const auto add = [&](std::string_view name, const value& content) {
            std::string& member = members.emplace_back("    ");
            detail::append_json_string(member, name);
            detail::json_appender{member += ": "}(content);
        };
        for (const measurement* run : network.runs) add(log_name(*run), run->value);
        add("min_time", network.best(false).value);
        add("min_file", log_name(network.best(false)));
        add("avg_time", network.mean());
        std::string& text = networks.emplace_back("  ");
        detail::append_json_string(text, network.series());
        text += ": {\n" + detail::join(members, ",\n") + "\n  }";
    }
    destination.write("{\n" + detail::join(networks, ",\n") + "\n}\n");
    destination.close();
}

}  // namespace assay::inline ASSAY_ABI
