/// Reads the locations of MindSpore's .ir and .dat files, in every spelling since 1.2:
///
///     # In file net.py(34)/        a = self.sub(x, 1)/
///     # In file net.py:18~19, 8~43/        if b :/
///
/// A range names its first line only: it may span a whole function, dead lines and all.
#pragma once

#include <assay/trace/mentions.hpp>
#include <assay/trace/scanning.hpp>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {

class mindspore_reader {
public:
    static std::string_view name() noexcept { return "mindspore"; }

    static bool recognizes(std::string_view line) {
        if (detail::trace::starts_with_any(line, {"# IR entry", "#IR entry", "subgraph @", "funcgraph fg_"}))
            return true;
        const std::size_t at = line.find(marker);
        return at != std::string_view::npos && parse(line.substr(at + marker.size()));
    }

    static ir_mentions read(text_reader& ir) {
        ir_mentions found;
        // Every node repeats its callers' records, so most need no parsing.
        std::vector<std::string> recent(std::size_t{1} << 14);
        for (std::string_view block; !(block = ir.next_block()).empty();) {
            for (std::size_t at = 0; (at = block.find(marker, at)) != std::string_view::npos;) {
                at += marker.size();
                const std::string_view text = block.substr(at, block.find('\n', at) - at);
                at += text.size();
                std::string& seen = recent[std::hash<std::string_view>()(text) & (recent.size() - 1)];
                if (seen == text) continue;
                seen = text;
                if (const auto next = parse(detail::trim(text))) found.add(next->path, next->line, quote(next->rest));
            }
        }
        return found;
    }

private:
    static constexpr std::string_view marker = "In file ";

    struct record {
        std::string_view path;
        std::size_t line = 0;
        std::string_view rest;
    };

    /// Takes `(N)` or `:N[~N][, N~N]`, if a slash or the end of the line follows.
    static std::optional<std::size_t> take_position(std::string_view& text) noexcept {
        using detail::trace::take;
        using detail::trace::take_number;
        const bool bracketed = text.front() == '(';
        text.remove_prefix(1);
        const auto line = take_number(text);
        if (bracketed && !take(text, ")")) return std::nullopt;
        for (const std::string_view separator : {"~", ", ", "~"}) {
            if (take(text, separator) && !take_number(text)) return std::nullopt;
        }
        return text.empty() || text.front() == '/' ? line : std::nullopt;
    }

    static std::optional<record> parse(std::string_view text) noexcept {
        std::optional<record> first;
        for (std::size_t end = 1; end < text.size(); ++end) {
            if (text[end] != ':' && text[end] != '(') continue;
            std::string_view rest = text.substr(end);
            const auto line = take_position(rest);
            if (!line) continue;
            const record candidate{text.substr(0, end), *line, rest};
            // A folder such as "model(1)/" reads like a position too.
            if (candidate.path.ends_with(".py")) return candidate;
            if (!first) first = candidate;
        }
        return first;
    }

    /// What stands between the slashes. A remark or a node's name may follow them.
    static std::string_view quote(std::string_view rest) noexcept {
        std::size_t end = rest.rfind("/<~~");
        if (end == std::string_view::npos) end = rest.ends_with('/') ? rest.size() - 1 : rest.rfind("/#");
        return end == std::string_view::npos || end == 0 ? "" : detail::trim(rest.substr(1, end - 1));
    }
};

}  // namespace assay::inline ASSAY_ABI
