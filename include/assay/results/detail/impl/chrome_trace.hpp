/// The body of results/detail/profilers/chrome_trace.hpp. Opt-in: link assay::json.
///
/// Traces reach gigabytes, so this takes the parser's events directly and builds no tree.
#pragma once

#include <assay/results/detail/profilers/chrome_trace.hpp>
#include <assay/results/detail/profilers/trace_spans.hpp>

#include <boost/json/basic_parser_impl.hpp>

#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

/// Boost.JSON's handler. The events are the elements of "traceEvents", or of the document if that is an array.
class trace_handler {
public:
    using text = boost::json::string_view;
    using status = boost::system::error_code;

    static constexpr std::size_t max_object_size = ~std::size_t{0};
    static constexpr std::size_t max_array_size = max_object_size;
    static constexpr std::size_t max_key_size = std::size_t{1} << 20;
    static constexpr std::size_t max_string_size = std::size_t{1} << 24;

    explicit trace_handler(std::string file) : spans(std::move(file)) {}

    trace_spans spans;
    std::uint64_t unreadable = 0;  ///< Spans without a time, and ends without a beginning.

    [[nodiscard]] bool is_between_events_of_array() const noexcept { return depth_ == 1 && event_depth_ == 2; }

    [[nodiscard]] std::uint64_t unfinished() const noexcept {
        std::uint64_t count = 0;
        for (const auto& [place, begun] : begun_) count += begun.size();
        return count;
    }

    static bool on_document_begin(status&) { return true; }
    static bool on_document_end(status&) { return true; }
    static bool on_comment_part(text, status&) { return true; }
    static bool on_comment(text, status&) { return true; }
    static bool on_bool(bool, status&) { return true; }
    static bool on_null(status&) { return true; }

    bool on_array_begin(status&) {
        if (depth_ == 0 || (depth_ == 1 && member_ == events)) event_depth_ = depth_ + 2;
        return enter();
    }

    bool on_array_end(std::size_t, status&) {
        if (--depth_ + 2 == event_depth_) event_depth_ = 0;
        return true;
    }

    bool on_object_begin(status&) {
        if (depth_ + 1 == event_depth_) {
            for (std::string& each : texts_) each.clear();
            times_ = {};
        }
        return enter();
    }

    bool on_object_end(std::size_t, status&) {
        if (depth_-- == event_depth_) end_event();
        return true;
    }

    bool on_key_part(text part, std::size_t, status&) {
        key_.append(part.data(), part.size());
        return true;
    }

    bool on_key(text part, std::size_t, status&) {
        const std::string_view last(part.data(), part.size());
        const std::string_view key = key_.empty() ? last : std::string_view(key_.append(last));
        member_ = depth_ == event_depth_ ? member_called(key) : depth_ == 1 && key == "traceEvents" ? events : other;
        if (member_ < events) texts_[member_].clear();
        key_.clear();
        return true;
    }

    bool on_string_part(text part, std::size_t, status&) { return keep(part); }
    bool on_string(text part, std::size_t, status&) { return keep(part); }
    bool on_number_part(text part, status&) { return member_ == start || member_ == duration || keep(part); }
    bool on_uint64(std::uint64_t number, text part, status& now) {
        return on_double(static_cast<double>(number), part, now);
    }

    bool on_int64(std::int64_t number, text part, status&) {
        if (member_ != start && member_ != duration) return keep(part);
        if (-latest < number && number < latest) times_[member_] = number * 1000;
        return true;
    }

    bool on_double(double number, text part, status&) {
        if (member_ != start && member_ != duration) return keep(part);
        times_[member_] = in_nanoseconds(number);
        return true;
    }

private:
    enum member : unsigned char { start, duration, phase, name, category, process, thread, events, other };

    struct begun_span {
        std::string category;
        std::string name;
        std::int64_t start;
    };

    static constexpr std::int64_t latest = 4'000'000'000'000'000;  // In microseconds: a Unix time up to the year 2096.

