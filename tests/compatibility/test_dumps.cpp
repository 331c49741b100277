#include <assay/dump/all_layouts.hpp>
#include <assay/dump/api_layout.hpp>
#include <assay/dump/compare.hpp>
#include <assay/dump/dump_options.hpp>
#include <assay/dump/layout.hpp>
#include <assay/dump/merge.hpp>
#include <assay/dump/mindspore_layout.hpp>
#include <assay/dump/msprobe_input.hpp>
#include <assay/dump/msprobe_writer.hpp>
#include <assay/dump/name_choice.hpp>
#include <assay/dump/npz_layout.hpp>
#include <assay/dump/plain_layout.hpp>
#include <assay/dump/policies.hpp>
#include <assay/dump/recorded.hpp>
#include <assay/dump/rule_choice.hpp>
#include <assay/dump/safetensors_layout.hpp>
#include <assay/dump/shard.hpp>
#include <assay/dump/tolerance_choice.hpp>
#include <assay/tensor/elementwise_rules.hpp>

#include "release.hpp"

namespace {

STARTS_WITH_MEMBERS(watched_pattern, x.description, x.matches, x.in_actual);
STARTS_WITH_MEMBERS(name_matching, x.rename, x.select, x.ignore_op_numbers, x.watched);
STARTS_WITH_MEMBERS(dump_options, x.rule, x.precision, x.allow_missing, x.min_paired, x.names, x.ranks, x.steps,
                    x.shard, x.show_sources, x.npy, x.layouts, x.metrics, x.diagnoses, x.settings, x.threads,
                    x.progress);
STARTS_WITH_MEMBERS(dump_entry, x.name, x.file, x.read, x.site, x.computed_as, x.shapeless, x.statistics);
STARTS_WITH_MEMBERS(dump_problem, x.cause, x.may_hold);
STARTS_WITH_MEMBERS(dump_listing, x.entries, x.problems);
STARTS_WITH_MEMBERS(dump_part, x.rank, x.step, x.list, x.has_statistics);
STARTS_WITH_MEMBERS(merge_options, x.progress);
STARTS_WITH_MEMBERS(msprobe_input, x.actual, x.expected, x.ranks, x.steps);
STARTS_WITH_MEMBERS(name_choice, x.include, x.exclude, x.rename, x.rename_file);
STARTS_WITH_MEMBERS(plain_layout, x.archives);
STARTS_WITH_MEMBERS(recorded_statistics, x.type, x.shape, x.figures, x.checksums, x.digits);
STARTS_WITH_MEMBERS(statistic_tolerance, x.rtol, x.atol, x.of_larger, x.rounding, x.precision);
STARTS_WITH_MEMBERS(rule_choice, x.name, x.rtol, x.atol, x.ulps);
STARTS_WITH_MEMBERS(tolerance_choice, x.file);
static_assert(std::is_same_v<decltype(assay::shard_from_environment()), assay::shard>);

/// One tensor of values, one of statistics, and one that is lost. Those of "actual" are twice as large.
struct invented_layout {
    static bool recognizes(const std::filesystem::path&) { return true; }
    static std::vector<assay::dump_part> parts(const std::filesystem::path& root) {
        const double size = root.filename() == "actual" ? 2 : 1;
        assay::recorded_statistics recorded{.type = assay::dtype::f32, .shape = {2}};
        recorded.figures.set(assay::dump_statistic::largest, size);
        assay::dump_listing listing{
            .entries = {{.name = "values",
                         .read =
                             [size] {
                                 return assay::tensor(std::vector{size, size}, {2});
                             }},
                        {.name = "figures", .statistics = std::make_shared<assay::recorded_statistics>(recorded)}}};
        if (size == 2) listing.problems.push_back({assay::error("lost"), {"lost."}});
        return {{.rank = 3, .step = 4, .list = [listing] { return listing; }, .has_statistics = true}};
    }
};

struct element_counter {
    double count = 0;
    void add(const assay::tensor_block<double>& next) { count += static_cast<double>(next.size()); }
    void merge(const element_counter& later) { count += later.count; }
    [[nodiscard]] double value() const { return count; }
};

struct lenient_rule {
    static assay::judgement judge(const assay::tensor_statistics&, const assay::pair_context&) { return {}; }
    static assay::statistic_tolerance tolerance(const assay::pair_context&) { return {.atol = 5}; }
};

static_assert(assay::dump_layout<invented_layout> && assay::reported_metric<element_counter>);

assay::report compared(const std::string& ending, const assay::dump_options& options) {
    assay::report kept;
    assay::compare_dumps(release::input("actual") += ending, release::input("expected") += ending, kept, options);
    return kept;
}

std::string first_failure(const assay::report& kept) {
    return kept.summary.highlight.value_or(assay::highlight{}).row.name;
}

}  // namespace

