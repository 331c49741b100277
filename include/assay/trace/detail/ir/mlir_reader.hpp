/// Reads the locations of MLIR, such as StableHLO and Triton's TTIR and TTGIR:
///
///     %1 = stablehlo.tanh %0 : tensor<4xf32> loc(callsite("net.py":13:8 at #loc4))
///
/// An alias counts only if an operation leads to it.
#pragma once

#include <assay/trace/detail/ir/ir_table.hpp>
#include <assay/trace/detail/scanning.hpp>
#include <assay/trace/ir_reader.hpp>

#include <string>
#include <string_view>
#include <utility>

namespace assay::inline ASSAY_ABI::detail::trace {

class mlir_scan {
public:
    explicit mlir_scan(text_reader& ir) : ir_(&ir), aliases_(ir, "#") {}

    ir_mentions run() {
        while (const auto line = ir_->next_line()) {
            found_.cut_short = in_braces_after(*line, found_.cut_short);
            read_line(trim(*line));
        }
        aliases_.visit_used([this](std::string_view place) {
            if (!take_location(place)) throw error({ir_->name()}, "an alias's loc( is never closed");
        });
        return std::move(found_);
    }

private:
    static constexpr bool is_alias_char(char c) noexcept { return is_dotted_char(c) || c == '$' || c == '-'; }

    void read_line(std::string_view line) {
        if (take(line, "#")) {
            const std::string name(take_while(line, is_alias_char));
            take_blanks(line);
            if (take(line, "= loc(")) aliases_.define(name, std::string(line));
            return;
        }
        if (line.starts_with("// -----// IR Dump ") && std::exchange(in_pass_dump_, true)) {
            // An early pass's locations would hide what a later one lost.
            throw error(ir_->where(), "the dump of a second pass starts here: give one module at a time");
        }
        if (line.starts_with("//")) return;
        while (const auto place = after_key(line, "loc(")) {
            line = *place;
            if (!take_location(line)) throw error(ir_->where(), "loc( is never closed");
        }
    }

    /// Takes all up to the bracket that closes `loc(`. Every nested place counts alike, so a depth is all it keeps.
    bool take_location(std::string_view& text) {
        for (std::size_t depth = 1; depth > 0;) {
            if (text.empty()) return false;
            if (const auto file = take_quoted(text)) {
                // Without a line it is a name, though it may look like a path.
                if (take(text, ":"))
                    found_.add(unescaped(*file, byte_escape::hexadecimal), take_number(text).value_or(0));
            } else if (take(text, "#")) {
                aliases_.use(std::string(take_while(text, is_alias_char)));
            } else if (take(text, "<")) {
                skip_attribute(text);
            } else {
                if (text.front() == '(') ++depth;
                if (text.front() == ')') --depth;
                text.remove_prefix(1);
            }
        }
        return true;
    }

    static void skip_attribute(std::string_view& text) noexcept {
        for (std::size_t depth = 1; depth > 0 && !text.empty();) {
            if (take_quoted(text) || take(text, "->")) continue;
            if (text.front() == '<') ++depth;
            if (text.front() == '>') --depth;
            text.remove_prefix(1);
        }
    }

    text_reader* ir_;
    ir_table<std::string, std::string> aliases_;
    ir_mentions found_;
    bool in_pass_dump_ = false;
};

struct mlir_reader {
    static std::string_view name() noexcept { return "mlir"; }

    static bool recognizes(std::string_view line) {
        return starts_with_any(line, {"module {", "module @", "module attributes", "\"builtin.module\"", "func.func ",
                                      "tt.func "}) ||
               (line.starts_with('#') && contains(line, " = loc(")) ||
               (line.starts_with('%') && line.ends_with(')') && contains(line, " loc("));
    }

    static ir_mentions read(text_reader& ir) { return mlir_scan(ir).run(); }
};

}  // namespace assay::inline ASSAY_ABI::detail::trace
