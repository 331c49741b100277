/// Reads the benchmarks in a report of Catch2's XML reporter, version 2 or 3. Times are nanoseconds.
///
/// What a test prints lands between the tags unescaped, so the file need not be well-formed XML. This looks for
/// Catch2's own tags and passes over all else.
#pragma once

#include <assay/io/text_reader.hpp>
#include <assay/results/detail/table/result_table.hpp>

#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

inline bool is_catch2_xml(std::string_view start) {
    return contains(start, "<Catch2TestRun ") || contains(start, "<Catch name=");
}

/// Catch2 escapes only these.
inline std::string without_entities(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        const std::size_t size = text.size();
        plain += take(text, "&lt;")     ? '<'
                 : take(text, "&gt;")   ? '>'
                 : take(text, "&amp;")  ? '&'
                 : take(text, "&quot;") ? '"'
                 : take(text, "&apos;") ? '\''
                                        : text[0];
        if (text.size() == size) text.remove_prefix(1);
    }
    return plain;
}

class catch2_reader {
public:
    catch2_reader(text_reader text, result_table& table) : text_(std::move(text)), table_(table) {}

    void read() {
        bool closed = false;
        while (next_tag()) {
            if (tag_ == "TestCase") path_.assign(1, attribute("name"));
            if (tag_ == "Section") path_.push_back(attribute("name"));
            if (tag_ == "/Section" && path_.size() > 1) path_.pop_back();
            if (tag_ == "OverallResult") end_test_case(attribute("success") != "false");
            if (tag_ == "BenchmarkResults") start_benchmark();
            if (!benchmarks_.empty()) add_to(benchmarks_.back());
            closed = tag_ == "/Catch2TestRun" || tag_ == "/Catch";
        }
        if (!closed)
            throw error(text_.where(), "the XML ends early; the file may be cut short, or the run may have crashed");
    }

private:
    struct benchmark {
        row result;
        value samples;
        value mean{};
        value deviation{};
    };

    bool next_tag() {
        for (;;) {
            const std::size_t open = rest_.find('<');
            if (open == std::string_view::npos) {
                const auto line = text_.next_line();
                if (!line) return false;
                rest_ = *line;
                continue;
            }
            rest_.remove_prefix(open + 1);
            tag_ = take_while(rest_, [](char c) { return is_letter(c) || is_digit(c) || c == '/'; });
            if (is_one_of(tag_, {"TestCase", "Section", "/Section", "OverallResult", "BenchmarkResults", "mean",
                                 "standardDeviation", "failed", "/Catch2TestRun", "/Catch"})) {
                read_attributes();
                return true;
            }
        }
    }

    void read_attributes() {
        attributes_.clear();
        for (take_blanks(rest_); !rest_.empty() && is_letter(rest_[0]); take_blanks(rest_)) {
            std::string name(take_while(rest_, [](char c) { return is_letter(c) || c == '-'; }));
            if (!take(rest_, "=\"")) return;
            std::string quoted;
            for (;; quoted += '\n') {
                quoted += take_while(rest_, [](char c) { return c != '"'; });
                if (take(rest_, "\"")) break;
                const auto line = text_.next_line();
                if (!line) return;
                rest_ = *line;
            }
            attributes_.push_back({std::move(name), without_entities(quoted)});
        }
    }

    [[nodiscard]] std::string attribute(std::string_view name) const {
        return to_string(find_field(attributes_, name));
    }

    [[nodiscard]] double number() const {
        if (const auto found = parse_real(attribute("value"))) return *found;
        throw error(text_.where(),
                    "expected a number for " + in_quotes(tag_) + ", found " + in_quotes(attribute("value")));
    }

    void start_benchmark() {
        const std::string prefix = join(path_, "/");
        require_short(prefix.size(), "the name of a test case with its sections", text_.where());
        benchmarks_.push_back({{prefix + "/" + attribute("name")}, parse_integer(attribute("samples"))});
    }

    void add_to(benchmark& current) const {
        if (tag_ == "mean") current.mean = number();
        if (tag_ == "standardDeviation") current.deviation = number();
        if (tag_ == "failed") current.result = {current.result.name, verdict::fail, attribute("message")};
    }

    /// The time of code that fails its checks is no result.
    void end_test_case(bool passed) {
        if (!passed && benchmarks_.empty()) benchmarks_.push_back({{join(path_, "/")}, {}});
        for (benchmark& each : std::exchange(benchmarks_, {})) {
            if (!passed && each.result.verdict == verdict::pass)
                each.result = {each.result.name, verdict::fail, "the test case failed"};
            result_record record{std::move(each.result)};
            record.set(time_column("mean", "ns"), each.mean);
            record.set(spread_column("stddev", "ns", "mean"), each.deviation);
            record.set(count_column(open_column("runs")), each.samples);
            table_.add(std::move(record), text_.where());
        }
    }

    text_reader text_;
    result_table& table_;
    std::string_view rest_;  // Of the present line.
    std::string tag_;
    std::vector<field> attributes_;
    std::vector<std::string> path_;      // The test case, then the open sections.
    std::vector<benchmark> benchmarks_;  // Of the present test case.
};

}  // namespace assay::inline ASSAY_ABI::detail::results
