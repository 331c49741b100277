#include <assay/dump/detail/pairing/op_port.hpp>
#include <assay/dump/name_choice.hpp>
#include <assay/dump/tolerance_choice.hpp>

#include "memory_dumps.hpp"

TEST_SUITE_BEGIN("dump names");

TEST_CASE("names are included, then excluded, and what is left out is counted") {
    support::memory_dumps dumps;
    for (const char* name : {"embed", "block.norm", "block.dropout", "head"}) dumps.pair(name);
    dumps.actual("debug", {1});
    assay::name_choice{.include = {"^block", "head"}, .exclude = {"drop"}}.apply_to(dumps.options);
    const assay::report done = dumps.compare();
    CHECK(support::verdicts_of(done) == "block.norm:pass head:pass");
    CHECK(done.summary.notes.at(0) == "2 of 2 tensors paired (100%); 3 left out by name");

    assay::name_choice{.include = {"typo"}}.apply_to(dumps.options);
    CHECK(dumps.compare().rows.at(0).message == "nothing was compared: every tensor was left out by name");
}

TEST_CASE("patterns rename ACTUAL's tensors in turn, and selection goes by the new names") {
    support::memory_dumps dumps;
    dumps.actual("blocks_3/kernel", {1});
    dumps.actual("blocks_3/scratch", {1});
    dumps.expected("layers.3.weight", {1});
    assay::name_choice{.exclude = {R"(^layers\.3\.scratch)"},
                       .rename = {{R"(blocks_(\d+)/)", R"(layers.\1.)"}, {"kernel$", "weight"}}}
        .apply_to(dumps.options);
    const assay::report done = dumps.compare();
    CHECK(support::verdicts_of(done) == "layers.3.weight:pass");
    CHECK(to_string(done.cell(0, "actual_name")) == "blocks_3/kernel");
}

TEST_CASE("a file of two columns renames tensors and whole ops, however it was saved") {
    for (const char* text : {"w,weight\nDense,Linear\n",
                             "\xEF\xBB\xBFName map of today\r\nours;theirs\r\n\r\nw;weight\r\nDense;Linear\r\n",
                             "# ours to theirs\nw\tweight\nDense\tLinear", "w     weight\nDense Linear\n",
                             "Expected,note,ACTUAL name\nweight,,w\nLinear,fused,Dense\n"}) {
        CAPTURE(text);
        support::memory_dumps dumps;
        for (const char* name : {"w", "Dense.output.0"}) dumps.actual(name, {1});
        for (const char* name : {"weight", "Linear.output.0"}) dumps.expected(name, {1});
        assay::name_choice{.rename_file = dumps.folder().write("map.csv", text)}.apply_to(dumps.options);
        CHECK(support::verdicts_of(dumps.compare()) == "weight:pass Linear.output.0:pass");
    }
}

TEST_CASE("a bad file of names is refused with its line") {
    const auto problem = [](std::string_view text) {
        const support::scratch_folder folder;
        assay::dump_options options;
        return support::error_of(
            [&] { assay::name_choice{.rename_file = folder.write("map.csv", text)}.apply_to(options); });
    };
    CHECK_CONTAINS(problem("a,b\nc,d\ne\n"), "map.csv:3: expected two names");
    CHECK_CONTAINS(problem("a,b,c\n"), "map.csv:1: expected two names");
    CHECK_CONTAINS(problem("a,b\na,c\n"), "map.csv:2: \"a\" is already renamed to \"b\"");
    CHECK_CONTAINS(problem("actual,expected,note\na,,b\n"), "map.csv:2: expected two names");
    CHECK_CONTAINS(problem("actual,expected\n"), "found none");
    CHECK_CONTAINS(problem(""), "found none");
}

