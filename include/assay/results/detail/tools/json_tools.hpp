/// Reads one element of the JSON that nvbench, hyperfine, pytest-benchmark or nanobench writes. Times are seconds.
#pragma once

#include <assay/io/detail/json/json_value.hpp>
#include <assay/results/detail/table/result_table.hpp>
#include <assay/results/detail/tools/namesakes.hpp>

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

/// The elements or members of a container that may be absent.
inline std::span<const json_value> children_of(const json_value& json, std::string_view name) {
    const json_value* found = json.find(name);
    return found != nullptr ? std::span<const json_value>(found->children) : std::span<const json_value>();
}

inline std::optional<double> real_of(const json_value& json, std::string_view name) {
    const json_value* found = json.find(name);
    return found != nullptr ? std::optional(found->as_real()) : std::nullopt;
}

inline void set_statistics(result_record& record, const json_value& statistics) {
    record.set(time_column("mean", "s"), statistics.at("mean").as_real());
    record.set(spread_column("stddev", "s", "mean"), real_of(statistics, "stddev"));
    for (const char* name : {"median", "min", "max"}) {
        record.set(real_column(name, "s"), real_of(statistics, name));
    }
}

inline void set_nvbench_summaries(result_record& record, const json_value& state, result_table& table) {
    std::vector<field> figures;
    for (const json_value& each : children_of(state, "summaries")) {
        for (const json_value& item : children_of(each, "data")) {
            const json_value* number = item.at("name").text == "value" ? item.find("value") : nullptr;
            if (number == nullptr) continue;
            if (parse_real(number->text)) figures.push_back({each.at("tag").text, number->as_real()});
            break;
        }
        if (const json_value* hint = each.find("hint")) {
            const std::string& tag = each.at("tag").text;
            if (hint->text.ends_with("_rate") || tag.ends_with("/utilization")) table.more_is_better[tag] = true;
            if (hint->text == "duration") table.more_is_better[tag] = false;
        }
    }
    // The GPU's time for a cold launch, unless the benchmark measured only batches or the CPU.
    std::string chosen = "nv/cold/time/gpu";
    for (const std::string other : {"nv/batch/time/gpu", "nv/cpu_only/time/cpu", "nv/cold/time/cpu"}) {
        if (!find_field(figures, chosen + "/mean").known()) chosen = other;
    }
    const auto mean = find_field(figures, chosen + "/mean").number();
    const auto noise = find_field(figures, chosen + "/stdev/relative").number();
    record.set(time_column("mean", "s"), mean);
    record.set(spread_column("stddev", "s", "mean"), mean && noise ? value(*mean * *noise) : value());
    record.set(count_column(real_column("runs")),
               find_field(figures, chosen.substr(0, chosen.find("/time")) + "/sample_size"));
    for (field& each : figures) record.set(real_column(each.name), std::move(each.value));
}

/// Each device's name, by its id.
using nvbench_devices = std::map<std::string, std::string>;

inline nvbench_devices read_nvbench_devices(const json_value& document) {
    nvbench_devices devices;
    for (const json_value& each : children_of(document, "devices")) {
        require_short(each.at("name").as_string().size(), "a device's name", each.where());
        devices[each.at("id").text] = each.at("name").text;
    }
    return devices;
}

/// A row for each state.
inline void read_nvbench(const json_value& benchmark, const nvbench_devices& devices, result_table& table) {
    const std::string& name = benchmark.at("name").as_string();
    require_short(name.size(), "a benchmark's name", benchmark.where());
    for (const json_value& state : children_of(benchmark, "states")) {
        result_record record{{name + "/" + state.at("name").as_string()}};
        const json_value* used = state.find("device");
        if (const auto device = used != nullptr ? devices.find(used->text) : devices.end(); device != devices.end()) {
            record.set(open_column("device", column_use::label), device->second);
        }
        for (const json_value& axis : children_of(state, "axis_values")) {
            record.set(open_column("axis." + axis.at("name").as_string()), lossless_value(axis.at("value").text));
        }
        if (const json_value* skipped = state.find("is_skipped"); skipped != nullptr && skipped->as_boolean()) {
            const json_value* reason = state.find("skip_reason");
            record.row.message = reason != nullptr ? reason->text : "";
            // nvbench catches an exception, such as a CUDA error, and records it as a skip.
            record.row.verdict = record.row.message.starts_with("Unexpected error") ? verdict::fail : verdict::skip;
        }
        set_nvbench_summaries(record, state, table);
        table.add(std::move(record), state.where());
    }
}

