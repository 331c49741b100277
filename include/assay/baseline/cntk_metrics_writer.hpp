/// Writes a collection in the layout of MetricsDriver.py's metrics.csv, with each log's own hash and hardware.
///
///     assay::collect_logs(assay::find_logs("tests", assay::cntk_naming{}), assay::cntk_extractor({.text = true}),
///                         assay::cntk_metrics_writer(assay::output::atomic_file("metrics.csv")));
#pragma once

#include <assay/core/writer.hpp>
#include <assay/io/output.hpp>
#include <assay/write/detail/text/escape.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

class cntk_metrics_writer {
public:
    explicit cntk_metrics_writer(output destination) : out_(std::move(destination)) {}

    void begin(const report_header& header) {
        header_ = header;
        write_line({"Example", "Git Hash", "Hardware", "GPU", "Log file", "OS - Device - Flavor", "Train Result",
                    "Test Result"});
    }

    void write(const row& next) {
        if (!waiting_.empty() && cell(next, "example") != cell(waiting_.front(), "example")) write_example();
        waiting_.push_back(next);
    }

    void end(const summary&) {
        write_example();
        out_.close();
    }

private:
    [[nodiscard]] std::string cell(const row& log, std::string_view name) const {
        const auto index = header_.find_column(name);
        return index ? to_string(log.cell(*index)) : std::string();
    }

    /// Windows first; otherwise in the order of the alphabet, with "any" last.
    [[nodiscard]] auto listing_key(const row& log) const {
        const auto any_last = [&](std::string_view axis) {
            return std::pair(cell(log, axis).empty(), cell(log, axis));
        };
        return std::tuple(cell(log, "os") != "windows", any_last("os"), any_last("device"), cell(log, "cc"),
                          any_last("flavor"));
    }

    [[nodiscard]] std::string platform_text(const row& log) const {
        std::vector<std::string> parts{cell(log, "os"), cell(log, "device"), cell(log, "flavor")};
        std::erase(parts, "");
        return detail::join(parts, " - ");
    }

    void write_example() {
        std::stable_sort(waiting_.begin(), waiting_.end(),
                         [&](const row& a, const row& b) { return listing_key(a) < listing_key(b); });
        for (const row& log : waiting_) {
            write_line({&log == waiting_.data() ? cell(log, "example") : "",
                        cell(log, "git_hash") + (cell(log, "git_modified") == "true" ? " (modified)" : ""),
                        cell(log, "hardware_text"), cell(log, "gpu_text"), log.name, platform_text(log),
                        cell(log, "train_text"), cell(log, "test_text")});
        }
        waiting_.clear();
    }

    void write_line(const std::array<std::string, 8>& cells) {
        std::string line;
        for (const std::string& text : cells) {
            if (!line.empty()) line += ',';
            detail::append_csv_cell(line, text, true);
        }
        out_.write(line += "\r\n");
    }

    output out_;
    report_header header_;
    std::vector<row> waiting_;  // The logs of one example.
};

}  // namespace assay::inline ASSAY_ABI
