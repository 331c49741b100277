/// Reads YAML through yaml-cpp's parser, into the located tree that JSON has. Opt-in: link assay::yaml.
///
/// Every scalar other than null is a string. As in PyYAML, `<<` merges and find() gives the last of repeated keys.
#pragma once

#include <assay/io/detail/json/json_value.hpp>
#include <assay/io/text_reader.hpp>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class yaml_tree_builder final : public YAML::EventHandler {
public:
    explicit yaml_tree_builder(const std::string& name) : file_(std::make_shared<const std::string>(name)) {
        document_.file = file_;
    }

    json_value& document() noexcept { return document_; }

    [[nodiscard]] location last_node() const { return {*file_, last_line_}; }

    [[nodiscard]] location where(const YAML::Mark& mark) const {
        return {*file_, mark.line < 0 ? 0 : static_cast<std::size_t>(mark.line) + 1};
    }

    void OnDocumentStart(const YAML::Mark& mark) override {
        if (std::exchange(started_, true)) throw error(where(mark), "expected one YAML document, found a second");
    }
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add(node(json_kind::null, mark), anchor); }

    void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor, const std::string& text) override {
        json_value scalar = node(json_kind::string, mark);
        scalar.text = text;
        add(std::move(scalar), anchor);
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto found = anchored_.find(anchor);
        if (found == anchored_.end()) throw error(where(mark), "the alias is inside what it refers to");
        add(copy_of(found->second, where(mark)), YAML::NullAnchor);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value) override {
        open(node(json_kind::array, mark), anchor);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value) override {
        open(node(json_kind::object, mark), anchor);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    static constexpr std::size_t deepest = 64;
    static constexpr std::size_t most_copied_bytes = std::size_t{64} << 20;

    struct collection {
        json_value content;
        YAML::anchor_t anchor;
        std::optional<json_value> key{};  // Of the member whose value comes next.
    };

    json_value node(json_kind kind, const YAML::Mark& mark) {
        last_line_ = where(mark).line;
        return {.kind = kind, .file = file_, .line = last_line_};
    }

    void charge(const json_value& copied, std::size_t depth, const location& place) {
        copied_bytes_ += sizeof copied + copied.key.size() + copied.text.size();
        if (copied_bytes_ > most_copied_bytes)
            throw error(place,
                        "aliases expand beyond the limit of " + std::to_string(most_copied_bytes >> 20) + " MiB");
        require_depth(depth, place);
        for (const json_value& child : copied.children) charge(child, depth + 1, place);
    }

    static void require_depth(std::size_t depth, const location& place) {
        if (depth > deepest) throw error(place, "it nests deeper than the limit of " + std::to_string(deepest));
    }

    json_value copy_of(const json_value& original, const location& place) {
        charge(original, open_.size(), place);
        return original;
    }

    void open(json_value empty, YAML::anchor_t anchor) {
        require_depth(open_.size(), empty.where());
        open_.push_back({std::move(empty), anchor});
    }

    void close() {
        collection done = std::move(open_.back());
        open_.pop_back();
        if (done.content.is(json_kind::object)) apply_merges(done.content);
        add(std::move(done.content), done.anchor);
    }

    static void apply_merges(json_value& map) {
        std::set<std::string> keys;
        for (const json_value& member : map.children) keys.insert(member.key);
        if (!keys.contains("<<")) return;
        const auto merge = [&](json_value& source) {
            if (!source.is(json_kind::object)) source.reject("an object");
            for (json_value& merged : source.children) {
                if (keys.insert(merged.key).second) map.children.push_back(std::move(merged));
            }
        };
        for (json_value& member : std::exchange(map.children, {})) {
            if (member.key != "<<") {
                map.children.push_back(std::move(member));
            } else if (member.is(json_kind::array)) {
                for (json_value& source : member.children) merge(source);
            } else {
                merge(member);
            }
        }
    }

    void add(json_value done, YAML::anchor_t anchor) {
        if (anchor != YAML::NullAnchor) anchored_[anchor] = copy_of(done, done.where());
        if (open_.empty()) {
            document_ = std::move(done);
            return;
        }
        collection& parent = open_.back();
        if (parent.content.is(json_kind::object)) {
            if (!parent.key) return take_key(std::move(done), parent);
            done.key = std::move(parent.key->text);
            if (!done.is(json_kind::string)) done.line = parent.key->line;
            parent.key.reset();
        }
        parent.content.children.push_back(std::move(done));
    }

    static void take_key(json_value key, collection& map) {
        if (key.is(json_kind::object) || key.is(json_kind::array)) {
            throw error(key.where(), "expected text as a key; text that starts with { or [ needs quotes");
        }
        map.key = std::move(key);
    }

    std::shared_ptr<const std::string> file_;
    json_value document_;
    std::vector<collection> open_;
    std::map<YAML::anchor_t, json_value> anchored_;
    std::size_t copied_bytes_ = 0;
    std::size_t last_line_ = 1;
    bool started_ = false;
};

/// The text as yaml-cpp must get it. It would end at some control characters, and take a quote that never closes,
/// both without a word.
inline std::string checked_yaml(text_reader& text) {
    // yaml-cpp may hold hundreds of bytes for each one of a file before it tells us of any.
    constexpr std::size_t largest_file = std::size_t{512} << 10;
    if (text.peek(largest_file + 1).size() > largest_file) {
        throw error({text.name()},
                    "it is larger than the limit of " + std::to_string(largest_file >> 10) + " KiB for YAML");
    }
    std::string content;
    while (const auto line = text.next_line()) {
        if (std::any_of(line->begin(), line->end(),
                        [](char c) { return static_cast<unsigned char>(c) < ' ' && c != '\t'; })) {
            throw error(text.where(), "not valid YAML: a control character in " + in_quotes(printable(*line)));
        }
        if (trim(*line).starts_with(no_break_space)) {
            throw error(text.where(),
                        "the line is indented with no-break spaces, as web pages have them; use plain ones");
        }
        content.append(*line) += '\n';
    }
    return trim(content).empty() ? content : content + "...\n";
}

/// An empty file gives null.
inline json_value read_yaml(text_reader text) {
    std::istringstream stream(checked_yaml(text));
    yaml_tree_builder builder(text.name());
    try {
        YAML::Parser parser(stream);
        while (parser.HandleNextDocument(builder)) {
        }
    } catch (const YAML::Exception& problem) {
        if (problem.msg == YAML::ErrorMsg::DOC_IN_SCALAR) {
            throw error(builder.last_node(), "not valid YAML: a quote that opens here or soon after never closes");
        }
        location place = builder.where(problem.mark);
        place.line = (std::min)(place.line, text.line_number());
        throw error(place, "not valid YAML: " + problem.msg);
    }
    return std::move(builder.document());
}

}  // namespace assay::inline ASSAY_ABI::detail
