#include <assay/trace/list.hpp>

#include "support/support.hpp"

#include <algorithm>
#include <random>
#include <string>
#include <vector>

namespace {

assay::ir_dump read_dump(std::string_view text, const assay::ir_options& options = {}) {
    const support::scratch_folder folder;
    return assay::read_ir(folder.write("dump", text), options);
}

/// "mlir a.py:3 a.py:7"
std::string mentions_of(std::string_view text, const assay::ir_options& options = {}) {
    const assay::ir_dump dump = read_dump(text, options);
    assay::report kept;
    assay::list_mentions(dump, kept);
    std::string found = dump.format;
    for (std::size_t i = 0; i < kept.rows.size(); ++i) {
        found += " " + to_string(kept.cell(i, "file")) + ":" + to_string(kept.cell(i, "line"));
    }
    return found;
}

std::string refusal_of(std::string_view text) {
    return support::error_of([&] { read_dump(text); });
}

constexpr std::string_view mlir_sample = R"ir(#before = loc("a.py":1:0)
module {
  %0 = op {note = "loc(\"no.py\":9:9)"} loc(callsite("jit(f)/mul"(#after) at #before))
  %1 = memref.alloc() loc(fused<#meta<"x", (i1) -> i1>>["a.py":3:8 to 5:2, unknown, "b\5Cc.py":4:1])
} loc("a.py":0:0)
#after = loc("a.py":2:8 to :13)
#unused = loc("a.py":8:1)
)ir";

constexpr std::string_view hlo_sample = R"ir(HloModule m
FileNames
1 "a.py"
FunctionNames
1 "f"
FileLocations
1 {file_name_id=1 function_name_id=1 end_line=30 line=3}
2 {file_name_id=1 function_name_id=1 line=5 end_line=5}
3 {file_name_id=1 function_name_id=1 line=7 end_line=7}
StackFrames
1 {file_location_id=1 parent_frame_id=1}
2 {file_location_id=2 parent_frame_id=2}
3 {file_location_id=3 parent_frame_id=2}
ENTRY %main {
  ROOT %x = f32[] add(%a, %b), metadata={op_name="stack_frame_id=2" stack_frame_id=3}
}
)ir";

constexpr std::string_view llvm_sample = R"ir(define void @f() !dbg !2 {
  call void @llvm.dbg.value(metadata i32 0), !dbg !7
    #dbg_value(i32 0, !9, !DIExpression(), !7)
  br label %1, !dbg !5, !llvm.loop !8
}
!1 = !DIFile(filename: "./x/../a.c", directory: "/src")
!2 = distinct !DISubprogram(name: "file: !3", scope: !1, file: !1, line: 1)
!3 = !DIFile(filename: "C:\5Cinc\5Cb.h", directory: "/src")
!4 = !DILexicalBlockFile(scope: !2, file: !3, discriminator: 0)
!5 = !DILocation(line: 20, column: 1, scope: !4, inlinedAt: !6)
!6 = distinct !DILocation(line: 4, scope: !10)
!7 = !DILocation(line: 2, scope: !2)
!8 = distinct !{!8, !7}
!10 = distinct !DILexicalBlock(scope: !2, line: 3)
)ir";

constexpr std::string_view ptx_sample = R"ir(.target sm_80
//a.cu:3 dead();
	.loc	2 4 5, function_name $L0, inlined_at 1 15 5
	.loc	1 0 0
	.loc	2 6 1  // b.cuh:6:1 @[ b.cuh:9:2 @[ a.cu:12 ] ]
	.file	1 "/src/a.cu", 1700000000, 357
	.file	2 "/src" "b.cuh"
)ir";

struct tagged_reader {
    static std::string_view name() { return "tagged"; }
    static bool recognizes(std::string_view line) { return line.starts_with("@ "); }
    static assay::ir_mentions read(assay::text_reader& ir) {
        assay::ir_mentions found;
        while (const auto line = ir.next_line()) found.add(line->substr(2), ir.line_number());
        return found;
    }
};
static_assert(assay::ir_reader<tagged_reader> && !assay::ir_reader<int>);

}  // namespace

