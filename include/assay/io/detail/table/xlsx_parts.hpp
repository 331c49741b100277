/// The XML parts of a workbook, and the two tables that its cells refer to. Opt-in: link assay::xlsx.
#pragma once

#include <assay/core/detail/utf8.hpp>
#include <assay/io/detail/files/zip.hpp>

#include <pugixml.hpp>

#include <charconv>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::xlsx {

/// Inflated sizes: of a sheet or a table that cells refer to; of a list of sheets or of relationships; of all sheets.
inline constexpr std::uint64_t largest_part = std::uint64_t{128} << 20;
inline constexpr std::uint64_t largest_list = std::uint64_t{4} << 20;
inline constexpr std::uint64_t largest_sheet_total = std::uint64_t{512} << 20;

/// Of a part's elements, attributes and texts, which take up to 64 bytes each. A cell has about four.
inline constexpr std::size_t most_nodes = 8'000'000;
inline constexpr std::size_t most_sheets = 4'096;
inline constexpr std::size_t most_rows = 1'048'576;
inline constexpr std::size_t most_columns = 16'384;
inline constexpr std::size_t longest_part_name = 1'024;

/// Whether parsing `xml` could make too many nodes. The text that opens an element is kept in the element's own.
inline bool has_too_many_nodes(std::string_view xml) noexcept {
    std::size_t count = 0;
    bool in_start_tag = false;
    for (std::size_t i = 1; i + 1 < xml.size() && count <= most_nodes; ++i) {
        const char next = xml[i + 1];
        if (xml[i] == '<') {
            in_start_tag = next != '/' && next != '!' && next != '?';
            count += next != '/' ? 1 : 0;
        } else if (xml[i] == '=' || (xml[i] == '>' && next != '<' && (!in_start_tag || xml[i - 1] == '/'))) {
            ++count;
        }
    }
    return count > most_nodes;
}

/// Writers differ in the prefixes that they give to namespaces.
constexpr std::string_view local_name(std::string_view name) noexcept { return name.substr(name.find(':') + 1); }

inline bool is_called(pugi::xml_node node, std::string_view name) { return local_name(node.name()) == name; }

inline pugi::xml_node child(pugi::xml_node parent, std::string_view name) {
    return parent.find_child([&](pugi::xml_node each) { return is_called(each, name); });
}

inline std::string_view attribute(pugi::xml_node node, std::string_view name) {
    return node.find_attribute([&](pugi::xml_attribute each) { return local_name(each.name()) == name; }).value();
}

class part {
public:
    part(const zip_archive& archive, const std::string& name, std::uint64_t size_limit = largest_part) {
        const zip_member* member = archive.find(name);
        if (member == nullptr) throw error({archive.name()}, "not a whole xlsx workbook: it has no " + in_quotes(name));
        bytes_ = archive.read(*member, size_limit);
        if (has_too_many_nodes(bytes_)) {
            throw error({archive.name()}, "the member " + in_quotes(name) + " has more XML nodes than the limit of " +
                                              count_text(most_nodes) + "; save the table as CSV");
        }
        const pugi::xml_parse_result parsed = document_.load_buffer_inplace(
            bytes_.data(), bytes_.size(),
            pugi::parse_default | pugi::parse_ws_pcdata_single | pugi::parse_embed_pcdata);
        if (parsed) return;
        throw error({archive.name()}, "cannot read the member " + in_quotes(name) + " at byte " +
                                          std::to_string(parsed.offset) + ": " + parsed.description());
    }

    [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }

private:
    std::string bytes_;
    pugi::xml_document document_;
};

struct relationship {
    std::string kind;  ///< "worksheet", "styles" and so on.
    std::string target;
};

using relationships = std::map<std::string, relationship, std::less<>>;

