#include <assay/trend/evidence.hpp>

#include "support/support.hpp"

namespace {

assay::text_reader log_with(std::string_view text) { return assay::text_reader::from_bytes(text, "bert1.log"); }

constexpr std::string_view two_profile_blocks = R"(starting
TotalTime = 12, [3]
[parse]: 8.5e-06
[WARNING] ME(1) [a.py]: 3
[opt a]: 4, [2]
    [Cycle 1]: 3, [1]
        [inline]: 3
    [Cycle 2]: 1, [1]
        [inline]: 1
[task_emit]: 2.5
Sums
    task_emit                            :     2.500000s : 20.83%
[loss]: 7
TotalTime = 1, [1]
[task_emit]: 0.25
)";

}  // namespace

TEST_CASE("a profile block gives dotted phases, with cycles summed and other output left out") {
    const std::vector<assay::compile_phase> first{
        {"TotalTime", 12}, {"parse", 8.5e-06}, {"opt a", 4}, {"opt a.inline", 4}, {"task_emit", 2.5}};
    const support::scratch_folder folder;
    const std::filesystem::path log = folder.write("bert1.log", two_profile_blocks);
    CHECK(assay::read_compile_phases(log) == first);
    CHECK(assay::read_compile_phases(log, assay::log_reduction::sum).size() == first.size());
}

TEST_CASE("a compile time is TotalTime less task_emit, of the first block or of all") {
    const auto seconds = [](std::string_view text, assay::log_reduction keep) {
        assay::text_reader log = log_with(text);
        return assay::mindspore_measurer{keep}.measure(log).at(0).value;
    };
    CHECK(seconds(two_profile_blocks, assay::log_reduction::first) == 9.5);
    CHECK(seconds(two_profile_blocks, assay::log_reduction::sum) == 10.25);
    const std::string cut = std::string(two_profile_blocks) + "TotalTime = 3, [2]\n[parse]: 1\n";
    CHECK_CONTAINS(support::error_of([&] { seconds(cut, assay::log_reduction::sum); }),
                   "bert1.log: a profile block has no [task_emit]");
    CHECK_CONTAINS(support::error_of([&] { seconds("killed\n", assay::log_reduction::first); }), "no line holds");
    CHECK_CONTAINS(support::error_of([&] { seconds("TotalTime = 1\n[task_emit]: 2\n", assay::log_reduction::first); }),
                   "longer than TotalTime");
}

TEST_CASE("a log's series is its name without the repeat") {
    using assay::detail::trend::series_of_log;
    CHECK(series_of_log("logs/bert12.log") == "bert");
    CHECK(series_of_log("reid_3_7.log") == "reid");
    CHECK(series_of_log("gpt2-1.log") == "gpt2");
    CHECK(series_of_log("7.log") == "7");
}

TEST_CASE("an excerpt joins ranges that touch and parts the others") {
    const support::scratch_folder folder;
    CHECK(assay::read_excerpt(folder.write("a.log", "a\nM\nb\nM\nc\nd\nM\nM\ne\nf"), {"M", 1}) ==
          "M\nb\nM\nc\n--\nM\nM\ne\n");
    CHECK_CONTAINS(support::error_of([&] { assay::read_excerpt(folder.write("bert1.log", "a\n")); }),
                   "bert1.log: no line holds");
}

TEST_CASE("evidence stays in its folder whatever a series is called") {
    const support::scratch_folder folder;
    const std::vector<assay::measurement> tonight{{"../x", 1, folder.write("a.log", "TotalTime = 1\n")}};
    CHECK(assay::write_evidence(tonight, folder / "kept").empty());
    CHECK(support::content_of(folder / "kept/..%2Fx.excerpt.txt") == "TotalTime = 1\n");
}

TEST_CASE("a real profile block is read" * doctest::skip(!support::has_real_data())) {
    const auto phases = assay::read_compile_phases(support::real_data("trends/logs/docs_r1.10_a.log"));
    CHECK(phases.front() == assay::compile_phase{"TotalTime", 1.29408});
    CHECK(phases.back() == assay::compile_phase{"optimize.opt_a.parameter_eliminate", 2.73902e-06});
}
