/// Reads the locations of PyTorch's graphs. Both kinds give the innermost frame only.
///
///     # File: net.py:13 in forward, code: return relu(y)      torch.export, Dynamo and torch.fx
///     %22 : Tensor = aten::relu(%y) # net.py:13:15            TorchScript
#pragma once

#include <assay/trace/detail/scanning.hpp>
#include <assay/trace/ir_reader.hpp>

#include <string_view>

namespace assay::inline ASSAY_ABI::detail::trace {

class fx_reader {
public:
    static std::string_view name() noexcept { return "fx"; }

    static bool recognizes(std::string_view line) {
        return starts_with_any(line, {"ExportedProgram:", "class GraphModule("}) ||
               (contains(line, "# File: ") && contains(line, code_marker));
    }

    static ir_mentions read(text_reader& ir) {
        ir_mentions found{.shows_callers = false};
        while (const auto line = ir.next_line()) {
            const std::size_t comment = line->find('#');
            const std::string_view code = line->substr(0, comment);
            if (contains(code, "def forward(")) found.cut_short = true;
            if (code.starts_with("return ") || contains(code, " return ")) found.cut_short = false;
            const std::size_t at = line->find(file_marker, comment);
            if (at != nowhere) read_comment(line->substr(at + file_marker.size()), found);
        }
        return found;
    }

private:
    static constexpr std::string_view file_marker = " File: ";
    static constexpr std::string_view code_marker = ", code:";

    static void read_comment(std::string_view text, ir_mentions& found) {
        const std::size_t code_at = text.find(code_marker);
        if (code_at == nowhere) return;
        std::string_view place = text.substr(0, code_at);
        auto line = take_last_number(place);  // Older versions name no function.
        if (!line) line = take_last_number(place = place.substr(0, place.rfind(" in ")));
        if (line) found.add(place, *line, trim(text.substr(code_at + code_marker.size())));
    }
};

struct torchscript_reader {
    static std::string_view name() noexcept { return "torchscript"; }

    static bool recognizes(std::string_view line) {
        return line.starts_with("graph(%") ||
               (line.starts_with('%') && (contains(line, " = aten::") || contains(line, " = prim::")));
    }

    static ir_mentions read(text_reader& ir) {
        ir_mentions found{.shows_callers = false};
        while (const auto line = ir.next_line()) {
            if (line->starts_with("graph(")) found.cut_short = true;
            if (trim(*line).starts_with("return ")) found.cut_short = false;
            std::string_view place = trim(after_key(*line, "# ").value_or(""));
            if (!take_last_number(place)) continue;  // The column.
            if (const auto number = take_last_number(place)) found.add(place, *number);
        }
        return found;
    }
};

}  // namespace assay::inline ASSAY_ABI::detail::trace
