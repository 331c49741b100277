/// The bodies of trend/mindspore.hpp: parses the blocks of MindSpore's compile profile.
#pragma once

#include <assay/trend/detail/record/repeats.hpp>
#include <assay/trend/mindspore.hpp>
#include <assay/write/detail/text/escape.hpp>
#include <assay/write/detail/text/json_text.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail::trend {

/// Adds up the phases of one block or more. The cycles of a phase are summed too, since their number varies by run.
class profile_parser {
public:
    profile_parser(text_reader& log, log_reduction keep) {
        bool inside = false;
        while (const auto line = log.next_line()) {
            if (const std::size_t at = line->find(marker); at != std::string_view::npos) {
                if (blocks_ != 0 && keep == log_reduction::first) break;
                start_block(line->substr(at + marker.size()), log);
                inside = true;
            } else if (trim(*line) == "Sums" || line->starts_with("Time group info")) {
                inside = false;
            } else if (inside) {
                add_phase(*line, log);
            }
        }
        if (blocks_ == 0) throw error({log.name()}, "no line holds " + in_quotes(marker) + "; was profiling on?");
        for (compile_phase& each : phases_) each.seconds = without_rounding_error(each.seconds);
    }

    /// The total comes first.
    [[nodiscard]] const std::vector<compile_phase>& phases() const noexcept { return phases_; }

    /// Throws unless each block has the phase.
    [[nodiscard]] double required(const std::string& name, const text_reader& log) const {
        const auto found = tallies_.find(name);
        if (found != tallies_.end() && found->second.count >= blocks_) return phases_[found->second.index].seconds;
        throw error({log.name()}, "a profile block has no [" + name + "] phase; the log may be cut short");
    }

private:
    static constexpr std::string_view marker = "TotalTime = ";
    static constexpr std::size_t longest_path = 1024;
    static constexpr std::size_t most_phases = 100'000;

    struct tally {
        std::size_t index = 0;
        std::size_t count = 0;
    };

    struct parent {
        std::size_t indent = 0;
        std::string prefix;
    };

    /// `text` may go on with a count of children.
    static std::optional<double> seconds_in(std::string_view text) noexcept {
        const auto seconds = parse_real(text.substr(0, text.find(',')));
        return seconds && is_finite(*seconds) ? seconds : std::nullopt;
    }

    void start_block(std::string_view text, const text_reader& log) {
        const auto seconds = seconds_in(text);
        if (!seconds) throw error(log.where(), "expected seconds after TotalTime, found " + in_quotes(text));
        ++blocks_;
        parents_.clear();
        add("TotalTime", *seconds);
    }

    /// Other output that is mixed into a block is passed over.
    void add_phase(std::string_view line, const text_reader& log) {
        const std::size_t indent = line.find_first_not_of(" \t");
        const std::size_t name_end = line.find("]:");
        if (name_end == std::string_view::npos || line[indent] != '[') return;
        const std::string_view name = line.substr(indent + 1, name_end - indent - 1);
        const auto seconds = seconds_in(line.substr(name_end + 2));
        if (!seconds || contains(name, "]")) return;
        while (!parents_.empty() && parents_.back().indent >= indent) parents_.pop_back();
        std::string path = parents_.empty() ? "" : parents_.back().prefix;
        if (!name.starts_with("Cycle ")) {
            add(path += name, *seconds);
            path += '.';
        }
        if (path.size() > longest_path)
            throw error(log.where(), "a phase's path is past the limit of " + counted(longest_path, "byte"));
        if (phases_.size() > most_phases) {
            throw error(log.where(), "the profile is past the limit of " + counted(most_phases, "phase"));
        }
        parents_.push_back({indent, std::move(path)});
    }

    void add(const std::string& name, double seconds) {
        tally& own = tallies_.try_emplace(name, tally{phases_.size()}).first->second;
        if (own.count++ == 0) phases_.push_back({name});
        phases_[own.index].seconds += seconds;
    }

    std::size_t blocks_ = 0;
    std::vector<parent> parents_;
    std::vector<compile_phase> phases_;
    std::unordered_map<std::string, tally> tallies_;
};

}  // namespace detail::trend

ASSAY_API std::vector<compile_phase> read_compile_phases(const std::filesystem::path& log, log_reduction keep) {
    text_reader text(log);
    return detail::trend::profile_parser(text, keep).phases();
}

ASSAY_API void write_compile_phases(std::span<const compile_phase> phases, output destination) {
    std::string text = "name,seconds\n";
    for (const compile_phase& each : phases) {
        detail::append_csv_cell(text, each.name);
        detail::append_real(text += ',', each.seconds);
        text += '\n';
    }
    destination.write(text);
    destination.close();
}

ASSAY_API void write_mindspore_summary(std::span<const measurement> measurements, output destination) {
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

ASSAY_API std::vector<measurement> mindspore_measurer::measure(text_reader& log) const {
    const detail::trend::profile_parser profile(log, keep);
    const double seconds = profile.phases().front().seconds - profile.required("task_emit", log);
    if (seconds < 0) throw error({log.name()}, "[task_emit] is longer than TotalTime; are two logs mixed?");
    return {{detail::trend::series_of_log(detail::path_from_text(log.name())),
             detail::trend::without_rounding_error(seconds)}};
}

}  // namespace assay::inline ASSAY_ABI
