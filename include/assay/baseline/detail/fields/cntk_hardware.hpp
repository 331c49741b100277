/// Reads the first CPU block and the first GPU block of a CNTK log, in either layout that CNTK has printed.
#pragma once

#include <assay/baseline/detail/numbers/log_number.hpp>
#include <assay/baseline/extractor.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::baseline {

class cntk_hardware {
public:
    static constexpr std::string_view keyword = "info:";

    [[nodiscard]] bool in_block() const noexcept { return unknown_lines_left_ != 0; }

    void read(std::string_view line) {
        line = trim(line);
        if (line.ends_with("GPU info:")) return open_block(cards_seen_);
        if (line.ends_with("CPU info:") || line.ends_with("Hardware info:")) return open_block(host_seen_);
        if (!in_block()) return;
        unknown_lines_left_ = line.ends_with("-----") ? 0
                              : read_entry(line)      ? most_unknown_lines
                                                      : unknown_lines_left_ - 1;
    }

    void add_values(std::vector<extracted_value>& values) const {
        const auto number = [&](std::string_view label) {
            const std::string text = entry(label).value_or("");
            return parse_integer(std::string_view(text).substr(0, integer_size(text)));
        };
        std::vector<std::string> gpus = card_names_;
        if (const auto named = entry("GPU Model Name:"); named && gpus.empty()) gpus.push_back(*named);
        values.push_back({{"cpu_model"}, entry("CPU Model ")});
        values.push_back({{"cpu_cores", column_type::integer}, number("CPU cores:")});
        values.push_back({{"hardware_threads", column_type::integer}, number("Hardware threads:")});
        values.push_back({{"total_memory_kb", column_type::integer}, number("Memory:")});
        values.push_back({{"gpu_model"}, gpus.empty() ? value() : value(gpus.front())});
        values.push_back({{"gpus", column_type::texts}, gpus});
    }

    [[nodiscard]] std::string host_text() const { return join(host_lines_, "\n"); }
    [[nodiscard]] std::string gpu_text() const { return join(gpu_lines_, "\n"); }

private:
    static constexpr int most_unknown_lines = 8;  // Ends a block that has lost its row of dashes.
    static constexpr std::size_t most_entries = 4096;

    void open_block(bool& seen) noexcept { unknown_lines_left_ = std::exchange(seen, true) ? 0 : most_unknown_lines; }

    bool read_entry(std::string_view line) {
        if (host_lines_.size() + gpu_lines_.size() >= most_entries) return false;
        // "Mame" is CNTK's own spelling.
        for (const std::string_view label :
             {"CPU Model Name:", "CPU Model Mame:", "CPU cores:", "CPU Cores:", "Hardware threads:", "Total Memory:"}) {
            if (keep(line, label, host_lines_)) return true;
        }
        for (const std::string_view label :
             {"GPU Model Name:", "GPU Memory:", "Device ID:", "Compute Capability:", "CUDA cores:"}) {
            if (keep(line, label, gpu_lines_)) return true;
        }
        constexpr std::string_view before_name = "; type = \"";
        if (!contains(line, before_name) || !keep(line, "Device[", gpu_lines_)) return false;
        line.remove_prefix(line.find(before_name) + before_name.size());
        card_names_.emplace_back(line.substr(0, line.find('"')));
        return true;
    }

    /// Keeps the line from `label` on, unless it has no value. False if the label is not there.
    static bool keep(std::string_view line, std::string_view label, std::vector<std::string>& lines) {
        constexpr std::string_view dropped = "Total ";
        const std::size_t at = line.find(label);
        if (at == std::string_view::npos) return false;
        if (!line.ends_with(label))
            lines.emplace_back(line.substr(label.starts_with(dropped) ? at + dropped.size() : at));
        return true;
    }

    [[nodiscard]] std::optional<std::string> entry(std::string_view label) const {
        for (const auto* lines : {&host_lines_, &gpu_lines_}) {
            for (const std::string_view line : *lines) {
                if (!equal_ignoring_case(line.substr(0, label.size()), label)) continue;
                return std::string(trim(line.substr(line.find(':') + 1)));
            }
        }
        return std::nullopt;
    }

    std::vector<std::string> host_lines_;
    std::vector<std::string> gpu_lines_;
    std::vector<std::string> card_names_;
    int unknown_lines_left_ = 0;  // 0 outside a block.
    bool host_seen_ = false;
    bool cards_seen_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail::baseline
