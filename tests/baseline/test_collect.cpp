#include <assay/baseline/cntk_extractor.hpp>
#include <assay/baseline/collect.hpp>
#include <assay/baseline/glob_naming.hpp>
#include <assay/baseline/pattern_extractor.hpp>
#include <assay/io/detail/text/log_scanner.hpp>

#include "support/support.hpp"

#include <random>

namespace {

template <class Extractor>
assay::report collected(const std::vector<std::string>& logs, const Extractor& extractor,
                        const assay::collect_options& options = {}) {
    const support::scratch_folder tree;
    for (std::size_t i = 0; i < logs.size(); ++i) tree.write(std::to_string(i) + ".log", logs[i]);
    assay::report kept;
    assay::collect_logs(assay::find_logs(tree.path(), assay::glob_naming()), extractor, kept, options);
    return kept;
}

assay::pattern_extractor one_field(std::string_view text) {
    return assay::pattern_extractor({assay::parse_log_field(text)});
}

std::string reduced(const std::string& options, const std::string& log) {
    return to_string(collected({log}, one_field("x" + options + R"(=x=(\S+))")).cell(0, "x"));
}

}  // namespace

TEST_CASE("each reduction sees every match, also several on a line") {
    const std::string log = "x=2 x=10\nnoise\nx=-3\nx=7";
    CHECK(reduced("", log) == "7");
    CHECK(reduced(":first", log) == "2");
    CHECK(reduced(":min", log) == "-3");
    CHECK(reduced(":max:integer", log) == "10");
    CHECK(reduced(":mean", log) == "4");
    CHECK(reduced(":all", log) == "[2, 10, -3, 7]");
    CHECK(reduced(":count", log) == "4");
    CHECK(reduced(":count", "") == "0");
    CHECK(reduced(":mean", "").empty());
}

TEST_CASE("a NaN is not hidden by a better value") {
    for (const char* keep : {":min", ":max", ":mean"}) CHECK(reduced(keep, "x=1 x=-nan(ind) x=2") == "nan");
    CHECK(reduced(":max", "x=1 x=1.#INF0000") == "inf");
}

TEST_CASE("an automatic field has one type in all logs, and text keeps its spelling") {
    const assay::pattern_extractor field = one_field(R"(x=x=(\S+))");
    CHECK(collected({"x=1", "x=2"}, field).cell(0, "x") == 1);
    CHECK(collected({"x=1", "x=2.5"}, field).cell(0, "x") == 1.0);
    const assay::report mixed = collected({"x=0012e4", "x=00ab12"}, field);
    CHECK(mixed.cell(0, "x") == "0012e4");
    CHECK_CONTAINS(mixed.summary.warnings.at(0), "1.log has \"00ab12\"");
}

TEST_CASE("a comma in a field is read where it has one meaning, and otherwise asked about") {
    CHECK(reduced(":max", "x=0,25 x=0,5") == "0.5");
    CHECK(reduced(":real", "x=1,234.5") == "1234.5");
    CHECK(reduced(":integer", "x=1,234") == "1234");
    CHECK_CONTAINS(collected({"x=1,234"}, one_field(R"(x:real=x=(\S+))")).rows[0].message, "--comma");
    CHECK_CONTAINS(collected({"x=0,1"}, one_field(R"(x=x=(\S+))")).summary.warnings.at(0), "--comma");
    const assay::pattern_extractor told({assay::parse_log_field(R"(x=x=(\S+))")}, assay::log_comma::decimal);
    CHECK(collected({"x=1,234"}, told).cell(0, "x") == 1.234);
    CHECK(collected({"Final Results: Minibatch[1-2]: ce = 1,250 * 8"}, assay::cntk_extractor()).cell(0, "test.ce") ==
          1.25);
}

TEST_CASE("a hash is not read as infinity") { CHECK(reduced("", "x=12e3456") == "12e3456"); }

TEST_CASE("a value found in a log does not overwrite a field of the same name") {
    const assay::combined_extractor both(one_field("test.ce=Final"), assay::cntk_extractor());
    CHECK_CONTAINS(collected({"Final Results: Minibatch[1-2]: ce = 1"}, both).rows[0].message, "two columns");
}

TEST_CASE("a typed field that holds something else is an error at its line") {
    const assay::report kept = collected({"x=1\nx=n/a", "x=1"}, one_field(R"(x:real=x=(\S+))"));
    CHECK_CONTAINS(kept.rows[0].message, "0.log:2: expected a number for \"x\", found \"n/a\"");
    CHECK(kept.summary.errors == 1);
    CHECK(kept.summary.passed == 1);
}