TEST_CASE("every MindSpore spelling gives its first line and its text") {
    for (const std::string record :
         {"# In file a b/n.py(34)/  y = x/2 # c/", "# In file a b/n.py:34/  y = x/2 # c/",
          "# In file a b/n.py:34, 2~9/  y = x/2 # c/", "# In file a b/n.py:34~36, 2~9/  y = x/2 # c/",
          "# In file a b/n.py:34, 2~9/  y = x/2 # c/<~~This line of code can be shared by multiple nodes./",
          "# In file a b/n.py(34)/  y = x/2 # c/#[CNode]5", "#  - In file a b/n.py(34)/  y = x/2 # c/"}) {
        CAPTURE(record);
        CHECK(mentions_of(record) == "mindspore a b/n.py:34");
        CHECK(read_dump(record).mentions.files["a b/n.py"][34].text == "y = x/2 # c");
    }
    CHECK(mentions_of("# 0 In file C:\\u\\x.py:597, 31~56\nNodeInfo: In file y.py(19)") ==
          "mindspore C:\\u\\x.py:597 y.py:19");
    CHECK(mentions_of("# In file m(1)/x.py:3/ s = 'In file z.py:9/'/") == "mindspore m(1)/x.py:3");
}

TEST_CASE("MLIR counts what operations lead to, and no name, string or unused alias") {
    CHECK(mentions_of(mlir_sample) == "mlir a.py:1 a.py:2 a.py:3 b\\c.py:4");
}

TEST_CASE("HLO frames are walked though their parents are printed one too high") {
    CHECK(mentions_of(hlo_sample) == "hlo a.py:3 a.py:7");
    CHECK(read_dump(hlo_sample).mentions.shows_callers);
    const std::string_view older = R"(%x = f32[] add(), metadata={new="}" source_file="\303\251.py" source_line=7})";
    CHECK(mentions_of(older) == "hlo \xC3\xA9.py:7");
    CHECK_FALSE(read_dump(older).mentions.shows_callers);
}

TEST_CASE("PyTorch's graphs give one frame") {
    CHECK(mentions_of("# File: C:\\a in b\\m.py:13 in forward, code: y = x[1:2]\n # File: n.py:4, code: f(a in b)") ==
          "fx C:\\a in b\\m.py:13 n.py:4");
    CHECK(mentions_of("graph(%x):\n %1 = prim::Constant[value=\"# no.py:1:1\"]()\n"
                      " %2 = aten::relu(%x), scope: __module.b # /m n.py:13:0\n") == "torchscript /m n.py:13");
}

TEST_CASE("LLVM IR counts instructions and their callers, in the nearest scope's file") {
    CHECK(mentions_of(llvm_sample) == "llvm /src/a.c:4 C:/inc/b.h:20");
}

TEST_CASE("PTX counts both ends of an inlining, and infers the callers that only comments name") {
    CHECK(mentions_of(ptx_sample) == "ptx /src/a.cu:15 /src/b.cuh:4 /src/b.cuh:6");
    assay::ir_mentions found = read_dump(ptx_sample).mentions;
    CHECK(found.files["/src/a.cu"][12].inferred);
    CHECK(found.files["/src/b.cuh"][9].inferred);
}

TEST_CASE("cycles end in a result or an error") {
    CHECK(mentions_of("module {\n} loc(#a)\n#a = loc(fused[#b, \"a.py\":1:1])\n#b = loc(#a)") == "mlir a.py:1");
    CHECK(mentions_of(std::string(hlo_sample) + "4 {file_location_id=2 parent_frame_id=5}\n"
                                                "%y = f32[] add(), metadata={stack_frame_id=4}") ==
          "hlo a.py:3 a.py:5 a.py:7");
    const std::string used = std::string(llvm_sample) + "  ret void, !dbg !20\n";
    CHECK_CONTAINS(mentions_of(used + "!20 = !DILocation(line: 9, scope: !2, inlinedAt: !20)"), "/src/a.c:9");
    CHECK_CONTAINS(refusal_of(used + "!20 = !DILocation(line: 9, scope: !21)\n!21 = !DILexicalBlock(scope: !21)"),
                   "form a cycle");
}

