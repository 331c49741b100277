#include <assay/baseline/check.hpp>
#include <assay/baseline/check_lines.hpp>
#include <assay/baseline/check_rules.hpp>
#include <assay/baseline/cntk_extractor.hpp>
#include <assay/baseline/cntk_metrics_writer.hpp>
#include <assay/baseline/cntk_naming.hpp>
#include <assay/baseline/collect.hpp>
#include <assay/baseline/discovery.hpp>
#include <assay/baseline/extractor.hpp>
#include <assay/baseline/field_file.hpp>
#include <assay/baseline/glob_naming.hpp>
#include <assay/baseline/line_pattern.hpp>
#include <assay/baseline/log_comma.hpp>
#include <assay/baseline/log_field.hpp>
#include <assay/baseline/naming.hpp>
#include <assay/baseline/pattern_extractor.hpp>
#include <assay/baseline/rules_file.hpp>
#include <assay/baseline/update.hpp>

#include "release.hpp"

namespace {

STARTS_WITH_MEMBERS(check_options, x.first_placeholder_only, x.comma, x.threads, x.progress);
STARTS_WITH_MEMBERS(line_check_options, x.rtol, x.atol, x.ignore, x.mask_timings, x.comma, x.progress);
STARTS_WITH_MEMBERS(check_case, x.name, x.patterns);
STARTS_WITH_MEMBERS(check_rules, x.cases, x.file, x.warnings);
STARTS_WITH_MEMBERS(cntk_extractor_options, x.text);
STARTS_WITH_MEMBERS(collect_options, x.required, x.threads, x.progress);
STARTS_WITH_MEMBERS(found_log, x.path, x.test, x.platform);
STARTS_WITH_MEMBERS(unreadable_folder, x.path, x.problem);
STARTS_WITH_MEMBERS(log_listing, x.root, x.axes, x.logs, x.unreadable);
STARTS_WITH_MEMBERS(extracted_value, x.column, x.value, x.infer_type);
STARTS_WITH_MEMBERS(extraction, x.values, x.failures);
STARTS_WITH_MEMBERS(log_field, x.name, x.pattern, x.type, x.keep, x.required, x.unit, x.origin);
STARTS_WITH_MEMBERS(naming_axis, x.name, x.values);
STARTS_WITH_MEMBERS(dotted_naming, x.stem, x.ending, x.axes, x.marker);
STARTS_WITH_MEMBERS(update_target, x.path, x.shared_axes);

struct line_counter {
    int count = 0;
    void read(std::string_view, std::size_t) { ++count; }
    [[nodiscard]] assay::extraction result() const { return {{{{"lines", assay::column_type::integer}, count}}}; }
};

struct done_counter : line_counter {
    static release::texts keywords() { return {"Done"}; }
    static bool wants_next_line() { return false; }
};

struct seed_naming {
    static release::texts axis_names() { return {"seed"}; }
    static bool marks_test(std::string_view path) { return path.ends_with("seed0.log"); }
    static std::optional<assay::platform> parse(std::string_view path) {
        return assay::platform{{"seed", std::string(path.substr(path.size() - 5, 1))}};
    }
    static release::texts candidates(const assay::platform& run) { return {new_name(run), "seed0.log"}; }
    static std::string new_name(const assay::platform& run) { return "seed" + run.at("seed") + ".log"; }
};

static_assert(assay::log_extractor<line_counter> && assay::baseline_naming<seed_naming>);
static_assert(assay::log_naming<assay::glob_naming> && assay::baseline_naming<assay::cntk_naming>);

std::filesystem::path good_log() { return release::input("runs/mlp/seed0.log"); }
std::filesystem::path worse_log() { return release::input("runs/mlp/seed1.log"); }

}  // namespace

TEST_CASE("namings find logs and baselines") {
    const std::filesystem::path test = release::input("suite/mnist");
    const assay::platform gpu{{"os", "linux"}, {"device", "gpu"}};
    CHECK(assay::find_logs(release::input("suite")).logs.at(0).platform == gpu);
    CHECK(assay::find_logs(release::input("runs"), seed_naming{}).logs.at(1).platform.at("seed") == "1");
    CHECK(assay::find_logs(release::input("runs"), assay::glob_naming()).logs.at(0).test == "mlp");
    CHECK(assay::find_baseline(test, gpu) == test / "baseline.linux.gpu.txt");
    CHECK(assay::find_baseline<assay::cntk_naming>(test, {}) == test / "baseline.txt");
    CHECK(assay::require_baseline(test, {}) == test / "baseline.txt");
    CHECK(assay::require_baseline(release::input("runs/mlp"), {{"seed", "7"}}, seed_naming{}) == good_log());
    CHECK(assay::choose_update_target(test, {{"device", "cpu"}}).shared_axes == release::texts{"device"});
    CHECK(assay::choose_update_target(test, {{"seed", "7"}}, seed_naming{}).path == test / "seed7.log");

    const assay::dotted_naming dotted{.stem = "b", .ending = ".txt", .axes = {{"os", {"linux"}}}, .marker = "m"};
    CHECK(dotted.axis_names() == release::texts{"os"});
    CHECK(dotted.marks_test("t/m"));
    CHECK(dotted.parse("b.linux.txt") == assay::platform{{"os", "linux"}});
    CHECK(dotted.candidates({{"os", "linux"}}) == release::texts{dotted.new_name({{"os", "linux"}}), "b.txt"});
    CHECK(assay::cntk_naming{}.marks_test(assay::cntk_naming::rules_file));
    CHECK(assay::cntk_naming::axis_names().back() == "cc");
    CHECK(assay::glob_naming({"{model}/*.log"}).parse("mlp/a.log") == assay::platform{{"model", "mlp"}});
}