TEST_CASE("a marker counts though its group is empty, and a number does not") {
    CHECK(collected({"done"}, one_field("x:text:required=done( early)?")).summary.passed == 1);
    CHECK(collected({"x="}, one_field(R"(x:required=x=(\S*))")).summary.failed == 1);
}

TEST_CASE("named groups become columns, and a row's own names are not taken") {
    const assay::report kept = collected({"e3 l0.5"}, one_field(R"(train=e(?P<epoch>\d) l(?P<loss>\S+))"));
    CHECK(kept.cell(0, "train.epoch") == 3);
    CHECK(kept.cell(0, "train.loss") == 0.5);
    CHECK(collected({"a"}, one_field("name=a")).cell(0, "input.name") == "a");
    CHECK_CONTAINS(support::error_of([] { collected({"a"}, one_field("path=a")); }), "two columns");
}

TEST_CASE("CNTK's last results are read as numbers by name") {
    const assay::report kept = collected(
        {"Finished Epoch[ 1 of 2]: [Training] ce = 9 * 1\n"
         "MPI Rank 0: Finished Epoch[ 2 of 2]: [Training] CE.SM = 7.5% * 60; rate = 2e-006; epochTime=2.5s\n"
         "Finished Epoch[ 2 of 2]: [Validate] ce = 1 * 1\n"
         "Final Results: Minibatch[1-5]: Samples Seen = 50    Err: E/Sample = 0.5    p = 3    p = 1.#INF00    ",
         "crashed"},
        assay::cntk_extractor(), {.required = {"test.Err"}});
    CHECK(kept.cell(0, "train_line") == 2);
    CHECK(kept.cell(0, "train.CE.SM") == 7.5);
    CHECK(kept.cell(0, "train_count.CE.SM") == 60);
    CHECK(kept.cell(0, "train_percent") == std::vector<std::string>{"CE.SM"});
    CHECK(kept.cell(0, "train.rate") == 2e-6);
    CHECK(kept.cell(0, "train.epochTime") == 2.5);
    CHECK_FALSE(kept.cell(0, "train.ce").known());
    CHECK(kept.cell(0, "test_count.Err") == 50);
    CHECK(to_string(kept.cell(0, "test.p#2")) == "inf");
    CHECK(kept.rows[0].verdict == assay::verdict::pass);
    CHECK(kept.rows[1].verdict == assay::verdict::fail);
}

TEST_CASE("CNTK's hardware is read from the first blocks, in either layout") {
    const assay::report kept =
        collected({"CPU info:\n CPU Model Name: Epyc\n Hardware threads: 8\n Total Memory: 5 kB\n------\nGPU info:\n\n"
                   "Device[0]: cores = 1; type = \"A\"\nDevice[1]: cores = 1; type = \"B\"\n------\n"
                   "GPU info:\nDevice[0]: cores = 1; type = \"C\"\n",
                   "Hardware info:\n CPU Model Mame: Xeon\n CPU cores: 6\n GPU Model Name: K40\n",
                   "Hardware info:\n CPU Model Name: Xeon\n CPU Cores: 4\n GPU Model Name: \n"},
                  assay::cntk_extractor());
    CHECK(kept.cell(0, "cpu_model") == "Epyc");
    CHECK(kept.cell(0, "total_memory_kb") == 5);
    CHECK(kept.cell(0, "gpus") == std::vector<std::string>{"A", "B"});
    CHECK(kept.cell(1, "cpu_model") == "Xeon");
    CHECK(kept.cell(1, "gpu_model") == "K40");
    CHECK(kept.cell(2, "cpu_cores") == 4);
    CHECK_FALSE(kept.cell(2, "gpu_model").known());
}

TEST_CASE("leaping to keywords finds the lines that reading every line finds") {
    std::mt19937 random(7);
    std::string log;
    std::vector<std::pair<std::size_t, std::string>> expected;
    for (std::size_t number = 1; number <= 3000; ++number) {
        std::string line(number == 1500 ? 150'000 : random() % 90, ' ');
        for (char& c : line) c = "abcdefgh"[random() % 8];
        if (line.find("abc") != std::string::npos || line.find("hhhh") != std::string::npos) {
            expected.emplace_back(number, line);
        }
        if (random() % 400 == 0) line.insert(line.size() / 2, "\x1B]0;title\a\x1B[1;31m\x1B(B");
        log += line + '\n';
    }
    const support::scratch_folder folder;
    assay::detail::log_scanner lines(folder.write("log", log), {"abc", "hhhh"});
    decltype(expected) found;
    while (const auto line = lines.next_line_of_interest()) found.emplace_back(lines.text().line_number(), *line);
    CHECK(found.size() > 100);
    CHECK((found == expected));
}
