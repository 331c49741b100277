#include <assay/trace/code_trace_analyzer_writer.hpp>
#include <assay/trace/ir_mentions.hpp>
#include <assay/trace/ir_reader.hpp>
#include <assay/trace/lcov_writer.hpp>
#include <assay/trace/list.hpp>
#include <assay/trace/measure.hpp>
#include <assay/trace/read.hpp>
#include <assay/trace/source_scope.hpp>
#include <assay/trace/trace_options.hpp>

#include "release.hpp"

#include <chrono>

namespace {

STARTS_WITH_MEMBERS(ir_mention, x.text, x.inferred);
STARTS_WITH_MEMBERS(ir_mentions, x.files, x.shows_callers, x.cut_short);
STARTS_WITH_MEMBERS(ir_options, x.phase, x.format, x.readers);
STARTS_WITH_MEMBERS(ir_dump, x.file, x.format, x.mentions);
STARTS_WITH_MEMBERS(source_scope, x.file, x.name, x.first_line, x.last_line);
STARTS_WITH_MEMBERS(path_mapping, x.recorded, x.local);
STARTS_WITH_MEMBERS(trace_options, x.min_accuracy, x.excluded_folders, x.path_mappings, x.excused, x.add_mentioned);

/// Takes each line of a dump for a mention of that line of net.py.
struct counting_reader {
    static std::string_view name() { return "counting"; }
    static bool recognizes(std::string_view line) { return line.starts_with("epoch"); }
    static assay::ir_mentions read(assay::text_reader& ir) {
        assay::ir_mentions found;
        while (ir.next_line()) found.add("net.py", ir.line_number());
        return found;
    }
};
static_assert(assay::ir_reader<counting_reader>);

}  // namespace

TEST_CASE("IR is read, also by a reader of the user's") {
    const assay::ir_dump dump = assay::read_ir(release::input("graphs"));
    CHECK(dump.format == "mindspore");
    CHECK(dump.mentions.files.at("/build/net.py").contains(5));
    assay::report kept;
    CHECK(assay::list_mentions(dump, kept).passed == 2);

    const assay::any_ir_reader reader = counting_reader{};
    CHECK(reader.name() == "counting");
    CHECK(reader.recognizes("epoch 1"));
    assay::text_reader ir = assay::text_reader::from_bytes("a\n", "ir");
    assay::ir_mentions found = reader.read(ir);
    found.add("net.py", 2, "y = x");
    CHECK(found.files.at("net.py") == assay::ir_mentions::by_line{{1, {}}, {2, {"y = x", false}}});
    CHECK(assay::read_ir(release::input("runs/mlp/seed0.log"), {.readers = {reader}}).format == "counting");
}

TEST_CASE("a trace is measured and written") {
    CHECK(assay::parse_source_scope("a.cu:5-16") == assay::source_scope{"a.cu", "", 5, 16});
    const std::filesystem::path source = release::input("net.py");
    const assay::ir_dump dump = assay::read_ir(release::input("graphs"), {.phase = "execute", .format = "mindspore"});
    const std::vector<assay::source_scope> scopes{{.file = source, .name = "Net"}};

    std::ostringstream text;
    CHECK(assay::measure_trace(dump, scopes, assay::lcov_writer(text)).failed == 1);
    CHECK_CONTAINS(text.str(), "DA:3,1\nDA:4,0\nDA:5,1\n");
    const assay::trace_options excusing{.path_mappings = {{"/build", source.parent_path()}},
                                        .excused = {{source, "", 4, 4}}};
    const assay::summary totals = assay::measure_trace(
        dump, scopes, assay::code_trace_analyzer_writer(text, std::chrono::steady_clock::now()), excusing);
    CHECK(totals.failed == 0);
    CHECK_CONTAINS(text.str(), "The code trace accuracy is 1.0");
}
