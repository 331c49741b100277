/// Reads the text that `go test -bench` prints. Names lose their "Benchmark", as they do in benchstat.
#pragma once

#include <assay/io/text_reader.hpp>
#include <assay/profile/measure_headings.hpp>
#include <assay/profile/result_table.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::profile {

inline constexpr std::string_view go_prefix = "Benchmark";

inline std::vector<std::string_view> go_fields(std::string_view line) {
    std::vector<std::string_view> fields;
    for (line = trim(line); !line.empty(); line = trim(line.substr(fields.back().size()))) {
        fields.push_back(line.substr(0, line.find_first_of(" \t")));
    }
    return fields;
}

/// "Benchmarking 3 packages" is prose: a benchmark's own name never starts with a small letter.
inline bool starts_go_result(const std::vector<std::string_view>& fields) {
    if (fields.size() < 2 || !fields[0].starts_with(go_prefix) || !all_digits(fields[1])) return false;
    const std::string_view name = fields[0].substr(go_prefix.size());
    return name.empty() || name[0] < 'a' || name[0] > 'z';
}

inline bool is_go_benchmark_text(std::string_view start) {
    for (const std::string_view line : split(start, '\n')) {
        if (contains(line, "--- FAIL: Benchmark")) return true;
        if (!line.starts_with(go_prefix)) continue;
        const std::vector<std::string_view> fields = go_fields(line);
        if (fields.size() >= 4 && starts_go_result(fields) && contains(fields[3], "/")) return true;
    }
    return false;
}

class go_reader {
public:
    go_reader(text_reader text, result_table& table) : text_(std::move(text)), table_(table) {}

    void read() {
        while (const auto line = text_.next_line()) {
            const std::vector<std::string_view> fields = go_fields(*line);
            if (fields.empty()) continue;
            if (contains(*line, "--- FAIL: Benchmark")) {
                add_failure(fields);
            } else if (starts_go_result(fields)) {
                add_result(fields);
            } else if (is_setting(*line, fields[0])) {
                set(fields[0].substr(0, fields[0].size() - 1), trim(line->substr(fields[0].size())));
            }
        }
    }

private:
    /// "goos: linux". The last three are how a crash starts, not settings.
    static bool is_setting(std::string_view line, std::string_view key) {
        return key.size() > 1 && line[0] >= 'a' && line[0] <= 'z' && key.find(':') == key.size() - 1 &&
               lower_case(key) == key && !is_one_of(key, "panic: signal: runtime:");
    }

    void set(std::string_view key, std::string_view text) {
        const auto known =
            std::find_if(settings_.begin(), settings_.end(), [&](auto& each) { return each.name == key; });
        (known != settings_.end() ? *known : settings_.emplace_back(tag{std::string(key)})).value = text;
        if (settings_.size() > result_table::most_columns) throw error(text_.where(), "there are too many settings");
    }

    [[nodiscard]] result_record start(std::string_view name) const {
        result_record record{{std::string(name == go_prefix ? name : name.substr(go_prefix.size()))}};
        for (const tag& each : settings_) record.set(open_column(each.name, part::problem), lossless_value(each.value));
        return record;
    }

    void add_failure(const std::vector<std::string_view>& fields) {
        const auto is_name = [](std::string_view field) { return field.starts_with(go_prefix); };
        const auto name = std::find_if(fields.begin(), fields.end(), is_name);
        if (name == fields.end()) return;
        result_record record = start(*name);
        record.row.verdict = verdict::fail;
        record.row.message = "failed";
        record.set(time_column("ns/op", "ns"), {});
        table_.add(std::move(record), text_.where());
    }

    void add_result(const std::vector<std::string_view>& fields) {
        if (fields.size() < 4 || fields.size() % 2 != 0 || std::string_view("ns/o").starts_with(fields.back())) {
            throw error(text_.where(), "expected pairs of a value and its unit; the file may be cut short");
        }
        result_record record = start(fields[0]);
        record.set(open_column("iterations"), parse_integer(fields[1]));
        for (std::size_t i = 2; i < fields.size(); i += 2) {
            const auto number = parse_real(fields[i]);
            if (!number) throw error(text_.where(), "expected a number, found " + in_quotes(fields[i]));
            const std::string_view unit = fields[i + 1];
            if (const auto time = unit.ends_with("/op") ? time_unit_named(unit) : std::nullopt) {
                record.set(time_column("ns/op", "ns"), convert_time(*number, *time, "ns"));
            } else {
                record.set(real_column(unit), *number);
            }
        }
        table_.add(std::move(record), text_.where());
    }

    text_reader text_;
    result_table& table_;
    std::vector<tag> settings_;
};

}  // namespace assay::inline ASSAY_ABI::detail::profile