TEST_CASE("renumbered ops pair by scope, type and occurrence") {
    support::memory_dumps dumps;
    dumps.actual("net_Add-op7.output.0", {1});
    dumps.actual("net_Add-op2.output.0", {2});
    dumps.actual("net-optimizer_Add-op3.output.0", {3});
    dumps.expected("net-optimizer_Add-op0.output.0", {3});
    dumps.expected("net_Add-op2.output.0", {1});
    dumps.expected("net_Add-op10.output.0", {2});
    CHECK(dumps.compare().summary.passed == 0);

    dumps.options.names.ignore_op_numbers = true;
    const assay::report done = dumps.compare();
    CHECK(done.summary.passed == 3);
    CHECK(done.summary.total() == 3);
    CHECK(to_string(done.cell(2, "actual_name")) == "net_Add-op2.output.0");
    CHECK(done.cell(2, "occurrence").number() == 0);
}

TEST_CASE("the first pattern found in a name chooses its tolerance") {
    support::memory_dumps dumps;
    dumps.pair("other", 0.002F);
    dumps.pair("embed", 0x1p-23F);
    dumps.pair("embed.softmax", 0.05F);
    dumps.pair("softmax", 0.2F);
    dumps.pair("attention", 0.002F);
    const auto file = dumps.folder().write("t.json", R"({"softmax": {"rtol": 0.1}, "^embed": {"rule": "exact"},
                                                         "attention": {"precision": "bf16"}})");
    assay::tolerance_choice{file}.apply_to(dumps.options);
    CHECK(support::verdicts_of(dumps.compare()) ==
          "other:fail embed:fail embed.softmax:pass softmax:fail attention:pass");
}

TEST_CASE("a bad file of tolerances is refused with its line") {
    const auto problem = [](std::string_view text) {
        const support::scratch_folder folder;
        assay::dump_options options;
        return support::error_of([&] { assay::tolerance_choice{folder.write("t.json", text)}.apply_to(options); });
    };
    CHECK_CONTAINS(problem("{\n\"a\": {\"rtl\": 1}}"), "t.json:2: expected rule, rtol");
    CHECK_CONTAINS(problem(R"({"a": {"rule": "exact", "rtol": 1}})"),
                   "t.json:1: rtol and atol are not for the rule exact");
    CHECK_CONTAINS(problem(R"({"a": {"rtol": -1}})"), "t.json:1:");
    CHECK_CONTAINS(problem(R"({"(": {}})"), "t.json:1: the pattern");
    CHECK_CONTAINS(problem(R"({"a": 0.1})"), "expected an object for \"a\"");
}

TEST_CASE("a pattern or a table that matches no name is warned of") {
    support::memory_dumps dumps;
    dumps.actual("blocks.kernel", {1});
    dumps.expected("layers.weight", {1});
    dumps.pair("dropout");
    assay::name_choice{.exclude = {"dropout", "dorpout"},
                       .rename = {{"^blocks", "layers"}, {"layers.kernel", "layers.weight"}, {"^blocks", "x"}},
                       .rename_file = dumps.folder().write("map.csv", "layers.weight,blocks.kernel\n")}
        .apply_to(dumps.options);
    assay::tolerance_choice{dumps.folder().write("t.json", R"({"weight": {}, "kernel": {}})")}.apply_to(dumps.options);
    const assay::summary totals = dumps.compare().summary;
    CHECK(totals.passed == 1);
    CHECK(totals.warnings == std::vector<std::string>{R"(no name matches the exclude pattern "dorpout")",
                                                      "no name matches any line of the rename table",
                                                      R"(no name matches the rename pattern "^blocks")",
                                                      R"(no name matches the tolerance pattern "kernel")"});
}

TEST_CASE("a name tells its op, whatever words the op's scope holds") {
    const auto port_of = [](std::string_view name) {
        const auto port = assay::detail::op_port_of(name);
        return port ? std::string(port->op) + (port->is_input ? " in" : " out") : "";
    };
    CHECK(port_of("net.input.0.output.1.2") == "net.input.0 out");
    CHECK(port_of("bert.output.0.forward.parameters.weight") == "bert.output.0.forward in");
    CHECK(port_of("relu.forward.input.input") == "relu.forward in");
    CHECK(port_of("fc.output") == "fc out");
    CHECK(port_of("layer.0.output.dense.weight").empty());
    CHECK(port_of(".input.0").empty());
}

TEST_SUITE_END();