TEST_CASE("fields are extracted") {
    using keep = assay::field_reduction;
    using type = assay::field_type;
    const auto loss = [](keep which, type kind) {
        const assay::pattern_extractor one({{.name = "loss", .pattern = R"(loss=(\S+))", .type = kind, .keep = which}},
                                           assay::log_comma::separator);
        return to_string(assay::extract_log(good_log(), one).values.at(0).value);
    };
    CHECK(loss(keep::first, type::automatic) == "4");
    CHECK(loss(keep::last, type::text) == "2");
    CHECK(loss(keep::minimum, type::integer) == "2");
    CHECK(loss(keep::maximum, type::real) == "4");
    CHECK(loss(keep::mean, type::real) == "3");
    CHECK(loss(keep::all, type::integer) == "[4, 2]");
    CHECK(loss(keep::count, type::automatic) == "2");
    CHECK(assay::parse_log_field("best:min=loss=(.*)").keep == keep::minimum);
    CHECK(assay::extract_log(good_log(), done_counter{}).values.at(0).value == assay::value(1));

    assay::pattern_extractor best(assay::read_log_fields(release::input("fields.json")));
    CHECK(best.keywords().size() == 1);
    CHECK(best.result().failures.size() == 1);
    best.read("loss=7", 1);
    CHECK(best.result().values.at(0).value == assay::value(7.0));
    CHECK_FALSE(assay::cntk_extractor().wants_next_line());
}

TEST_CASE("logs are collected") {
    const assay::log_listing runs = assay::find_logs(release::input("runs"), assay::glob_naming({"*.log"}));
    const assay::pattern_extractor done(std::vector<assay::log_field>{{"done", "Done"}});
    const assay::combined_extractor both(line_counter{}, done);
    assay::report kept;
    CHECK(assay::collect_logs(runs, both, kept).passed == 2);
    CHECK(kept.cell(0, "lines") == assay::value(3));
    CHECK(assay::collect_logs(runs, both, kept, {.required = {"done"}, .threads = 1}).failed == 1);

    std::ostringstream table;
    assay::collect_logs(assay::find_logs(release::input("suite"), assay::cntk_naming{}),
                        assay::cntk_extractor({.text = true}), assay::cntk_metrics_writer(table));
    CHECK_CONTAINS(table.str(), "Git Hash");
    CHECK_CONTAINS(table.str(), "0123456789abcdef");
}

TEST_CASE("logs are checked, and baselines updated") {
    assay::report kept;
    const assay::check_rules read = assay::read_check_rules(release::input("suite/mnist/testcases.yml"));
    CHECK(read.cases.at(0).patterns.at(0).source() == "Done.");
    CHECK(assay::check_log(worse_log(), good_log(), read, kept).failed == 2);
    const assay::line_pattern epoch(std::string("^epoch {{integer}}"), {"rules", 1});
    const assay::check_rules loose{{{"learns", {epoch, "loss={{float,tolerance=60%}}"}}}};
    CHECK(assay::check_log(worse_log(), good_log(), loose, kept, {.comma = assay::log_comma::thousands}).passed == 1);
    CHECK(assay::check_lines(worse_log(), good_log(), kept).failed == 1);
    const assay::line_check_options tolerant{.atol = 1, .ignore = {"Done."}, .comma = assay::log_comma::decimal};
    CHECK(assay::check_lines(worse_log(), good_log(), kept, tolerant).passed == 1);
    CHECK(assay::check_options{}.comma == assay::log_comma::unknown);

    const support::scratch_folder folder;
    CHECK(assay::update_baseline(good_log(), {folder / "baseline.txt"}, read, kept).failed == 0);
    CHECK(support::content_of(folder / "baseline.txt") == support::content_of(good_log()));
}