/// What the part called `owner` refers to, by identifier. An empty name stands for the archive.
inline relationships relationships_of(const zip_archive& archive, const std::string& owner) {
    const std::string folder = owner.substr(0, owner.rfind('/') + 1);
    const std::string name = folder + "_rels/" + owner.substr(folder.size()) + ".rels";
    relationships found;
    if (archive.find(name) == nullptr) return found;
    const part list(archive, name, largest_list);
    for (const pugi::xml_node each : list.root()) {
        const std::string_view type = attribute(each, "Type");
        const std::string target(attribute(each, "Target"));
        const std::string path = target.starts_with('/') ? target.substr(1) : folder + target;
        if (path.size() > longest_part_name) continue;  // A link to the web, perhaps.
        found[std::string(attribute(each, "Id"))] = {std::string(type.substr(type.rfind('/') + 1)),
                                                     path_text(path_from_text(path).lexically_normal())};
    }
    return found;
}

/// Text in which `_x000D_` stands for a character that XML cannot hold.
inline void append_unescaped(std::string& out, std::string_view text) {
    constexpr std::size_t escape_size = 7;
    while (!text.empty()) {
        std::uint16_t code = 0;
        const bool escape = text.size() >= escape_size && text.starts_with("_x") && text[escape_size - 1] == '_' &&
                            std::from_chars(&text[2], &text[escape_size - 1], code, 16).ptr == &text[escape_size - 1];
        if (escape) {
            append_utf8(out, (code & 0xF800U) == 0xD800 ? U'\uFFFD' : code);
        } else {
            out += text.front();
        }
        text.remove_prefix(escape ? escape_size : 1);
    }
}

/// The runs of a string item, joined, without its phonetic hints.
inline std::string rich_text(pugi::xml_node item) {
    std::string text;
    for (const pugi::xml_node each : item) {
        if (is_called(each, "t")) append_unescaped(text, each.child_value());
        if (is_called(each, "r")) append_unescaped(text, child(each, "t").child_value());
    }
    return text;
}

/// Trimmed, and end to end in one string.
class shared_strings {
public:
    shared_strings() = default;

    explicit shared_strings(const part& table) {
        for (const pugi::xml_node item : table.root()) {
            if (!is_called(item, "si")) continue;
            texts_ += trim(rich_text(item));
            starts_.push_back(static_cast<std::uint32_t>(texts_.size()));
        }
    }

    [[nodiscard]] std::size_t size() const noexcept { return starts_.size() - 1; }

    std::string_view operator[](std::size_t index) const {
        return std::string_view(texts_).substr(starts_[index], starts_[index + 1] - starts_[index]);
    }

private:
    std::string texts_;
    std::vector<std::uint32_t> starts_{0};
};

/// Whether a number format has a part of a date or time outside its quotes, brackets and escapes.
constexpr bool is_date_format(std::string_view code) noexcept {
    for (std::size_t i = 0; i < code.size(); ++i) {
        const char c = to_lower(code[i]);
        if (c == 'd' || c == 'm' || c == 'y' || c == 'h' || c == 's') return true;
        if (c == '\\' || c == '_' || c == '*') ++i;
        if (c == '"' || c == '[') i = code.find(c == '"' ? '"' : ']', i + 1);
        if (i == std::string_view::npos) break;
    }
    return false;
}

/// 27 to 36 and 50 to 58 are the dates of East Asian editions.
constexpr bool is_built_in_date_format(unsigned id) noexcept {
    return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) || (id >= 50 && id <= 58);
}

/// For each cell style, whether it shows a number as a date.
inline std::vector<bool> date_styles(const part& styles) {
    std::map<unsigned, bool> custom;
    for (const pugi::xml_node format : child(styles.root(), "numFmts")) {
        custom[format.attribute("numFmtId").as_uint()] = is_date_format(attribute(format, "formatCode"));
    }
    std::vector<bool> dated;
    for (const pugi::xml_node style : child(styles.root(), "cellXfs")) {
        const unsigned id = style.attribute("numFmtId").as_uint();
        dated.push_back(custom.contains(id) ? custom[id] : is_built_in_date_format(id));
    }
    return dated;
}

}  // namespace assay::inline ASSAY_ABI::detail::xlsx
