/// The XML parts of a workbook, and the two tables that its cells refer to. Opt-in: link assay::xlsx.
#pragma once

#include <assay/core/utf8.hpp>
#include <assay/io/zip.hpp>

#include <pugixml.hpp>

#include <charconv>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::xlsx {

/// Of each part, inflated: about three million cells. Parsed, a part takes some five times its size.
inline constexpr std::uint64_t largest_part = std::uint64_t{128} << 20;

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
    part(const zip_archive& archive, const std::string& name) {
        const zip_member* member = archive.find(name);
        if (member == nullptr) throw error({archive.name()}, "not a whole xlsx workbook: it has no " + in_quotes(name));
        bytes_ = archive.read(*member, largest_part);
        const pugi::xml_parse_result parsed = document_.load_buffer_inplace(
            bytes_.data(), bytes_.size(), pugi::parse_default | pugi::parse_ws_pcdata_single);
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

/// What the part called `owner` refers to, by identifier. An empty name stands for the archive.
inline std::map<std::string, relationship, std::less<>> relationships_of(const zip_archive& archive,
                                                                         const std::string& owner) {
    const std::string folder = owner.substr(0, owner.rfind('/') + 1);
    const std::string name = folder + "_rels/" + owner.substr(folder.size()) + ".rels";
    std::map<std::string, relationship, std::less<>> found;
    if (archive.find(name) == nullptr) return found;
    const part list(archive, name);
    for (const pugi::xml_node each : list.root()) {
        const std::string_view type = attribute(each, "Type");
        const std::string target(attribute(each, "Target"));
        const std::string path = target.starts_with('/') ? target.substr(1) : folder + target;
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
            append_utf8(out, code);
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

inline std::vector<std::string> shared_strings(const part& table) {
    std::vector<std::string> texts;
    for (const pugi::xml_node item : table.root()) {
        if (is_called(item, "si")) texts.push_back(rich_text(item));
    }
    return texts;
}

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
