// The fuzz target for histories, and for all that is recorded into them.
#include <assay/io/detail/json/json_reader.hpp>
#include <assay/trend/detail/logs/mindspore_summary.hpp>
#include <assay/trend/detail/record/history_append.hpp>
#include <assay/trend/excerpt.hpp>
#include <assay/trend/judge.hpp>
#include <assay/trend/measure_reports.hpp>
#include <assay/trend/mindspore.hpp>
#include <assay/trend/pattern_measurer.hpp>

#include <fuzz/target.hpp>

#include <algorithm>
#include <cstring>
#include <optional>
#include <sstream>
#include <vector>

namespace {

namespace fuzzed = assay::detail::trend;

assay::text_reader fuzzed_text(std::string_view bytes) { return assay::text_reader::from_bytes(bytes, "bert1.log"); }

assay::history fuzzed_history(std::string_view bytes) { return fuzzed::read_csv_table(fuzzed_text(bytes), {}).runs; }

bool holds_in_order(std::string_view longer, std::string_view bytes) {
    for (const char byte : longer) bytes.remove_prefix(bytes.starts_with(byte) ? 1 : 0);
    return bytes.empty();
}

void require_history_kept(const assay::history& before, const assay::history& after, const fuzzed::new_run& run) {
    const std::size_t rows = before.labels.size();
    fuzz::require(after.labels.size() == rows + 1 && after.series.size() >= before.series.size(), "one row is added");
    for (std::size_t i = 0; i < before.series.size(); ++i) {
        fuzz::require(after.series[i].name == before.series[i].name, "old series keep their names");
        fuzz::require(rows == 0 || std::memcmp(after.series[i].values.data(), before.series[i].values.data(),
                                               rows * sizeof(double)) == 0,
                      "old values survive");
    }
    for (std::size_t i = 0; i < rows; ++i) {
        fuzz::require(!assay::detail::starts_with_iso_date(before.labels[i]) || after.labels[i] == before.labels[i],
                      "old dates keep their meaning");
    }
    for (const fuzzed::named_number& each : run.numbers) {
        const auto holds_it = [&](const assay::history_series& series) {
            return series.name == each.series && series.values.back() == each.number;
        };
        fuzz::require(std::any_of(after.series.begin(), after.series.end(), holds_it), "new values read back");
    }
}

/// Returns the longer history, if it could be read before.
std::optional<assay::history> append_checked(std::string_view bytes, fuzzed::new_run run) {
    fuzzed::make_storable(run);
    const std::string longer = fuzzed::with_run(std::string(bytes), "h.csv", run);
    fuzz::require(holds_in_order(longer, bytes), "old bytes survive");
    assay::history before;
    assay::history after;
    if (!fuzz::accepted([&] { before = fuzzed_history(bytes); })) return std::nullopt;
    fuzz::require(fuzz::accepted([&] { after = fuzzed_history(longer); }), "a history stays readable");
    require_history_kept(before, after, run);
    return after;
}

void fuzz_history_table(std::string_view bytes) {
    fuzz::accepted([&] {
        const assay::trend_options options{.since = bytes.size() % 4 == 0 ? "2024-01-02" : "", .threads = 1};
        assay::judge_history(fuzzed_history(bytes), assay::report{}, options);
    });
    fuzzed::new_run run{"2024-03-07", {{"a", 1.234}}};
    if (bytes.size() % 2 == 0) run.numbers.push_back({"=caf\xC3\xA9, \"x\"", -2e-9});
    const std::optional<assay::history> longer = append_checked(bytes, run);
    fuzz::require(!longer || longer->labels.back() == "2024-03-07", "the new date reads back");
}

/// Its first line is a label, and its second NAME=VALUE.
void fuzz_command_line(std::string_view bytes) {
    const std::vector<std::string_view> lines = assay::detail::split(bytes, '\n');
    const assay::measurement given = assay::parse_measurement(lines.size() > 1 ? lines[1] : bytes);
    append_checked("date;a\r\n13/01/2024;1,5\r\n", {std::string(lines[0]), {{given.series, given.value}}});
}

void fuzz_logs(std::string_view bytes) {
    const auto keep = bytes.size() % 2 == 0 ? assay::log_reduction::first : assay::log_reduction::sum;
    fuzz::accepted([&] {
        static const assay::pattern_measurer measurer({{.series = "{}", .pattern = R"(took (\S+))"}},
                                                      assay::log_reduction::sum);
        assay::text_reader log = fuzzed_text(bytes);
        fuzz::require(measurer.measure(log).size() == 1, "a pattern gives one measurement");
    });
    assay::text_reader log = fuzzed_text(bytes);
    const std::vector<assay::measurement> found = assay::mindspore_measurer{keep}.measure(log);
    std::ostringstream summary;
    assay::write_mindspore_summary(found, summary);
    fuzz::require(fuzz::accepted([&] { assay::detail::read_json(fuzzed_text(summary.str())); }), "a summary is JSON");
    fuzz::require(!assay::read_excerpt(fuzz::file("bert1.log", bytes), {.lines_after = 2}).empty(),
                  "a profile has an excerpt");
}

void fuzz_summary(std::string_view bytes) {
    const assay::detail::json_value summary = assay::detail::read_json(fuzzed_text(bytes));
    for (const auto& network : summary.as_object()) {
        const std::filesystem::path log = ("logs" / fuzzed::best_log_of(network)).lexically_normal();
        fuzz::require(*log.begin() == "logs", "a best log is in the folder of logs");
    }
}

void fuzz_history(std::string_view bytes) {
    bool any = false;
    for (const fuzz::function part : {fuzz_history_table, fuzz_command_line, fuzz_logs, fuzz_summary}) {
        any = fuzz::accepted([&] { part(bytes); }) || any;
    }
    const std::vector<std::string> keys(bytes.size() % 4 == 0 ? 1 : 0, "m");
    any = assay::measure_reports({fuzz::file("report", bytes)}, {.keys = keys}).front().verdict !=
              assay::verdict::error ||
          any;
    if (!any) throw assay::error("no parser takes it");
}

const fuzz::target history_target("history", fuzz_history);

}  // namespace
