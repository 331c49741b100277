/// The bodies of io/detail/json/json_reader.hpp. Opt-in: link assay::json.
#pragma once

#include <assay/io/detail/json/json_reader.hpp>

#include <boost/json/basic_parser_impl.hpp>

#include <deque>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline error too_many_json_values(const location& place) {
    return {place, "the JSON has more values to hold at once than the limit of " + count_text(most_json_values)};
}

ASSAY_API void require_few_json_values(std::string_view document, const std::string& name) {
    if (document.size() < 2 * most_json_values) return;
    std::size_t values = 1;
    bool in_string = false;
    for (std::size_t at = 0; at < document.size(); ++at) {
        if (document[at] == '"') in_string = !in_string;
        if (document[at] == '\\') {
            ++at;
        } else if (document[at] == ',' && !in_string && ++values > most_json_values) {
            throw too_many_json_values({name});
        }
    }
}

/// Boost.JSON's handler: builds the values.
struct json_builder {
    using text = boost::json::string_view;
    using status = boost::system::error_code;

    static constexpr std::size_t max_object_size = ~std::size_t{0};
    static constexpr std::size_t max_array_size = max_object_size;
    static constexpr std::size_t max_key_size = max_object_size;
    static constexpr std::size_t max_string_size = max_object_size;

    std::shared_ptr<const std::string> file;
    std::size_t line = 0;
    std::string streamed_key;
    std::deque<std::pair<json_value, std::size_t>> streamed;  // Each with the count of values in it.
    std::size_t values_held = 0;
    std::size_t values_in_element = 0;  // Of the child being read, two levels down.
    std::vector<json_value> open;       // The containers being read, outermost first.
    json_value document;
    std::string key;
    std::string token;
    std::string_view nonfinite_word;  // What the next null stands in for.

    json_value start(json_kind kind) {
        if (++values_held > most_json_values) throw too_many_json_values({*file, line});
        values_in_element = open.size() <= 2 ? 1 : values_in_element + 1;
        return {kind, std::exchange(key, {}), std::exchange(token, {}), {}, file, line};
    }

    bool finish(json_value done) {
        if (open.empty()) {
            document = std::move(done);
        } else if (open.size() == 2 && !streamed_key.empty() && open.back().key == streamed_key) {
            streamed.emplace_back(std::move(done), values_in_element);
        } else {
            open.back().children.push_back(std::move(done));
        }
        return true;
    }

    bool enter(json_kind kind) {
        open.push_back(start(kind));
        return true;
    }

    bool leave() {
        json_value done = std::move(open.back());
        open.pop_back();
        return finish(std::move(done));
    }

    static bool extend(std::string& whole, text part) {
        whole.append(part.data(), part.size());
        return true;
    }

    bool scalar(json_kind kind, text last_part) { return extend(token, last_part) && finish(start(kind)); }

    static bool on_document_begin(status&) { return true; }
    static bool on_document_end(status&) { return true; }
    static bool on_comment_part(text, status&) { return true; }
    static bool on_comment(text, status&) { return true; }
    bool on_array_begin(status&) { return enter(json_kind::array); }
    bool on_array_end(std::size_t, status&) { return leave(); }
    bool on_object_begin(status&) { return enter(json_kind::object); }
    bool on_object_end(std::size_t, status&) { return leave(); }
    bool on_key_part(text part, std::size_t, status&) { return extend(key, part); }
    bool on_key(text part, std::size_t, status&) { return extend(key, part); }
    bool on_string_part(text part, std::size_t, status&) { return extend(token, part); }
    bool on_string(text part, std::size_t, status&) { return scalar(json_kind::string, part); }
    bool on_number_part(text part, status&) { return extend(token, part); }
    bool on_int64(std::int64_t, text part, status&) { return scalar(json_kind::number, part); }
    bool on_uint64(std::uint64_t, text part, status&) { return scalar(json_kind::number, part); }
    bool on_double(double, text part, status&) { return scalar(json_kind::number, part); }
    bool on_bool(bool flag, status&) { return scalar(json_kind::boolean, flag ? "true" : "false"); }
    bool on_null(status&) {
        token = std::exchange(nonfinite_word, {});
        return finish(start(token.empty() ? json_kind::null : json_kind::number));
    }
};

