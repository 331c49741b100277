/// A row of profiler results as CUTLASS's profiler spells it: a line of CSV, or a block for the console.
#pragma once

#include <assay/core/error.hpp>
#include <assay/results/detail/cutlass/headings.hpp>
#include <assay/results/detail/cutlass/outcomes.hpp>
#include <assay/write/detail/text/csv_line.hpp>
#include <assay/write/detail/text/terminal.hpp>

#include <cmath>
#include <list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::profile {

namespace heading = results::heading;

inline constexpr std::string_view cutlass_rule = "=============================";

class cutlass_text {
public:
    /// With a `kind`, only that kind's arguments are written.
    explicit cutlass_text(std::shared_ptr<const report_header> shared, std::optional<std::string_view> kind = {})
        : header_(std::move(shared)) {
        const report_header& header = *header_;
        for (const std::string_view needed : {heading::operation, heading::status, heading::bytes, heading::runtime}) {
            if (!header.find_column(needed)) {
                throw error("CUTLASS's layout is for profiler results, and these have no column " + in_quotes(needed));
            }
        }
        operation_ = *header.find_column(heading::operation);
        status_ = *header.find_column(heading::status);
        problem_ = header.find_column(heading::problem).value_or(0);
        bytes_ = *header.find_column(heading::bytes);
        runtime_ = *header.find_column(heading::runtime);
        const std::size_t last = header.find_column(heading::throughput).value_or(header.columns.size());
        for (const std::size_t i : results::columns_of_kind(header, kind)) {
            if (i <= last) columns_.push_back({i, style_of(i)});
        }
        for (const tag& each : header.tags) {
            append_csv_cell(tag_cells_, each.value);
            tag_cells_ += ',';
        }
    }

    /// False for the row that stands for an unreadable file.
    [[nodiscard]] bool is_result(const row& next) const noexcept {
        return next.cell(operation_).known() || next.cell(status_).known();
    }

    [[nodiscard]] std::string csv_header() const {
        std::string line;
        for (const tag& each : header_->tags) {
            append_csv_cell(line += ',', (header_->find_column(each.name) ? "tag." : "") + each.name);
        }
        for (const styled_column& each : columns_) append_csv_cell(line += ',', name_of_column(each.index));
        return line.substr(1);
    }

    /// Lasts until the next call.
    std::string_view csv_row(const row& next) {
        line_.start(tag_cells_);
        for (const auto& [i, how] : columns_) {
            if (how < style::truncated && i < next.cells.size()) {
                line_.add(next.cells[i]);
            } else {
                add_figure(line_, next.cell(i), how);
            }
        }
        return line_.finish("\n");
    }

    [[nodiscard]] std::string block(const row& next, bool color) const {
        const auto bright = [&](std::string_view text) { return painted(text, "1;37", color); };
        std::string text = std::string(cutlass_rule) + "\n  Problem ID: " + shown(next, heading::problem) + "\n";
        if (const std::string tags = tags_of(next); !tags.empty()) text += "        Tags: " + tags + "\n";
        text += "\n" + line("Provider", bright(shown(next, heading::provider)));
        if (header_->find_column(heading::kind)) text += line("OperationKind", bright(shown(next, heading::kind)));
        text += line("Operation", shown(next, heading::operation)) + "\n";
        text += line("Status", bright(find_outcome(results::statuses, shown(next, heading::status)).pretty));
        return text + verification(next, color) + "\n" + arguments(next) + "\n\n" + measures(next);
    }

private:
    enum class style { tag, plain, argument, truncated, runtime, rate };

    struct styled_column {
        std::size_t index = 0;
        style how = style::plain;
    };

    [[nodiscard]] style style_of(std::size_t i) const {
        const std::string& name = header_->columns[i].name;
        if (name == heading::intensity) return style::truncated;
        if (name == heading::bandwidth || name == heading::throughput) return style::rate;
        if (i < problem_) return style::tag;
        if (i > status_ && i < bytes_) return style::argument;
        return i >= runtime_ ? style::runtime : style::plain;
    }

    /// As the input had it, without the prefix that keeps it apart from a row's own name.
    [[nodiscard]] std::string_view name_of_column(std::size_t i) const {
        const std::string_view name = header_->columns[i].name;
        const std::string_view bare = name.substr(name.find('.') + 1);
        return input_column_name(bare) == name ? bare : name;
    }

    static void add_figure(csv_line& built, const value& cell, style how) {
        const std::optional<double> number = cell.number();
        if (!number) return how == style::runtime && !cell.known() ? built.add_text("0") : built.add(cell);
        if (how == style::truncated) return built.add_real(std::trunc(*number), std::chars_format::fixed);
        built.add_real(*number, std::chars_format::general, 6);
    }

    [[nodiscard]] const value& cell(const row& next, std::string_view name) const {
        return next.cell(header_->find_column(name).value_or(next.cells.size()));
    }

