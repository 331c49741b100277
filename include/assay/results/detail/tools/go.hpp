/// Reads the text that `go test -bench` prints. Names lose their "Benchmark", as they do in benchstat.
#pragma once

#include <assay/io/text_reader.hpp>
#include <assay/results/detail/csv/heading_words.hpp>
#include <assay/results/detail/table/result_table.hpp>

#include <algorithm>
#include <optional>
#include <span>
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

/// Where the count of iterations stands, if the line ends in one and in pairs of a value and its unit. What a
/// benchmark prints may come before it, even with no blank between.
inline std::optional<std::size_t> find_go_figures(const std::vector<std::string_view>& fields) {
    std::size_t first_value = fields.size();
    while (first_value >= 3 && parse_real(fields[first_value - 2]) && !parse_real(fields[first_value - 1]))
        first_value -= 2;
    if (first_value == fields.size() || !is_digit(fields[first_value - 1].back())) return std::nullopt;
    return first_value - 1;
}

/// The name that starts a line, or that follows what a benchmark printed: Go ends a name with a tab.
inline std::string_view find_go_name(std::string_view line) {
    for (std::size_t at = 0; (at = line.find(go_prefix, at)) != std::string_view::npos; ++at) {
        std::string_view rest = line.substr(at);
        const std::string_view name = take_while(rest, [](char c) { return !is_blank(c); });
        take_while(rest, [](char c) { return c == ' '; });
        if (is_go_name(name) && (at == 0 || (rest.starts_with('\t') && name != go_prefix))) return name;
        at += name.size() - 1;
    }
    return {};
}

inline bool is_go_benchmark_text(std::string_view start) {
    for (const std::string_view line : split(start, '\n')) {
        if (contains(line, "--- FAIL: Benchmark") || line.starts_with("goos: ")) return true;
        if (line.starts_with("FAIL\t") && line.ends_with(" failed]")) return true;
        if (!line.starts_with(go_prefix)) continue;
        const std::vector<std::string_view> fields = go_fields(line);
        if (is_go_name(fields[0]) && fields.size() >= 4 && all_digits(fields[1]) && parse_real(fields[2]) &&
            !parse_real(fields[3])) {
            return true;
        }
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
                const auto name = std::find_if(fields.begin(), fields.end(), is_go_name);
                if (name != fields.end()) add_failure(*name, "failed");
            } else if (is_verdict(*line)) {
                end_package(fields);
            } else if (contains(*line, "--- SKIP: Benchmark")) {
                started_.reset();
            } else if (fields[0] == "Unit" && fields.size() > 2) {
                read_unit(fields);
            } else if (!read_result(*line) && is_setting(*line, fields[0])) {
                set(fields[0].substr(0, fields[0].size() - 1), trim(line->substr(fields[0].size())));
            }
            crashed_ = crashed_ || line->starts_with("panic: ") || contains(*line, "\tpanic: ") ||
                       line->starts_with("fatal error: ");
        }
        // Only `go test` follows a crash with a verdict. A test binary that is run by itself just ends.
        if (crashed_) add_failure(started_ ? started_->name : "(crash)", "the run crashed");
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
        bool awaits_figures =
            false;  // With -v, a name alone on its line only announces a benchmark, or a group of them.
    };

    struct failure {
        std::string name;
        std::string_view message;
        location where;
    };

    /// "Unit hits/op better=higher"
    void read_unit(const std::vector<std::string_view>& fields) {
        for (const std::string_view each : fields) {
            if (!is_one_of(each, {"better=higher", "better=lower"})) continue;
            table_.more_is_better[input_column_name(fields[1])] = each == "better=higher";
        }
    }

    /// Takes a name, figures, or both. What a benchmark prints can put any number of lines between them.
    bool read_result(std::string_view line) {
        const std::string_view name = find_go_name(line);
        if (!name.empty()) {
            line.remove_prefix(static_cast<std::size_t>(name.data() - line.data()) + name.size());
            // A line of a benchmark's own may start with its name too.
            if (!started_ || !started_->awaits_figures || contains(line, "\t") || contains(line, "ns/op")) {
                drop_started();
                started_ = {std::string(name), text_.where(), contains(line, "\t")};
            }
        }
        const std::vector<std::string_view> fields = go_fields(line);
        require_few_columns(name.empty() ? 0 : fields.size() / 2, text_.where());
        const std::optional<std::size_t> count = find_go_figures(fields);
        const bool has_time = std::find(fields.begin(), fields.end(), "ns/op") != fields.end();
        const bool plain = count == 0 && !name.empty() && all_digits(fields[0]);
        if (count && started_ && (plain || has_time || fields[*count].data()[fields[*count].size()] == '\t')) {
            add_result(std::span(fields).subspan(*count));
            return true;
        }
        if (has_time && !name.empty())
            throw error(text_.where(), "expected a count, then pairs of a number and its unit");
        if (has_time) table_.warn(text_.where(), "the line looks like a result, but could not be read");
        return !name.empty();
    }

    void drop_started() {
        if (started_ && started_->awaits_figures) {
            table_.warn(started_->where, "no result follows " + in_quotes(started_->name));
        }
        started_.reset();
    }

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
        drop_started();
        crashed_ = false;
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

    /// `fields` start with the count of iterations.
    void add_result(std::span<const std::string_view> fields) {
        require_few_columns(fields.size() / 2, text_.where());
        if (!text_.line_was_ended() && std::string_view("ns/o").starts_with(fields.back())) {
            throw error(text_.where(), "the line ends within a unit; the file may be cut short");
        }
        result_record record = start(started_->name);
        record.set(open_column("iterations"), parse_integer(fields[0]));
        // Another time is a metric of the benchmark's own, and stands in only where there is no ns/op.
        bool timed = std::find(fields.begin(), fields.end(), "ns/op") != fields.end();
        for (std::size_t i = 1; i < fields.size(); i += 2) {
            const double number = parse_real(fields[i]).value_or(quiet_nan);
            const std::string_view unit = fields[i + 1];
            const auto time = unit.ends_with("/op") ? time_unit_named(unit) : std::nullopt;
            if (time && (unit == "ns/op" || !std::exchange(timed, true))) {
                record.set(time_column("ns/op", "ns"), convert_time(number, *time, "ns"));
            }
            if (unit != "ns/op") record.set(real_column(unit, time.value_or("")), number);
        }
        const std::string_view suffix = processor_suffix(started_->name);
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
    bool crashed_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail::results
