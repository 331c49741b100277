/// The page's script: the rows that were not judged, with those that differ only in their numbers on one line.
#pragma once

#include <assay/core/version.hpp>

#include <string_view>

namespace assay::inline ASSAY_ABI::detail::html {

inline constexpr std::string_view skipped_script = R"js(
// Null if there are none.
function makeSkipped(title, reveal) {
  const skipped = rows.filter(row => row.verdict === "skip"), mostKinds = 20;
  if (skipped.length === 0) return null;
  const kinds = [...grouped(skipped, row => `${row.name}\n${row.message}`.replace(/\d+/g, "0")).values()];
  // "h.*.attn.input.2": a star stands for each number that is not the same in all.
  function pattern(texts) {
    const parts = texts.map(text => text.split(/(\d+)/));
    return parts[0].map((part, i) => parts.every(other => other[i] === part) ? part : "*").join("");
  }
  kinds.sort((a, b) => b.length - a.length);
  const lines = kinds.slice(0, mostKinds).map(kind => makeLine("", () => reveal(kind[0]),
      make("td", {className: "numeric"}, countText(kind.length)),
      make("td", {className: "label"}, pattern(kind.map(row => row.name))),
      make("td", {className: "rest"}, pattern(kind.map(row => row.message)))));
  const body = make("tbody", {}, ...lines), others = kinds.slice(mostKinds).flat().length;
  lineList(body, {ownKeys: () => null}).markEntry();
  const list = make("table", {className: "list"}, body);
  const section = card("skipped", title, make("div", {className: "scroller"}, list));
  section.firstChild.append(span("note", counted(skipped.length, "row")));
  if (others) section.append(make("p", {className: "note"}, `The table has ${countText(others)} more.`));
  return section;
}
)js";

}  // namespace assay::inline ASSAY_ABI::detail::html
