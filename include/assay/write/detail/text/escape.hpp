/// One encoder for each syntax, so that users' text stays text wherever it is written.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/core/detail/utf8.hpp>

#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

/// Safe as the content of an XML or HTML element, and inside a quoted attribute.
inline void append_markup(std::string& out, std::string_view text, bool in_attribute = false) {
    for (const char c : printable(text, "\t\n\r")) {
        if (c == '<') {
            out += "&lt;";
        } else if (c == '>') {
            out += "&gt;";
        } else if (c == '&') {
            out += "&amp;";
        } else if (c == '\r' || (in_attribute && (c == '"' || c == '\'' || c == '\t' || c == '\n'))) {
            out.append("&#").append(std::to_string(static_cast<int>(c))).append(";");
        } else {
            out += c;
        }
    }
}

/// ` name="text"`
inline void append_attribute(std::string& out, std::string_view name, std::string_view text) {
    out.append(" ").append(name).append("=\"");
    append_markup(out, text, true);
    out += '"';
}

/// With its quotes. JSON cannot hold bytes that are not UTF-8, so they are spelled `\xE9`.
inline void append_json_string(std::string& out, std::string_view text) {
    out += '"';
    while (!text.empty()) {
        std::size_t plain = 0;
        while (plain < text.size() && text[plain] >= ' ' && text[plain] <= '~' && text[plain] != '"' &&
               text[plain] != '\\') {
            ++plain;
        }
        out += text.substr(0, plain);
        text.remove_prefix(plain);
        if (text.empty()) break;
        const code_point next = first_code_point(text);
        if (!next.valid) {
            append_hex_byte(out += "\\\\x", text[0]);
        } else if (next.value == '"' || next.value == '\\' || next.value == '\n') {
            out.append("\\").append(1, next.value == '\n' ? 'n' : text[0]);
        } else if (is_unprintable(next.value)) {
            append_hex_byte(out += "\\u", static_cast<char>(next.value >> 8U));
            append_hex_byte(out, static_cast<char>(next.value));
        } else {
            out += text.substr(0, next.size);
        }
        text.remove_prefix(next.size);
    }
    out += '"';
}

/// Whether a spreadsheet would run `text` as a formula. Numbers, such as -1, are safe.
inline bool looks_like_formula(std::string_view text) noexcept {
    text = trim(text);
    return text.size() > 1 && contains("=+-@", text.substr(0, 1)) && !parse_real(text);
}

/// Undoes the apostrophe of append_csv_cell(), for readers of our own files.
inline std::string_view without_formula_guard(std::string_view text) noexcept {
    return text.substr(text.starts_with('\'') && looks_like_formula(text.substr(1)) ? 1 : 0);
}

/// One cell as RFC 4180 has it. Text that looks like a formula gets a leading apostrophe.
inline void append_csv_cell(std::string& out, std::string_view text, bool always_quote = false) {
    const bool formula = looks_like_formula(text);
    bool plain = !always_quote && !formula;
    // Semicolons and tabs are quoted too: some spreadsheets split on them.
    for (const char c : text) plain = plain && c >= ' ' && c <= '~' && c != ',' && c != '"' && c != ';';
    if (plain) {
        out += text;
        return;
    }
    out += formula ? "\"'" : "\"";
    for (const char c : printable(text, "\t\n\r")) {
        if (c == '"') out += c;
        out += c;
    }
    out += '"';
}

}  // namespace assay::inline ASSAY_ABI::detail