TEST_CASE("deep nesting and long chains need no stack") {
    constexpr std::size_t depth = 50'000;
    std::string nested = "module {\n} loc(";
    std::string chain;
    for (std::size_t i = 0; i < depth; ++i) {
        nested += "\"n\"(";
        chain += "#l" + std::to_string(i) + " = loc(#l" + std::to_string(i + 1) + ")\n";
    }
    CHECK(mentions_of(nested + "#l0" + std::string(depth + 1, ')') + "\n" + chain + "#l50000 = loc(\"a.py\":6:1)") ==
          "mlir a.py:6");
}

TEST_CASE("a dump that cannot be trusted is refused with its cause") {
    CHECK_CONTAINS(refusal_of(""), "empty");
    CHECK_CONTAINS(refusal_of("hello"), "not the text of a known IR (mindspore, mlir");
    CHECK_CONTAINS(refusal_of("module {\n}"), "has no source location");
    CHECK_CONTAINS(refusal_of("module {\n} loc(#loc3)"), "#loc3 is used but never defined");
    CHECK_CONTAINS(refusal_of("module {\n} loc(\"a.py\":1"), "dump:2: loc( is never closed");
    CHECK_CONTAINS(refusal_of("#a = loc(unknown)\n#a = loc(\"x\")"), "dump:2: #a is defined a second time");
    CHECK_CONTAINS(refusal_of(".loc 3 1 1"), ".file 3 is used but never defined");
}

TEST_CASE("a dump cut at any byte is refused, known to be cut, or whole, and never names a new line") {
    for (const std::string_view whole :
         {mlir_sample, hlo_sample, llvm_sample,
          std::string_view(
              ".file 1 \"a.cu\"\n.visible .entry k()\n{\n\t.loc 1 15 5\n\t.loc 1 27 5 // @[ a.cu:38:1 ]\n}\n"),
          std::string_view("subgraph @f() {\n  # In file a.py:15/ x/\n  # In file a.py:27/ y/\n}\n"),
          std::string_view("HloModule m\nf {\n  a = b(), metadata={source_file=\"a.py\" source_line=15}\n}\n"
                           "ENTRY e {\n  c = d(), metadata={source_file=\"a.py\" source_line=27}\n}\n"),
          std::string_view("def forward(x):\n # File: a.py:15, code: return x\n # File: a.py:27, code: y\n return y\n"),
          std::string_view("graph(%x):\n %1 = aten::f() # a.py:15:1\n %2 = aten::g() # a.py:27:1\n return (%2)\n")}) {
        const assay::ir_dump full = read_dump(whole);
        CHECK_FALSE(full.mentions.cut_short);
        for (std::size_t size = 1; size < whole.size(); ++size) {
            CAPTURE(whole.substr(0, size));
            assay::ir_mentions cut;
            support::error_of([&] { cut = read_dump(whole.substr(0, size)).mentions; });
            if (cut.files.empty()) continue;
            CHECK((cut.cut_short || cut.files == full.mentions.files));
            for (const auto& [file, lines] : cut.files) {
                for (const auto& each : lines) CHECK(full.mentions.files.at(file).contains(each.first));
            }
        }
    }
}

TEST_CASE("a huge line number or id is refused, not overlooked") {
    const std::string huge(30, '9');
    CHECK(mentions_of("In file a.py:4294967295/ x/") == "mindspore a.py:4294967295");
    for (const std::string& dump : {"In file a.py:" + huge, "module {\n} loc(\"a.py\":" + huge + ":1)",
                                    "graph(%x):\n # a.py:" + huge + ":1", ".file 1 \"a.py\"\n.loc 1 " + huge + " 1"}) {
        CHECK_CONTAINS(refusal_of(dump), "dump: a line number in \"a.py\" is above the limit");
    }
    CHECK_CONTAINS(refusal_of(std::string(llvm_sample) + "  ret void, !dbg !" + huge), "is used but never defined");
}

TEST_CASE("escaped paths and a quoted BOM are read as the file has them") {
    CHECK(mentions_of(".file 1 \"\\303\\251\\t\\\"\\\\.cu\"\n.loc 1 2 3") == "ptx \xC3\xA9\t\"\\.cu:2");
    CHECK(mentions_of("module {\n} loc(\"\\C3\\A9\\22.py\":2:1)") == "mlir \xC3\xA9\".py:2");
    CHECK(read_dump("# In file a.py:1/\xEF\xBB\xBF"
                    "def f():/")
              .mentions.files["a.py"][1]
              .text == "def f():");
}