/// Versions 1 and 2.
inline result_record read_hyperfine(const json_value& result) {
    const json_value* name = result.find("name");
    result_record record{{(name != nullptr ? *name : result.at("command")).as_string()}};
    record.set(open_column("command", column_use::name), result.at("command").as_string());
    for (const json_value& each : children_of(result, "parameters")) {
        const json_value& given = each.is(json_kind::object) ? each.at("value") : each;
        record.set(open_column("parameter." + each.key, column_use::problem), lossless_value(given.text));
    }
    const auto check_exit = [&](const json_value* code) {
        if (code != nullptr && parse_real(code->text) == 0) return;
        record.row.verdict = verdict::fail;
        record.row.message = code == nullptr || code->text.empty() ? "killed by a signal" : "exit status " + code->text;
    };
    std::vector<double> times;
    for (const json_value& each : children_of(result, "times")) times.push_back(each.as_real());
    for (const json_value& each : children_of(result, "exit_codes")) check_exit(&each);
    for (const json_value& each : children_of(result, "measurements")) {
        times.push_back(each.at("time_wall_clock").at("value").as_real());
        check_exit(each.find("exit_code"));
    }
    const json_value* statistics = result.find("summary");
    set_statistics(record, statistics != nullptr ? statistics->at("time_wall_clock") : result);
    for (const std::string kind : {"user", "system"}) {
        const json_value* newer = statistics != nullptr ? statistics->find("time_" + kind) : nullptr;
        record.set(real_column(kind, "s"), newer != nullptr ? real_of(*newer, "mean") : real_of(result, kind));
    }
    record.set(samples_column("times", "s"), std::move(times));
    return record;
}

inline result_record read_pytest_benchmark(const json_value& benchmark) {
    const json_value* full_name = benchmark.find("fullname");
    result_record record{{(full_name != nullptr ? *full_name : benchmark.at("name")).as_string()}};
    if (const json_value* group = benchmark.find("group")) record.set(open_column("group"), group->text);
    const json_value& statistics = benchmark.at("stats");
    set_statistics(record, statistics);
    record.set(real_column("ops"), real_of(statistics, "ops"));
    if (const json_value* rounds = statistics.find("rounds")) {
        record.set(count_column(open_column("rounds")), lossless_value(fixed_text(rounds->as_real(), 0)));
    }
    // Files are often trimmed to a few samples and a note, and those few would stand badly for the whole.
    const std::span<const json_value> data = children_of(statistics, "data");
    if (!data.empty() && std::all_of(data.begin(), data.end(), [](auto& each) { return parse_real(each.text); })) {
        std::vector<double> samples;
        for (const json_value& each : data) samples.push_back(each.as_real());
        record.set(samples_column("data", "s"), std::move(samples));
    }
    return record;
}

inline result_record read_nanobench(const json_value& result, namesakes& earlier) {
    result_record record{{result.at("name").as_string()}};
    if (const json_value* title = result.find("title"))
        record.set(open_column("title", column_use::problem), title->text);
    if (const json_value* size = result.find("complexityN"); size != nullptr && size->as_real() >= 0) {
        record.set(open_column("complexityN", column_use::problem), lossless_value(fixed_text(size->as_real(), 0)));
    }
    const double batch = real_of(result, "batch").value_or(1);
    std::string key = record.row.name;
    for (const value& cell : record.row.cells) key.append("\n").append(to_string(cell));
    record.row.name += earlier.suffix(key, to_string(value(batch)));
    record.set(time_column("median", "s"), result.at("median(elapsed)").as_real() / batch);
    std::vector<double> samples;
    for (const json_value& each : children_of(result, "measurements")) {
        samples.push_back(each.at("elapsed").as_real() / batch);
    }
    record.set(samples_column("samples", "s"), std::move(samples));
    return record;
}

}  // namespace assay::inline ASSAY_ABI::detail::results
