/// Reads what CUTLASS's profiler prints: blocks, with or without colour, and tables under "CSV Results:".
#pragma once

#include <assay/io/text_reader.hpp>
#include <assay/results/detail/cutlass/read_csv.hpp>

#include <deque>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

inline std::string without_colors(std::string_view line) {
    std::string plain;
    for (std::size_t escape = 0; (escape = line.find("\x1B[")) != std::string_view::npos;) {
        plain += line.substr(0, escape);
        line.remove_prefix((std::min)(line.find_first_not_of("0123456789;", escape + 2), line.size() - 1) + 1);
    }
    return plain += line;
}

inline bool is_cutlass_log(std::string_view start) {
    for (const std::string_view line : split(start, '\n')) {
        if (trim(line).starts_with("Problem ID:") || trim(line) == "CSV Results:") return true;
    }
    return false;
}

/// The lines of one block, gathered under the headings that a table would have.
class cutlass_block {
public:
    cutlass_block(std::string_view problem, location start) : start_(std::move(start)) {
        set_number(heading::problem, problem, start_);
    }

    void add_line(std::string_view line, const location& where) {
        if (line.starts_with("--") && stage_ == stage::arguments) return add_arguments(line);
        const std::size_t colon = line.find(':');
        if (colon == std::string_view::npos || stage_ == stage::done) return;
        const std::string_view label = line.substr(0, colon);
        const std::string_view text = trim(line.substr(colon + 1));
        if (label == "Arguments") {
            stage_ = stage::arguments;
            add_arguments(text);
        } else if (stage_ == stage::verifiers) {
            add_verifier(label, text);
        } else if (stage_ == stage::opening) {
            add_opening(label, text);
        } else {
            add_measure(label, text, where);
        }
    }

    /// Throws if the block stops short. One that ends `in_mid_line` cannot pass for an untimed result.
    [[nodiscard]] std::pair<cutlass_columns, row> finish(bool in_mid_line) && {
        const bool timed = find_heading(headings_, heading::runtime).has_value();
        if (!timed) {
            for (const auto name : {heading::runtime, heading::bandwidth, heading::throughput}) set(name, {});
        }
        if (((timed || in_mid_line) && stage_ != stage::done) || !is_cutlass_header(headings_) ||
            !find_heading(headings_, heading::flops)) {
            throw error(start_, "the block that starts here is not whole; the file may be cut short");
        }
        require_usable(headings_, start_);
        set(heading::verifiers, verified_ ? value(std::move(verifiers_)) : value());
        cutlass_columns described(headings_);
        described.complete(row_);
        return {std::move(described), std::move(row_)};
    }

    [[nodiscard]] const location& start() const noexcept { return start_; }

private:
    enum class stage { opening, verifiers, arguments, done };

    void set(std::string_view name, value cell) { insert(headings_.size(), name, std::move(cell)); }

    void insert(std::size_t position, std::string_view name, value cell) {
        require_few_columns(headings_.size() + 1, start_);
        headings_.emplace(headings_.begin() + static_cast<std::ptrdiff_t>(position), name);
        row_.cells.insert(row_.cells.begin() + static_cast<std::ptrdiff_t>(position), std::move(cell));
    }

    void set_number(std::string_view name, std::string_view text, const location& where) {
        const std::string_view digits = text.substr(0, text.find(' '));
        const bool whole = name == heading::problem || name == heading::bytes || name == heading::flops;
        const value number = whole ? value(parse_integer(digits)) : value(parse_real(digits));
        if (!number.known() && !text.empty() &&
            !is_one_of_ignoring_case(text, {"bytes", "flops", "GiB/s", "GFLOP/s"})) {
            throw error(where, "expected a number for " + std::string(name) + ", found " + in_quotes(text));
        }
        const auto unit = name == heading::runtime ? time_unit_named(trim(text.substr(digits.size()))) : std::nullopt;
        set(name, unit && number.number() ? value(convert_time(*number.number(), *unit, "ms")) : number);
    }

    void add_opening(std::string_view label, std::string_view text) {
        if (label == heading::provider || label == heading::kind || label == heading::operation) set(label, text);
        if (label == heading::status) status_ = find_outcome(statuses, text).name;
        if (label == "Verification") verified_ = text == "ON";
        if (label == heading::disposition) {
            set(heading::disposition, find_outcome(dispositions, text).name);
            set(heading::status, status_);
            stage_ = stage::verifiers;
        }
        if (label != "Tags") return;
        std::size_t position = 0;
        for (const tag& each : parse_cutlass_tags(text)) insert(position++, each.name, lossless_value(each.value));
    }

    void add_verifier(std::string_view label, std::string_view text) {
        verifiers_.push_back(std::string(label).append(": ").append(find_outcome(dispositions, text).name));
    }

    void add_arguments(std::string_view text) {
        if (text.ends_with('\\')) text = trim(text.substr(0, text.size() - 1));
        while (text.starts_with("--")) {
            const std::string_view argument = text.substr(2, text.find(" --") - 2);
            const std::size_t sign = (std::min)(argument.find('='), argument.size());
            set(argument.substr(0, sign), lossless_value(argument.substr((std::min)(sign + 1, argument.size()))));
            text = trim(text.substr(argument.size() + 2));
        }
    }