/// Boost 1.81 reads some doubles one ulp off, and refuses NaN and Infinity. So numbers are kept as text until asked
/// for, and those words are taken out before Boost meets them.
class json_parser {
public:
    explicit json_parser(text_reader text) : text_(std::move(text)), parser_(parser_options()) {
        builder().file = std::make_shared<const std::string>(text_.name());
    }

    json_builder& builder() noexcept { return parser_.handler(); }
    [[nodiscard]] bool finished() const noexcept { return finished_; }

    /// Parses on to the end of the line, of the next object, or of a non-finite word.
    void advance() {
        if (rest_.empty()) {
            const auto line = text_.next_line();
            if (!line) return finish();
            if (builder().line != 0) feed("\n");
            builder().line = text_.line_number();
            rest_ = *line;
        }
        std::size_t end = 0;
        std::string_view word;
        for (; end < rest_.size() && (end == 0 || rest_[end - 1] != '}'); ++end) {
            if (rest_[end] == '"') end = end_of_string(end);
            word = nonfinite_word_at(rest_.substr(end));
            if (!word.empty()) break;
        }
        feed(rest_.substr(0, end));
        if (!word.empty()) {
            builder().nonfinite_word = word;
            feed("null ");
        }
        rest_.remove_prefix(end + word.size());
    }

private:
    static constexpr unsigned deepest_nesting = 200;

    static boost::json::parse_options parser_options() noexcept {
        boost::json::parse_options options;
        options.max_depth = deepest_nesting;
        return options;
    }

    [[nodiscard]] std::size_t end_of_string(std::size_t at) const noexcept {
        for (++at; at < rest_.size() && rest_[at] != '"'; ++at) {
            if (rest_[at] == '\\') ++at;
        }
        return (std::min)(at, rest_.size() - 1);
    }

    static std::string_view nonfinite_word_at(std::string_view text) noexcept {
        if (text[0] != 'N' && text[0] != 'I' && text[0] != '-') return {};
        for (const std::string_view word : {"NaN", "-NaN", "Infinity", "-Infinity"}) {
            if (text.starts_with(word)) return word;
        }
        return {};
    }

    void feed(std::string_view piece) {
        if (piece.empty()) return;
        boost::system::error_code problem;
        const std::size_t used = parser_.done() ? 0 : parser_.write_some(true, piece.data(), piece.size(), problem);
        if (problem == boost::json::error::too_deep) {
            throw error(text_.where(), "JSON is nested deeper than the limit of " + std::to_string(deepest_nesting));
        }
        if (problem || !trim(piece.substr(used)).empty()) {
            throw error(text_.where(), "not valid JSON: " + (problem ? problem.message() : "text after the end") +
                                           " at " + in_quotes(trim(piece.substr(used, 30))));
        }
    }

    void finish() {
        finished_ = true;
        boost::system::error_code problem;
        if (!parser_.done()) parser_.write_some(false, "", 0, problem);
        if (builder().line == 0) throw error({text_.name()}, "the file is empty; expected JSON");
        if (problem) throw error(text_.where(), "the JSON ends early; the file may be cut short");
    }

    text_reader text_;
    boost::json::basic_parser<json_builder> parser_;
    std::string_view rest_;  // What is left of the current line.
    bool finished_ = false;
};

ASSAY_API json_stream::json_stream(text_reader text, std::string streamed_key)
    : parser_(std::make_unique<json_parser>(std::move(text))) {
    parser_->builder().streamed_key = std::move(streamed_key);
}

ASSAY_API json_stream::~json_stream() = default;

ASSAY_API std::optional<json_value> json_stream::next() {
    read_to_first();
    json_builder& built = parser_->builder();
    if (built.streamed.empty()) return std::nullopt;
    json_value first = std::move(built.streamed.front().first);
    built.values_held -= built.streamed.front().second;
    built.streamed.pop_front();
    return first;
}

ASSAY_API void json_stream::read_to_first() {
    while (parser_->builder().streamed.empty() && !parser_->finished()) parser_->advance();
}

ASSAY_API void json_stream::read_to_end() {
    while (!parser_->finished()) parser_->advance();
}

ASSAY_API json_value& json_stream::document() noexcept {
    json_builder& built = parser_->builder();
    return built.open.empty() ? built.document : built.open.front();
}

ASSAY_API json_value read_json(text_reader text) {
    json_stream stream(std::move(text), {});
    stream.read_to_end();
    return std::move(stream.document());
}

}  // namespace assay::inline ASSAY_ABI::detail
