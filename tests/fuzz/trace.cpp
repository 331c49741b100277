// Fuzz targets for IR dumps and source files.
#include <assay/trace/detail/ir/ir_formats.hpp>
#include <assay/trace/detail/ir/mindspore_dumps.hpp>
#include <assay/trace/detail/report/judging.hpp>
#include <assay/trace/measure.hpp>

#include <fuzz/target.hpp>

#include <string>
#include <vector>

namespace {

namespace tracing = assay::detail::trace;

void check_recorded_paths(const assay::ir_mentions& found) {
    for (const auto& [path, lines] : found.files) {
        fuzz::require(!lines.empty() && lines.begin()->first != 0, "a recorded file has lines, from 1");
        fuzz::require(!path.empty() && path.size() <= tracing::longest_recorded_path, "a recorded path has a bound");
    }
    const tracing::recorded_files recorded(found, {.path_mappings = {{"C:\\s", fuzz::folder()}}});
}

void fuzz_ir(std::string_view bytes) {
    static const tracing::reader_list readers = tracing::built_in_readers();
    tracing::parse_dump_name(bytes.substr(0, bytes.find('\n')));
    const auto text = [&] { return assay::text_reader::from_bytes(bytes, "a.ir"); };
    for (const assay::any_ir_reader& reader : readers) {
        assay::text_reader ir = text();
        fuzz::accepted([&] { check_recorded_paths(reader.read(ir)); });
    }
    assay::text_reader ir = text();
    tracing::choose_reader(ir, "", {});
}

void check_outline(const tracing::source_file& source) {
    const auto in_file = [&](tracing::line_span lines) {
        return lines.first >= 1 && lines.first <= lines.last && lines.last <= source.lines.size();
    };
    tracing::line_span before;
    for (const tracing::statement& each : source.statements) {
        fuzz::require(in_file(each.lines), "a statement lies in its file");
        fuzz::require(before.first < each.lines.first && before.last <= each.lines.last, "statements are in order");
        before = each.lines;
    }
    for (std::size_t i = 0; i < source.definitions.size(); ++i) {
        const tracing::definition& each = source.definitions[i];
        fuzz::require(in_file(each.lines), "a definition lies in its file");
        fuzz::require(each.parent == tracing::nowhere || each.parent < i, "a definition follows its parent");
    }
}

// The first line is a scope's text, less the file's name, and the rest is read as each language in turn.
void fuzz_source(std::string_view bytes) {
    const std::string_view after_name = bytes.substr(0, bytes.find('\n'));
    for (const char* name : {"a.py", "a.cu", "a.f90", "a.jl"}) {
        fuzz::accepted([&] {
            const std::filesystem::path path = fuzz::file(name, bytes.substr(after_name.size()));
            tracing::source_files sources;
            check_outline(sources.load(path));
            assay::source_scope scope = assay::parse_source_scope(name + std::string(after_name));
            scope.file = path;
            const tracing::selection selected(sources, {scope}, {});
            const tracing::recorded_file recorded{name, {}, {{3, {}}}};
            for (const tracing::selected_file& file : selected.files())
                tracing::judge(file, recorded, {.shows_callers = false, .optimized = true});
        });
    }
}

const fuzz::target ir_target("ir", fuzz_ir);
const fuzz::target source_target("source", fuzz_source);

}  // namespace
