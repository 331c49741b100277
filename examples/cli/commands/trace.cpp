#include <assay/trace/code_trace_analyzer_writer.hpp>
#include <assay/trace/lcov_writer.hpp>
#include <assay/trace/list.hpp>
#include <assay/trace/measure.hpp>

#include "../command.hpp"

#include <chrono>

namespace cli {
namespace {

class trace_command : public command {
public:
    static constexpr std::string_view name = "trace";
    static constexpr std::string_view purpose = "Measure which source statements reached a compiler's IR";
    static constexpr std::string_view examples =
        "  assay trace graphs/ --phase validate --scope net.py::Net\n"
        "  assay trace saxpy.ptx --scope saxpy.cu:5-16 --min-accuracy 0.9 -o trace.info\n"
        "  assay trace model.mlir --mentions --all\n";

    void declare(flag_set& flags) override {
        flags.option("IR", "", ir_, "An IR dump, or a folder of MindSpore's dumps");
        flags.require_last();
        flags.option("--phase", "NAME", reading_.phase,
                     "In a folder, take the newest dump of this phase (default: execute)");
        flags.option("--scope", "SCOPE", scopes_, "FILE, FILE::CLASS, FILE::FUNCTION or FILE:FIRST-LAST, repeatable");
        flags.toggle("--add-mentioned", options_.add_mentioned, "Also take every function that the IR mentions");
        flags.toggle("--mentions", mentions_, "Only list the lines that the IR names");
        flags.option("--min-accuracy", "SHARE", min_accuracy_, "Fail below this, such as 90% or 0.9 (default: 100%)");
        flags.option("--excuse", "FILE:LINE", excused_, "Let this statement be untraced, repeatable");
        flags.option("--exclude-dir", "DIR", excluded_, "Count nothing under this folder, repeatable");
        flags.toggle("--no-default-excludes", no_default_excludes_, "Count mindspore/nn, ops and train too");
        flags.option("--map", "RECORDED=LOCAL", mappings_, "Say where a recorded folder or file is, repeatable");
        flags.option("--ir-format", "NAME", reading_.format,
                     "mindspore, mlir, hlo, fx, torchscript, llvm or ptx (default: by content)");
    }

    assay::summary run(invocation& call) override {
        options_.min_accuracy = min_accuracy_.value;
        if (mentions_ == (!scopes_.empty() || options_.add_mentioned)) {
            throw assay::error("give either --scope FILE[::NAME] (or --add-mentioned), or --mentions");
        }
        if (mentions_ && (call.flags.compat || options_.min_accuracy != 1 || !excused_.empty())) {
            throw assay::error("--mentions judges nothing: --compat, --min-accuracy and --excuse need --scope");
        }
        add_formats(call);
        const std::vector<assay::source_scope> scopes = parsed(scopes_, call);
        options_.excused = parsed(excused_, call);
        if (no_default_excludes_) options_.excluded_folders.clear();
        options_.excluded_folders.insert(options_.excluded_folders.end(), excluded_.begin(), excluded_.end());
        for (const std::string& text : mappings_) {
            const assay::tag sides = split_assignment("--map", text);
            options_.path_mappings.push_back({sides.name, sides.value.empty() ? "." : sides.value});
        }
        const assay::ir_dump dump = assay::read_ir(ir_, reading_);
        call.reads(dump.file);
        for (const std::filesystem::path& output : call.flags.outputs) assay::refuse_source_as_output(output);
        return mentions_ ? assay::list_mentions(dump, call.writer())
                         : assay::measure_trace(dump, scopes, call.writer(), options_);
    }

private:
    static std::vector<assay::source_scope> parsed(const std::vector<std::string>& texts, invocation& call) {
        std::vector<assay::source_scope> scopes;
        scopes.reserve(texts.size());
        for (const std::string& text : texts) call.reads(scopes.emplace_back(assay::parse_source_scope(text)).file);
        return scopes;
    }

    static void add_formats(invocation& call) {
        for (const char* ending : {".info", ".lcov"}) {
            call.add_format({"lcov", ending, [](assay::output to) { return assay::lcov_writer(std::move(to)); }});
        }
        if (!call.flags.compat) return;
        call.add_format({"pretty", "", [started = std::chrono::steady_clock::now()](assay::output to) {
                             return assay::code_trace_analyzer_writer(std::move(to), started);
                         }});
    }

    std::filesystem::path ir_;
    assay::ir_options reading_;
    assay::trace_options options_;
    std::vector<std::string> scopes_;
    std::vector<std::string> excused_;
    std::vector<std::string> excluded_;
    std::vector<std::string> mappings_;
    share min_accuracy_{options_.min_accuracy};
    bool mentions_ = false;
    bool no_default_excludes_ = false;
};

const registration<trace_command> trace_registration;

}  // namespace
}  // namespace cli