TEST_CASE("each built-in layout finds the tensor that was doubled") {
    assay::report kept;
    CHECK(assay::compare_dumps(release::input("actual"), release::input("expected"), kept).failed == 1);
    CHECK(first_failure(kept) == "Mul-op2.output.0");
    CHECK(first_failure(compared(".csv", {.layouts = {assay::mindspore_layout{}}})) == "Mul-op2.output.0");
    CHECK(first_failure(compared(".json", {.layouts = {assay::api_layout()}})) == "Tensor.add.0.forward.output.0");
    CHECK(first_failure(compared(".npz", {.layouts = {assay::npz_layout()}})) == "weight");
    CHECK(first_failure(compared(".safetensors", {.layouts = {assay::safetensors_layout()}})) == "weight");
    CHECK(first_failure(compared(".npz", {.layouts = {assay::plain_layout{assay::all_layouts()}}})) == "weight");

    CHECK(assay::mindspore_layout::parts(release::input("actual")).size() == 3);
    CHECK(assay::mindspore_layout::recognizes(release::input("actual")));
    CHECK(assay::api_layout::recognizes(release::input("actual.json")));
    CHECK(assay::safetensors_layout::recognizes(release::input("actual.safetensors")));
    CHECK(assay::npz_layout::recognizes(release::input("actual.npz")));
    CHECK(assay::plain_layout::recognizes(release::input("actual.npy")));
    const assay::any_layout held = assay::npz_layout(assay::npy_options{});
    CHECK_FALSE(held.recognizes(release::input("actual.npy")));
    CHECK(held.parts(release::input("actual.npz")).at(0).list().entries.at(1).read().size() == 2);
    CHECK_FALSE(assay::all_layouts({.byte_type = assay::dtype::f8_e5m2}).empty());
}

TEST_CASE("a layout, a metric, a rule and a diagnosis of the user's") {
    assay::dump_options options{.layouts = {invented_layout{}},
                                .metrics = {assay::metric_column("elements", element_counter{})},
                                .diagnoses = {[](const assay::failed_pair&) {
                                    return assay::diagnosis{"mine", ""};
                                }},
                                .settings = {{"why", "a test"}},
                                .threads = 2,
                                .progress = release::ignore_progress};
    const assay::report kept = compared("", options);
    CHECK(kept.summary.failed == 2);
    CHECK(kept.summary.errors == 1);
    CHECK(assay::find_field(kept.header.settings, "why") == assay::value("a test"));
    std::size_t at = 0;
    while (kept.rows.at(at).name != "values") ++at;
    CHECK(kept.cell(at, "elements").number() == 2.0);
    CHECK(kept.cell(at, "cause") == assay::value("mine"));
    CHECK(kept.cell(at, "rank") == assay::value(3));

    options.rule = assay::any_rule(lenient_rule{});
    CHECK(compared("", options).summary.passed == 2);

    using enum assay::dump_statistic;
    assay::recorded_figures figures;
    for (const auto which : {largest, smallest, mean, l2norm, negative_count, positive_count, zero_count, count,
                             nan_count, negative_inf_count, positive_inf_count}) {
        CHECK_FALSE(figures[which].has_value());
        figures.set(which, 2);
        CHECK(figures[which] == 2.0);
    }
}

TEST_CASE("options choose the tensors and the rule") {
    CHECK(compared("", {.ranks = {0}, .steps = {1}}).summary.passed == 2);
    CHECK(compared("", {.rule = assay::elementwise_rule{1, 0}}).summary.passed == 6);
    const auto is_add = [](std::string_view name) { return name.starts_with("Add"); };
    CHECK(compared("", {.names = {.select = is_add, .watched = {{"Add", is_add}}}}).summary.total() == 3);

    assay::dump_options options{.layouts = assay::all_layouts()};
    assay::rule_choice{.name = "exact"}.apply_to(options);
    CHECK(compared(".npz", options).summary.failed == 1);
    assay::tolerance_choice{release::input("tolerances.json")}.apply_to(options);
    CHECK(compared(".npz", options).summary.passed == 2);
    assay::name_choice{.include = {"i"}, .exclude = {"bias"}, .rename = {{"^w", "w"}}}.apply_to(options);
    CHECK(compared(".npz", options).summary.total() == 1);
}

TEST_CASE("shards") {
    CHECK(assay::parse_shard("3/8") == assay::shard{3, 8});
    CHECK(assay::path_for_shard("r-{shard}.json", {3, 8}) == "r-3.json");
    const assay::report half = compared("", {.shard = assay::shard{0, 2}});
    CHECK(half.rows.size() + compared("", {.shard = assay::shard{1, 2}}).rows.size() == 6);

    assay::report kept;
    const std::vector shards{release::stored("shard-1.json"), release::stored("shard-0.json")};
    CHECK(assay::merge_reports(shards, kept).passed == 5);
    CHECK(assay::merge_reports(shards, kept, {.progress = release::ignore_progress}).failed == 1);
}

TEST_CASE("msprobe's input and workbooks") {
    const assay::msprobe_input asked = assay::read_msprobe_input(release::input("compare.json"));
    CHECK(asked.expected == "expected");
    const support::scratch_folder folder;
    assay::write_report(compared("", {.ranks = asked.ranks, .steps = asked.steps, .show_sources = true}),
                        assay::msprobe_writer(folder.path(), "20240307213000"));
    CHECK(std::filesystem::exists(folder / "compare_result_1_0_20240307213000.xlsx"));
}