TEST_CASE("a reader of one's own is chosen by content, and a format can be named") {
    const assay::ir_options options{.readers = {tagged_reader()}};
    CHECK(mentions_of("  .loc 1 2 3\n@ b.py\n", options) == "tagged .loc 1 2 3:1 b.py:2");
    CHECK(mentions_of("In file a.py:3", options) == "mindspore a.py:3");
    CHECK(mentions_of("@ a.py\n@ b.py\n", options) == "tagged a.py:1 b.py:2");
    CHECK(mentions_of("x loc(\"a.py\":2:1)", {.format = "mlir"}) == "mlir a.py:2");
    CHECK_CONTAINS(support::error_of([] { read_dump("x", {.format = "wasm"}); }), "the formats are mindspore");
}

TEST_CASE("the newest dump has the highest last number, whatever the order of writing") {
    std::vector<std::string> names{"9_validate_0100.ir",     "30_validate_99.ir",   "1_validate_0200.ir.bak",
                                   "1_opt_validate_0300.ir", "x1_validate_0400.ir", "1_validate_0500.ir/inner"};
    std::shuffle(names.begin(), names.end(), std::mt19937(7));
    const support::scratch_folder folder;
    for (const std::string& name : names) folder.write(name, "In file a.py:1");
    CHECK(assay::read_ir(folder.path(), {.phase = "validate"}).file == folder / "9_validate_0100.ir");
    CHECK_CONTAINS(support::error_of([&] { assay::read_ir(folder.path()); }), "phases found: opt_validate, validate");
}

TEST_CASE("the dumps of several passes are not merged") {
    const std::string pass = "// -----// IR Dump After CSE (cse) //----- //\nmodule {\n} loc(\"a.py\":1:1)\n";
    CHECK(mentions_of(pass) == "mlir a.py:1");
    CHECK_CONTAINS(refusal_of(pass + pass), ":4: the dump of a second pass");
    CHECK_CONTAINS(refusal_of(std::string(hlo_sample) + "HloModule n\n"), "a second module");
}

TEST_CASE("a dump is known to be optimized by its own word") {
    const support::scratch_folder folder;
    const auto optimized = [&](const std::string& text) {
        return assay::read_ir(folder.write("ir", text)).mentions.optimized;
    };
    const std::string llvm =
        "ret void, !dbg !1\n!1 = !DILocation(line: 3, scope: !2)\n!2 = !DIFile(filename: \"a.c\")\n";
    CHECK(optimized(llvm + "!0 = distinct !DICompileUnit(file: !2, isOptimized: true)\n"));
    CHECK_FALSE(optimized(llvm + "!0 = distinct !DICompileUnit(file: !2, isOptimized: false)\n"));
    CHECK(optimized(".target sm_75\n.loc 1 3 0\n.file 1 \"a.cu\"\n"));
    CHECK_FALSE(optimized(".target sm_75, debug\n.loc 1 3 0\n.file 1 \"a.cu\"\n"));
    const std::string hlo = "\nx = f32[] add(a, b), metadata={source_file=\"a.py\" source_line=3}\n";
    CHECK(optimized("HloModule m, is_scheduled=true" + hlo));
    CHECK_FALSE(optimized("HloModule m" + hlo));
}

TEST_CASE("colors are no part of a dump") {
    const support::scratch_folder folder;
    const auto graph = folder.write("graph",
                                    "\x1B[1mclass\x1B[0m GraphModule(torch.nn.Module):\n"
                                    "    \x1B[2m# File: net.py:3 in forward, code: return x + 1\x1B[0m\n");
    CHECK(assay::read_ir(graph).mentions.files.at("net.py").at(3).text == "return x + 1");
    const auto ptx = folder.write("ptx", "\x1B[34m.loc\x1B[39m 1 \x1B[32m7\x1B[39m 0\n.file 1 \"a.cu\"\n");
    CHECK(assay::read_ir(ptx).mentions.files.at("a.cu").contains(7));
}
