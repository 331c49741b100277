/// Reads the locations of PyTorch's graphs. Both kinds give the innermost frame only.
///
///     # File: net.py:13 in forward, code: return relu(y)      torch.export, Dynamo and torch.fx
///     %22 : Tensor = aten::relu(%y) # net.py:13:15            TorchScript
#pragma once

#include <assay/trace/mentions.hpp>
#include <assay/trace/scanning.hpp>

#include <string_view>

namespace assay::inline ASSAY_ABI {

class fx_reader {
public:
    static std::string_view name() noexcept { return "fx"; }

    static bool recognizes(std::string_view line) {
        return detail::trace::starts_with_any(line, {"ExportedProgram:", "class GraphModule("}) ||
               (detail::contains(line, "# File: ") && detail::contains(line, code_marker));
    }

    static ir_mentions read(text_reader& ir) {
        ir_mentions found{.shows_callers = false};
        while (const auto line = ir.next_line()) {
            const std::size_t at = line->find(file_marker, line->find('#'));
            if (at != std::string_view::npos) read_comment(line->substr(at + file_marker.size()), found);
        }
        return found;
    }

private:
    static constexpr std::string_view file_marker = " File: ";
    static constexpr std::string_view code_marker = ", code:";

    static void read_comment(std::string_view text, ir_mentions& found) {
        const std::size_t code_at = text.find(code_marker);
        if (code_at == std::string_view::npos) return;
        std::string_view place = text.substr(0, code_at);
        auto line = detail::trace::take_last_number(place);  // Older versions name no function.
        if (!line) line = detail::trace::take_last_number(place = place.substr(0, place.rfind(" in ")));
        if (line) found.add(place, *line, detail::trim(text.substr(code_at + code_marker.size())));
    }
};

struct torchscript_reader {
    static std::string_view name() noexcept { return "torchscript"; }

    static bool recognizes(std::string_view line) {
        return line.starts_with("graph(%") ||
               (line.starts_with('%') && (detail::contains(line, " = aten::") || detail::contains(line, " = prim::")));
    }

    static ir_mentions read(text_reader& ir) {
        ir_mentions found{.shows_callers = false};
        while (const auto line = ir.next_line()) {
            std::string_view place = detail::trim(detail::trace::after_key(*line, "# ").value_or(""));
            if (!detail::trace::take_last_number(place)) continue;  // The column.
            if (const auto number = detail::trace::take_last_number(place)) found.add(place, *number);
        }
        return found;
    }
};

}  // namespace assay::inline ASSAY_ABI