    [[nodiscard]] std::string shown(const row& next, std::string_view name, style how = style::plain) const {
        if (how == style::plain) return printable(to_string(cell(next, name)));
        csv_line built;
        add_figure(built, cell(next, name), how);
        return printable(built.finish(""));
    }

    static std::string painted(std::string_view text, std::string_view code, bool color) {
        return color ? std::string("\x1B[").append(code).append("m").append(text).append("\x1B[0m") : std::string(text);
    }

    static std::string line(std::string_view label, std::string_view text) {
        constexpr std::size_t label_width = 16;
        return padded(label, label_width, true).append(": ").append(text).append("\n");
    }

    [[nodiscard]] std::string tags_of(const row& next) const {
        std::vector<std::string> tags;
        tags.reserve(header_->tags.size());
        for (const tag& each : header_->tags) tags.push_back(each.name + ":" + each.value);
        for (const auto& [i, how] : columns_) {
            if (how == style::tag) tags.push_back(std::string(name_of_column(i)) + ":" + to_string(next.cell(i)));
        }
        return printable(join(tags, ","));
    }

    [[nodiscard]] std::string verification(const row& next, bool color) const {
        const results::outcome& found = find_outcome(results::dispositions, shown(next, heading::disposition));
        const value& verifiers = cell(next, heading::verifiers);
        const bool verified = verifiers.known() || is_one_of(found.name, {"passed", "incorrect"});
        const char* code = found.name == "passed" ? "1;32" : found.verdict == verdict::fail ? "1;31" : "0";
        std::string text = line("Verification", painted(verified ? "ON" : "OFF", "1;37", color)) +
                           line("Disposition", painted(found.pretty, code, color)) + "\n";
        const auto* findings = verifiers.get_if<std::vector<std::string>>();
        if (findings == nullptr) return text;
        for (const std::string_view finding : *findings) {
            const std::size_t colon = finding.rfind(':');
            const results::outcome& its = find_outcome(results::dispositions, trim(finding.substr(colon + 1)));
            text += line(printable(finding.substr(0, colon)), its.pretty);
        }
        return text;
    }

    [[nodiscard]] std::string arguments(const row& next) const {
        constexpr std::size_t wrap_after = 98;
        std::string text = "       Arguments:";
        std::size_t line_start = text.size();
        for (const auto& [i, how] : columns_) {
            const std::string given = how == style::argument ? to_string(next.cell(i)) : "";
            if (given.empty()) continue;
            text += printable(std::string(" --").append(name_of_column(i)).append("=").append(given));
            if (text.size() - line_start > wrap_after) line_start = text.append("  \\\n").append(17, ' ').size();
        }
        return text;
    }

    [[nodiscard]] std::string measures(const row& next) const {
        std::string text = line("Bytes", shown(next, heading::bytes) + "  bytes") +
                           line("FLOPs", shown(next, heading::flops) + "  flops");
        if (header_->find_column(heading::intensity)) {
            text += "           FLOPs/Byte: " + shown(next, heading::intensity, style::truncated) + "\n";
        }
        text += '\n';
        if (!cell(next, heading::runtime).known()) return text;
        return text + line("Runtime", shown(next, heading::runtime, style::runtime) + "  ms") +
               line("Memory", shown(next, heading::bandwidth, style::rate) + " GiB/s") + "\n" +
               line("Math", shown(next, heading::throughput, style::rate) + " GFLOP/s");
    }

    std::shared_ptr<const report_header> header_;
    std::vector<styled_column> columns_;
    std::size_t problem_ = 0, operation_ = 0, status_ = 0, bytes_ = 0, runtime_ = 0;
    std::string tag_cells_;
    csv_line line_;
};

/// The text of each kind, since each has its own arguments.
class cutlass_text_by_kind {
public:
    explicit cutlass_text_by_kind(const report_header& header)
        : header_(std::make_shared<const report_header>(header)),
          kind_column_(header.find_column(heading::kind)),
          of_no_kind_(header_) {
        for (const std::string& kind : results::kinds_of(header))
            texts_.emplace_back(kind, cutlass_text(header_, kind));
    }

    cutlass_text& for_row(const row& next) {
        if (!of_no_kind_.is_result(next)) return of_no_kind_;
        const std::string_view wanted = results::text_at(next, kind_column_);
        for (auto& [kind, text] : texts_) {
            if (kind == wanted) return text;
        }
        results::require_few_kinds(texts_.size() + 1);
        return texts_.emplace_back(wanted, cutlass_text(header_, wanted)).second;
    }

    [[nodiscard]] const auto& all() const noexcept { return texts_; }

private:
    std::shared_ptr<const report_header> header_;
    std::optional<std::size_t> kind_column_;
    cutlass_text of_no_kind_;
    std::list<std::pair<std::string, cutlass_text>> texts_;
};

}  // namespace assay::inline ASSAY_ABI::detail::profile
