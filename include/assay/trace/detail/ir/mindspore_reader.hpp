/// Reads the locations of MindSpore's .ir and .dat files, in every spelling since 1.2:
///
///     # In file net.py(34)/        a = self.sub(x, 1)/
///     # In file net.py:18~19, 8~43/        if b :/
///
/// A range names its first line only: it may span a whole function, dead lines and all.
#pragma once

#include <assay/trace/detail/scanning.hpp>
#include <assay/trace/ir_reader.hpp>

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

inline constexpr std::string_view mindspore_marker = "In file ";

inline bool opens_mindspore_graph(std::string_view line) noexcept {
    return starts_with_any(line, {"subgraph @", "funcgraph fg_"});
}

/// What follows the marker.
struct mindspore_record {
    std::string_view path;
    std::size_t line = 0;
    std::string_view rest;

    /// The path ends at the first position after ".py", since a folder such as "model(1)/" reads like one too.
    static std::optional<mindspore_record> parse(std::string_view text) noexcept {
        for (std::size_t end = 0; (end = text.find(".py", end)) != nowhere;) {
            if (const auto found = parse_with_path(text, end += 3)) return found;
        }
        for (std::size_t end = 1; end < text.size(); ++end) {
            if (const auto found = parse_with_path(text, end)) return found;
        }
        return std::nullopt;
    }

    /// Wants `(N)` or `:N[~N][, N~N]` after the path, and then a slash or the end of the line.
    static std::optional<mindspore_record> parse_with_path(std::string_view text, std::size_t path_size) noexcept {
        std::string_view rest = text.substr(path_size);
        const bool bracketed = take(rest, "(");
        const auto line = bracketed || take(rest, ":") ? take_number(rest) : std::nullopt;
        if (!line || (bracketed && !take(rest, ")"))) return std::nullopt;
        for (const std::string_view separator : {"~", ", ", "~"}) {
            if (take(rest, separator) && take_while(rest, is_digit).empty()) return std::nullopt;
        }
        if (!rest.empty() && rest.front() != '/') return std::nullopt;
        return mindspore_record{text.substr(0, path_size), *line, rest};
    }

    /// What stands between the slashes. A remark or a node's name may follow them.
    [[nodiscard]] std::string_view quote() const noexcept {
        std::size_t end = rest.rfind("/<~~");
        if (end == nowhere) end = rest.ends_with('/') ? rest.size() - 1 : rest.rfind("/#");
        std::string_view text = end == nowhere || end == 0 ? "" : rest.substr(1, end - 1);
        take(text, utf8_byte_order_mark);  // A source's first line is quoted with its BOM.
        return trim(text);
    }
};

/// Every node repeats its callers' records, so nearly all are known, and are passed over after their line number.
class mindspore_scan {
public:
    ir_mentions run(text_reader& ir) {
        while (const auto line = ir.next_line()) {
            if (const std::size_t at = line->find(mindspore_marker); at != nowhere) {
                in_graph_ = true;
                // The number on a last line without an end may have lost digits.
                if (ir.line_was_ended() || !has_graphs_) read_record(line->substr(at + mindspore_marker.size()));
            } else if (opens_mindspore_graph(*line)) {
                has_graphs_ = in_graph_ = true;
            } else if (line->starts_with('}')) {
                in_graph_ = false;
            }
        }
        found_.cut_short = has_graphs_ && in_graph_;
        return std::move(found_);
    }

private:
    /// Whether the text of that line is known, in the file that the last record named.
    [[nodiscard]] bool is_quoted(std::size_t line) const { return line < last_->second.size() && last_->second[line]; }

    void read_record(std::string_view text) {
        std::string_view rest = text;
        const bool same_file = last_ != nullptr && take(rest, last_->first) && (take(rest, ":") || take(rest, "("));
        if (same_file && is_quoted(take_number(rest).value_or(0))) return;
        const auto record = mindspore_record::parse(trim(text));
        if (!record) return;
        const auto known = quoted_.find(record->path);
        last_ = &*(known != quoted_.end() ? known : quoted_.try_emplace(std::string(record->path)).first);
        if (is_quoted(record->line)) return;
        const std::string_view quote = record->quote();
        found_.add(record->path, record->line, quote);
        std::vector<bool>& flags = last_->second;
        const std::size_t growth = record->line + 1 - (std::min)(record->line + 1, flags.size());
        if (quote.empty() || record->line == 0 || growth > spare_flags_) return;
        spare_flags_ -= growth;
        flags.resize(flags.size() + growth);
        flags[record->line] = true;
    }

    std::map<std::string, std::vector<bool>, std::less<>> quoted_;  // By path and line.
    decltype(quoted_)::value_type* last_ = nullptr;
    std::size_t spare_flags_ = std::size_t{1} << 26;  // So that wild line numbers cost time, not memory.
    bool has_graphs_ = false;                         // An error message has records alone.
    bool in_graph_ = false;
    ir_mentions found_;
};

struct mindspore_reader {
    static std::string_view name() noexcept { return "mindspore"; }

    static bool recognizes(std::string_view line) {
        const std::size_t at = line.find(mindspore_marker);
        return starts_with_any(line, {"# IR entry", "#IR entry"}) || opens_mindspore_graph(line) ||
               (at != nowhere && mindspore_record::parse(line.substr(at + mindspore_marker.size())));
    }

    static ir_mentions read(text_reader& ir) { return mindspore_scan().run(ir); }
};

}  // namespace assay::inline ASSAY_ABI::detail::trace
