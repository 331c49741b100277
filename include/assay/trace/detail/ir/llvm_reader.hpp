/// Reads the locations of textual LLVM IR, with the callers of inlined code:
///
///     %9 = fcmp olt float %8, 0.0, !dbg !39
///     !39 = !DILocation(line: 4, column: 17, scope: !30, inlinedAt: !38)
///
/// Only instructions count: dead code keeps its variables, its llvm.dbg calls and its loop metadata.
#pragma once

#include <assay/trace/detail/ir/ir_table.hpp>
#include <assay/trace/detail/recorded_path.hpp>
#include <assay/trace/detail/scanning.hpp>
#include <assay/trace/ir_reader.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

class llvm_scan {
public:
    explicit llvm_scan(text_reader& ir)
        : ir_(&ir), places_(ir, "location !"), scopes_(ir, "scope !"), files_(ir, "file !") {}

    ir_mentions run() {
        while (const auto line = ir_->next_line()) read_line(trim(*line));
        ir_mentions found{.optimized = optimized_};
        places_.visit_used([&](const place& next) {
            if (next.line != 0) found.add(file_of(next.scope_id), next.line);
            if (next.caller) places_.use(*next.caller);
        });
        return found;
    }

private:
    struct place {
        std::size_t line = 0;
        std::size_t scope_id = 0;
        std::optional<std::size_t> caller;
        bool operator==(const place&) const = default;
    };

    struct scope {
        std::optional<std::size_t> file_id;
        std::optional<std::size_t> parent;
        bool operator==(const scope&) const = default;
    };

    void read_line(std::string_view line) {
        if (take(line, "!")) {
            const auto id = take_number(line);
            if (id && take(line, " = ")) read_metadata(*id, line);
            return;
        }
        constexpr std::string_view marker = ", !dbg !";
        const std::size_t at = line.rfind(marker);
        if (at == nowhere || starts_with_any(line, {";", "@"}) || contains(line, "@llvm.dbg.")) return;
        line.remove_prefix(at + marker.size());
        if (const auto id = take_number(line)) places_.use(*id);
    }

    void read_metadata(std::size_t id, std::string_view text) {
        take(text, "distinct ");
        if (text.starts_with("!DI") && text.rfind(')') == nowhere) {
            throw error(ir_->where(), "this metadata is never closed: is the dump cut short?");
        }
        if (text.starts_with("!DICompileUnit(") && after_key(text, "isOptimized: true")) optimized_ = true;
        if (take(text, "!DILocation(")) {
            const auto within = number_after(text, "scope: !");
            if (!within) throw error(ir_->where(), "the location has no scope");
            places_.define(id, {number_after(text, "line: ").value_or(0), *within, number_after(text, "inlinedAt: !")});
        } else if (take(text, "!DIFile(")) {
            files_.define(id, path_of(text));
            scopes_.define(id, {id, std::nullopt});
        } else if (starts_with_any(text, {"!DISubprogram(", "!DILexicalBlock", "!DINamespace(", "!DICompileUnit("})) {
            scopes_.define(id, {number_after(text, "file: !"), number_after(text, "scope: !")});
        }
    }

    static std::string path_of(std::string_view fields) {
        const std::string name = string_after(fields, "filename: ", byte_escape::hexadecimal);
        const std::string folder = string_after(fields, "directory: ", byte_escape::hexadecimal);
        return join(parts_of(is_absolute(name) || folder.empty() ? name : folder + "/" + name), "/");
    }

    /// The file of the nearest scope that has one. The scopes on the way keep it, so none is walked twice.
    std::string_view file_of(std::size_t scope_id) {
        std::vector<scope*> passed{&scopes_.at(scope_id)};
        while (!passed.back()->file_id && passed.back()->parent) {
            if (passed.size() > scopes_.size()) {
                throw error({ir_->name()}, "the scopes above !" + std::to_string(scope_id) + " form a cycle");
            }
            passed.push_back(&scopes_.at(*passed.back()->parent));
        }
        const std::optional<std::size_t> file_id = passed.back()->file_id;
        for (scope* each : passed) *each = {file_id, std::nullopt};
        return file_id ? std::string_view(files_.at(*file_id)) : std::string_view();
    }

    text_reader* ir_;
    ir_table<std::size_t, place> places_;
    ir_table<std::size_t, scope> scopes_;
    ir_table<std::size_t, std::string> files_;
    bool optimized_ = false;
};

struct llvm_reader {
    static std::string_view name() noexcept { return "llvm"; }

    static bool recognizes(std::string_view line) {
        return starts_with_any(line, {"; ModuleID = ", "source_filename = ", "target triple = "}) ||
               (line.starts_with("define ") && contains(line, " @")) || contains(line, ", !dbg !");
    }

    static ir_mentions read(text_reader& ir) { return llvm_scan(ir).run(); }
};

}  // namespace assay::inline ASSAY_ABI::detail::trace
