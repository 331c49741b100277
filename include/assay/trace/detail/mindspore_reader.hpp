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
#include <forward_list>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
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
        for (std::string_view block; !(block = next_block_of(ir)).empty();) {
            if (found_.files.empty()) follow_graphs(block);
            std::size_t tail = 0;
            for (std::size_t at = 0; (at = block.find(mindspore_marker, tail)) != nowhere;) {
                at += mindspore_marker.size();
                const std::string_view text = block.substr(at, block.find('\n', at) - at);
                tail = at + text.size();
                if (has_graphs_ && tail == block.size()) break;  // Its line number may have lost digits.
                if (!is_quoted_in_last_file(text)) read_record(text);
            }
            if (tail != 0) in_graph_ = true;
            follow_graphs(block.substr(tail));
        }
        found_.cut_short = has_graphs_ && in_graph_;
        return std::move(found_);
    }

private:
    struct known_file {
        std::string path;
        std::vector<bool> quoted;  // By line.
    };

    /// Only the start of the dump and the lines after a block's last record come here, which keeps the scan fast.
    void follow_graphs(std::string_view lines) {
        for (const std::string_view line : split(lines, '\n')) {
            if (opens_mindspore_graph(line)) has_graphs_ = in_graph_ = true;
            if (line.starts_with('}')) in_graph_ = false;
        }
    }

    [[nodiscard]] bool is_quoted(std::size_t line) const { return line < last_->quoted.size() && last_->quoted[line]; }

    [[nodiscard]] bool is_quoted_in_last_file(std::string_view text) const {
        if (last_ == nullptr || !take(text, last_->path) || !(take(text, ":") || take(text, "("))) return false;
        return is_quoted(take_number(text).value_or(0));
    }

    void read_record(std::string_view text) {
        const auto record = mindspore_record::parse(trim(text));
        if (!record) return;
        last_ = &file_at(record->path);
        if (is_quoted(record->line)) return;
        const std::string_view quote = record->quote();
        found_.add(record->path, record->line, quote);
        const std::size_t growth = record->line + 1 - (std::min)(record->line + 1, last_->quoted.size());
        if (quote.empty() || record->line == 0 || growth > spare_flags_) return;
        spare_flags_ -= growth;
        last_->quoted.resize(last_->quoted.size() + growth);
        last_->quoted[record->line] = true;
    }

    known_file& file_at(std::string_view path) {
        if (const auto known = by_path_.find(path); known != by_path_.end()) return *known->second;
        known_file& added = files_.emplace_front();
        added.path = path;
        by_path_.emplace(added.path, &added);
        return added;
    }

    std::forward_list<known_file> files_;
    std::unordered_map<std::string_view, known_file*> by_path_;
    known_file* last_ = nullptr;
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
