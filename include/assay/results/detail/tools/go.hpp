/// Reads the text that `go test -bench` prints. Names lose their "Benchmark", as they do in benchstat.
#pragma once

#include <assay/io/text_reader.hpp>
#include <assay/results/detail/csv/heading_words.hpp>
#include <assay/results/detail/table/result_table.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

inline constexpr std::string_view go_prefix = "Benchmark";

/// It stops once there are more pairs than a result may have.
inline std::vector<std::string_view> go_fields(std::string_view line) {
    std::vector<std::string_view> fields;
    for (line = trim(line); !line.empty(); line = trim(line.substr(fields.back().size()))) {
        fields.push_back(line.substr(0, line.find_first_of(" \t")));
        if (fields.size() / 2 > most_result_columns) break;
    }
    return fields;
}

/// "Benchmarking" is prose: a benchmark's own name never starts with a small letter.
inline bool is_go_name(std::string_view word) {
    return take(word, go_prefix) && (word.empty() || word[0] < 'a' || word[0] > 'z');
}

inline bool starts_go_result(const std::vector<std::string_view>& fields) {
    return fields.size() >= 2 && is_go_name(fields[0]) && all_digits(fields[1]);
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
            std::vector<std::string_view> fields = go_fields(*line);
            if (fields.empty()) continue;
            if (contains(*line, "--- FAIL: Benchmark")) {
                const auto name = std::find_if(fields.begin(), fields.end(), is_go_name);
                if (name != fields.end()) add_failure(*name, "failed");
            } else if (is_verdict(*line)) {
                end_package(fields);
            } else if (contains(*line, "--- SKIP: Benchmark")) {
                started_.reset();
            } else if (starts_go_result(fields)) {
                add_result(fields);
            } else if (line->starts_with(go_prefix) && is_go_name(fields[0])) {
                started_ = {std::string(fields[0]), text_.where()};
            } else if (started_ && fields.size() >= 3 && all_digits(fields[0]) && fields[2] == "ns/op") {
                // What a benchmark prints comes between its name and its figures.
                fields.insert(fields.begin(), started_->name);
                add_result(fields);
            } else if (is_setting(*line, fields[0])) {
                set(fields[0].substr(0, fields[0].size() - 1), trim(line->substr(fields[0].size())));
            }
        }
        if (started_ && (started_->name != go_prefix || !text_.line_was_ended())) {
            throw error(started_->where, "expected a result after the name; the file may be cut short");
        }
        if (in_package_)
            table_.warn(text_.where(), "no PASS or FAIL follows the results; the run may have stopped early");
        release_failures();
    }

private:
    struct started_benchmark {
        std::string name;
        location where;
    };

    struct failure {
        std::string name;
        std::string_view message;
        location where;
    };

    /// The "-8" that says how many processors were used.
    static std::string_view processor_suffix(std::string_view name) {
        const std::size_t dash = name.rfind('-');
        return dash != std::string_view::npos && all_digits(name.substr(dash + 1)) ? name.substr(dash) : "";
    }

    /// Go mostly leaves the suffix off a failure's name, which would part it from its result in another run.
    void release_failures() {
        const std::string suffix = shared_suffix_.value_or("");
        for (const failure& each : std::exchange(failures_, {})) {
            result_record record = start(each.name);
            if (each.name.starts_with(go_prefix) && !each.name.ends_with(suffix)) record.row.name += suffix;
            record.row.verdict = verdict::fail;
            record.row.message = each.message;
            record.set(time_column("ns/op", "ns"), {});
            table_.add(std::move(record), each.where);
        }
    }

    static bool is_verdict(std::string_view line) {
        return is_one_of(line.substr(0, line.find_first_of(" \t")), {"PASS", "FAIL"}) || line.starts_with("ok  ");
    }

    /// A crash or a failed build leaves only "FAIL package", which must not go unseen beside the earlier results.
    void end_package(const std::vector<std::string_view>& fields) {
        if (fields[0] == "FAIL" && started_) {
            add_failure(started_->name, "the run failed");
        } else if (fields[0] == "FAIL" && fields.size() > 1 && !package_has_failure_) {
            add_failure(fields[1], "the run failed");
            table_.warn(text_.where(), in_quotes(fields[1]) + " failed, so its results may be incomplete");
        }
        if (fields.size() > 1) package_has_failure_ = false;
        started_.reset();
        in_package_ = false;
    }

    /// "goos: linux". The last three are how a crash starts, and a long line is a benchmark's output.
    static bool is_setting(std::string_view line, std::string_view key) {
        constexpr std::size_t longest_setting = 1000;
        return key.size() > 1 && line.size() <= longest_setting && line[0] >= 'a' && line[0] <= 'z' &&
               key.find(':') == key.size() - 1 && lower_case(key) == key &&
               !is_one_of_ignoring_case(key, {"panic:", "signal:", "runtime:"});
    }

    void set(std::string_view key, std::string_view text) {
        constexpr std::size_t most_settings = 100;
        release_failures();
        in_package_ = in_package_ || key == "goos";
        const auto known =
            std::find_if(settings_.begin(), settings_.end(), [&](auto& each) { return each.name == key; });
        (known != settings_.end() ? *known : settings_.emplace_back(tag{std::string(key)})).value = text;
        if (settings_.size() > most_settings) {
            throw error(text_.where(), "there are more settings than the limit of " + count_text(most_settings));
        }
        std::size_t size = 0;
        for (const tag& each : settings_) size += each.value.size();
        require_short(size, "the text of the settings", text_.where());
    }

    [[nodiscard]] result_record start(std::string_view name) const {
        if (name != go_prefix) take(name, go_prefix);
        result_record record{{std::string(name)}};
        for (const tag& each : settings_)
            record.set(open_column(each.name, column_use::problem), lossless_value(each.value));
        return record;
    }

    void add_failure(std::string_view name, std::string_view message) {
        failures_.push_back({std::string(name), message, text_.where()});
        package_has_failure_ = true;
        started_.reset();
    }

    void add_result(const std::vector<std::string_view>& fields) {
        require_few_columns(fields.size() / 2, text_.where());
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
        const std::string_view suffix = processor_suffix(fields[0]);
        require_short(suffix.size(), "the count of processors", text_.where());
        shared_suffix_ = std::string(!shared_suffix_ || *shared_suffix_ == suffix ? suffix : "");
        started_.reset();
        table_.add(std::move(record), text_.where());
    }

    text_reader text_;
    result_table& table_;
    std::vector<tag> settings_;
    std::optional<started_benchmark> started_;  // Named, and still without figures.
    std::optional<std::string> shared_suffix_;
    std::vector<failure> failures_;
    bool package_has_failure_ = false;
    bool in_package_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail::results
