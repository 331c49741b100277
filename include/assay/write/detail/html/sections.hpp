/// The fixed parts of the HTML report, as markup.
#pragma once

#include <assay/core/report.hpp>
#include <assay/write/detail/html/figures.hpp>
#include <assay/write/detail/text/row_text.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::html {

/// "compare: new against old"
inline std::string title_of(const report_header& header) {
    return header.job + (header.subject.empty() ? "" : ": " + header.subject);
}

/// Leaves the head open. The policy forbids the page to load anything.
inline std::string page_head(const report_header& header, std::string_view style_sheet) {
    return R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<script>document.documentElement.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches)</script>
<title>assay )html" +
           escaped(title_of(header)) + "</title>\n<style>" + std::string(style_sheet) + "</style>\n";
}

inline std::string badge(verdict outcome) {
    const std::string word(to_string(outcome));
    return "<span class=\"badge " + word + "\">" + word + "</span> ";
}

inline std::string message(const row& described) {
    return described.message.empty() ? "" : "<p class=\"message\">" + escaped(described.message) + "</p>";
}

/// The page holds `listed` of the `seen` rows that the writer was given.
inline std::string banner(const report_header& header, const summary& totals, std::size_t listed, std::size_t seen) {
    std::string out =
        "<header><h1>" + badge(shown_outcome(totals)) + escaped(header.job) + ": " + to_string(totals) + "</h1>";
    out += R"(<nav id="contents"><button id="theme" type="button">Light or dark</button></nav>)";
    if (!header.subject.empty()) out += "<p id=\"subject\">" + escaped(header.subject) + "</p>";
    if (!header.tags.empty()) out += "<p class=\"tags\">" + escaped(tag_text(header.tags)) + "</p>";
    for (const std::string& note : totals.notes) out += "<p>" + escaped(note) + "</p>";
    for (const std::string& warning : totals.warnings)
        out += "<p class=\"warning\">Warning: " + escaped(warning) + "</p>";
    if (const std::size_t total = (std::max)(seen, totals.total()); listed < total) {
        out += "<p class=\"warning\">This page holds " + count_text(listed) + " of " + counted(total, "row") +
               (listed < seen ? ". A CSV or JSON report holds them all.</p>" : ".</p>");
    }
    return out + "</header>\n";
}

inline std::string highlight_card(const highlight& first, const report_header& header) {
    return R"(<section class="card" id="highlight"><h2>)" + escaped(first.title) + ": <code>" +
           escaped(name_with_keys(first.row, header.columns)) + "</code></h2>" + message(first.row) +
           figures(first.row.attachments, &header.axis) + "</section>\n";
}

/// The script fills it.
inline constexpr std::string_view table_section = R"(<section class="card" id="rows"><h2>Rows</h2>
<noscript><p>The table, the tree and the plots of all rows need JavaScript.</p></noscript>
<div class="controls">
<input id="search" type="search" placeholder="Search: press /" aria-label="Search the rows">
<span id="verdicts" role="group" aria-label="Verdicts to show"></span>
<label><input id="every-column" type="checkbox"> all columns</label>
<span class="pager"><span id="status" role="status"></span>
<button id="previous" type="button">Previous</button> <button id="next" type="button">Next</button></span>
</div>
<div class="scroller"><table id="table" class="list"><thead></thead><tbody></tbody></table></div>
</section>
)";

/// The settings and the summary's fields.
inline std::string facts_section(const report_header& header, const summary& totals) {
    std::string items;
    for (const std::vector<field>* fields : {&header.settings, &totals.fields}) {
        for (const field& each : *fields) {
            if (!each.value.known()) continue;
            items += "<div><dt>" + escaped(each.name) + "</dt><dd>" + escaped(to_string(each.value)) + "</dd></div>";
        }
    }
    if (items.empty()) return {};
    return "<details class=\"card\"><summary>Settings and totals</summary><dl>" + items + "</dl></details>\n";
}

}  // namespace assay::inline ASSAY_ABI::detail::html