    static member member_called(std::string_view key) noexcept {
        constexpr std::array<std::string_view, events> keys{"ts", "dur", "ph", "name", "cat", "pid", "tid"};
        const auto* const found = std::find(keys.begin(), keys.end(), key);
        return found != keys.end() ? static_cast<member>(found - keys.begin()) : other;
    }

    static std::optional<std::int64_t> in_nanoseconds(std::optional<double> microseconds) noexcept {
        if (!microseconds || !is_finite(*microseconds) || std::abs(*microseconds) >= static_cast<double>(latest))
            return std::nullopt;
        const auto whole = static_cast<std::int64_t>(*microseconds);
        return whole * 1000 + std::llround((*microseconds - static_cast<double>(whole)) * 1000);
    }

    bool enter() noexcept {
        ++depth_;
        member_ = other;
        return true;
    }

    bool keep(text part) {
        if (member_ < events) texts_[member_].append(part.data(), part.size());
        return true;
    }

    /// Some writers put numbers in strings.
    [[nodiscard]] std::optional<std::int64_t> time_of(member which) const {
        return times_[which] ? times_[which] : in_nanoseconds(parse_real(texts_[which]));
    }

    void end_event() {
        member_ = other;
        const char kind = texts_[phase].size() == 1 ? texts_[phase][0] : '\0';
        // PyTorch's "Trace" is the profiling session itself.
        if ((kind != 'X' && kind != 'B' && kind != 'E') || texts_[category] == "Trace") return;
        const std::string& place = texts_[process].append(1, '\0').append(texts_[thread]);
        const std::optional<std::int64_t> time = time_of(start);
        if (time && kind == 'X' && time_of(duration) >= 0) {
            spans.add(place, texts_[category], texts_[name], *time, *time_of(duration));
        } else if (time && kind == 'B') {
            begun_[place].push_back({texts_[category], texts_[name], *time});
        } else if (std::vector<begun_span>& begun = begun_[place];
                   time && kind == 'E' && !begun.empty() && *time >= begun.back().start) {
            spans.add(place, begun.back().category, begun.back().name, begun.back().start, *time - begun.back().start);
            begun.pop_back();
        } else {
            ++unreadable;
        }
    }

    std::size_t depth_ = 0;
    std::size_t event_depth_ = 0;  // That of an event's members; 0 outside the list of events.
    member member_ = other;
    std::string key_;
    std::array<std::string, events> texts_;
    std::array<std::optional<std::int64_t>, 2> times_;
    std::map<std::string, std::vector<begun_span>> begun_;
};

ASSAY_API std::vector<result_record> read_chrome_trace(function_ref<std::string_view()> next_piece,
                                                       const std::string& file, std::vector<std::string>& warnings) {
    boost::json::parse_options options;
    options.max_depth = 200;
    options.allow_trailing_commas = true;
    options.allow_invalid_utf8 = true;
    boost::json::basic_parser<trace_handler> parser(options, file);
    std::uint64_t offset = 0;
    for (std::string_view piece; !(piece = next_piece()).empty(); offset += piece.size()) {
        if (offset == 0 && take(piece, "\xEF\xBB\xBF")) offset = 3;
        trace_handler::status problem;
        const std::size_t used = parser.done() ? 0 : parser.write_some(true, piece.data(), piece.size(), problem);
        if (!problem && trim(piece.substr(used)).empty()) continue;
        throw error({file}, "not valid JSON after " + counted(offset + used, "byte") + ": " +
                                (problem ? problem.message() : "text after the end") + " at " +
                                in_quotes(trim(piece.substr(used, 30))));
    }
    trace_handler& read = parser.handler();
    const auto warn = [&](const std::string& text) { warnings.emplace_back(error({file}, text).what()); };
    if (!parser.done()) {
        // The format lets a bare array go without its closing bracket.
        if (!read.is_between_events_of_array()) throw error({file}, "the JSON ends early; the file may be cut short");
        warn("the list of events is not closed; the run may have stopped early");
    }
    if (const std::uint64_t count = read.unreadable + read.unfinished(); count != 0) {
        warn("left out, for want of a start or an end: " + counted(count, "span"));
    }
    return std::move(read.spans).summarize();
}

}  // namespace assay::inline ASSAY_ABI::detail::results