    void add_measure(std::string_view label, std::string_view text, const location& where) {
        if (label == "Bytes") set_number(heading::bytes, text, where);
        if (label == "FLOPs" && text.ends_with("flops")) set_number(heading::flops, text, where);
        if (label == "FLOPs/Byte") set_number(heading::intensity, text, where);
        if (label == "Runtime") set_number(heading::runtime, text, where);
        if (label == "Memory") set_number(heading::bandwidth, text, where);
        if (label == "Math" && text.ends_with("GFLOP/s")) {
            set_number(heading::throughput, text, where);
            stage_ = stage::done;
        }
    }

    location start_;
    stage stage_ = stage::opening;
    std::vector<std::string> headings_;
    row row_;
    std::string_view status_ = statuses.back().name;
    bool verified_ = false;
    std::vector<std::string> verifiers_;
};

/// A table repeats the blocks before it, so blocks are held back until it is known whether one follows. A result that
/// is in both is taken from the table, with the block's verifiers.
class cutlass_log_reader {
public:
    cutlass_log_reader(text_reader text, result_table& table) : text_(std::move(text)), table_(table) {}

    void read() {
        while (const auto raw = text_.next_line()) {
            const std::string plain = without_colors(*raw);
            const std::string_view line = trim(plain);
            if (line.starts_with("Problem ID:")) {
                end_block();
                closed_ = false;
                block_.emplace(trim(line.substr(line.find(':') + 1)), text_.where());
            } else if (line == "CSV Results:") {
                end_block();
                read_table();
                closed_ = true;
            } else if (line.starts_with("Wrote results to")) {
                closed_ = true;
            } else if (block_) {
                block_->add_line(line, text_.where());
            }
        }
        end_block(!text_.line_was_ended());
        release_blocks();
        if (!closed_) table_.warn(text_.where(), "the log has no closing text; the profiler may have stopped early");
    }

private:
    struct waiting_block {
        cutlass_columns described;
        row result;
        location start;
        bool in_table = false;
    };

    /// The cells that a block and its row in the table spell alike.
    static std::string signature(const cutlass_columns& described, const row& result) {
        std::string text = result.name;
        for (std::size_t i = 0; i < described.columns().size(); ++i) {
            const std::string& name = described.columns()[i].name;
            if (name == heading::problem || name == heading::provider || name == heading::runtime) {
                text.append("\n").append(to_string(result.cells[i]));
            }
        }
        return text;
    }

    void end_block(bool in_mid_line = false) {
        if (!block_) return;
        const location start = block_->start();
        auto [described, result] = std::move(*block_).finish(in_mid_line);
        block_.reset();
        by_signature_.emplace(signature(described, result), waiting_.size());
        waiting_.push_back({std::move(described), std::move(result), start});
    }

    void release_blocks() {
        for (waiting_block& each : waiting_) {
            if (each.in_table) continue;
            each.described.declare_kind(each.result, table_, each.start);
            table_.add(each.result, table_.declare(each.described.columns(), each.start), each.start);
        }
        waiting_.clear();
        by_signature_.clear();
    }

    /// A table runs to the first line that has no comma, unless that is the start of a row that was cut.
    std::string take_table_text() {
        std::string text;
        bool quoted = false;
        bool started = false;
        while (const auto line = text_.next_line()) {
            if (started && !quoted && !contains(*line, ",") && !all_digits(*line)) break;
            started = started || !trim(*line).empty();
            quoted = quoted != (std::count(line->begin(), line->end(), '"') % 2 == 1);
            text.append(*line).append("\n");
        }
        if (quoted) throw error(text_.where(), "a quoted cell never closes; the file may be cut short");
        return text;
    }

    value take_verifiers(const cutlass_columns& described, const row& result) {
        const std::string wanted = signature(described, result);
        const auto first = by_signature_.lower_bound(wanted);
        if (first == by_signature_.end() || first->first != wanted) return {};
        waiting_block& twin = waiting_[first->second];
        by_signature_.erase(first);
        twin.in_table = true;
        return twin.result.cells.back();
    }

    void read_table() {
        const location title = text_.where();
        csv_reader csv(text_reader::from_bytes(take_table_text(), title.file), ',');
        const csv_cells cells{csv, title.line};
        if (!csv.next() || !is_cutlass_header(csv.cells())) {
            throw error(title, "no header follows \"CSV Results:\"; the file may be cut short");
        }
        cutlass_csv_rows rows(trimmed_cells(csv), cells.where());
        std::vector<input_column> columns = rows.described().columns();
        const bool with_blocks = !waiting_.empty();
        if (with_blocks) columns.push_back(waiting_.front().described.columns().back());
        const std::vector<std::size_t> positions = table_.declare(columns, cells.where());

        std::vector<row> results;
        while (csv.next()) {
            row& next = results.emplace_back();
            rows.read(cells, next);
            const bool open_ended = !text_.line_was_ended() && cells.where() == text_.where();
            if (open_ended && !rows.described().ends_plausibly(next)) reject_cut_row(cells.where());
            if (with_blocks) next.cells.push_back(take_verifiers(rows.described(), next));
        }
        release_blocks();
        for (row& next : results) {
            rows.described().declare_kind(next, table_, title);
            table_.add(next, positions, title);
        }
    }

    text_reader text_;
    result_table& table_;
    bool closed_ = false;
    std::optional<cutlass_block> block_;
    std::deque<waiting_block> waiting_;
    std::multimap<std::string, std::size_t> by_signature_;
};

}  // namespace assay::inline ASSAY_ABI::detail::results
