/// The page's script: ratios with their intervals, one row below another, on a log scale about 1.
#pragma once

#include <assay/core/version.hpp>

#include <string_view>

namespace assay::inline ASSAY_ABI::detail::html {

inline constexpr std::string_view ratio_plot_script = R"js(
// The start that all the names share, in whole words, if leaving it out is worth a note.
function sharedStart(names) {
  const start = names.reduce((shared, name) => {
    while (!name.startsWith(shared)) shared = shared.slice(0, -1);
    return shared;
  }).replace(/[^_./ -]*$/, "");
  return names.length > 1 && start.length >= 12 && !names.includes(start) ? start : "";
}

// A long name breaks between its words.
const breakable = name => name.split(/(?<=[_./])/).flatMap(word => [word, make("wbr", {})]);

// Null if no row has a ratio. A failure without one, such as a benchmark that broke, comes first, with its message.
function makeRatioPlot(reveal) {
  const isUsable = ratio => ratio > 1e-100 && ratio < 1e100, mostEntries = 40;
  const all = ratioColumns.length < 3 ? [] : rows.flatMap(row => {
    const [ratio, low, high] = ratioColumns.map(i => numberOf(row.cells[i]));
    return isUsable(ratio) ? {row, ratio, low: isUsable(low) ? low : ratio, high: isUsable(high) ? high : ratio} : [];
  });
  if (all.length === 0) return null;
  const plottedRows = new Set(all.map(entry => entry.row));
  const allLost = rows.filter(row => isFailure(row) && !plottedRows.has(row)), lost = allLost.slice(0, mostEntries / 2);
  const distance = entry => Math.abs(Math.log(entry.ratio));
  const entries = all.sort((a, b) => isFailure(b.row) - isFailure(a.row) || distance(b) - distance(a))
                      .slice(0, mostEntries - lost.length).sort((a, b) => b.ratio - a.ratio);
  const bounds = threshold > 0 ? [1 - threshold, 1 + threshold].filter(isUsable) : [];
  const extremes = [0.97, 1.03, ...bounds, ...entries.flatMap(entry => [entry.low, entry.ratio, entry.high])];
  const padding = (Math.max(...extremes) / Math.min(...extremes)) ** 0.05;
  const low = Math.min(...extremes) / padding, high = Math.max(...extremes) * padding;
  const share = ratio => 100 * Math.log(ratio / low) / Math.log(high / low), ticks = logTicks(low, high, 6);
  const mark = (className, from, to = from, ...text) => make(
      "span", {className, style: `left: ${share(from)}%; width: ${share(to) - share(from)}%`}, ...text);
  const rules = () => [...ticks.map(tick => mark("rule", tick)), ...bounds.map(bound => mark("rule threshold", bound)),
                       mark("rule one", 1)];

  const shown = [...lost, ...entries.map(entry => entry.row)], total = allLost.length + all.length;
  const name = columns[ratioColumns[0]].name, start = sharedStart(shown.map(labelOf));
  const lineOf = (row, ...cells) => makeLine(row.verdict, () => reveal(row),
      make("td", {className: "label"}, ...breakable(labelOf(row).slice(start.length))), ...cells);
  const lostLines = lost.map(row => lineOf(row, make("td", {colSpan: 2}, badge(row.verdict), " ", row.message)));
  const lines = entries.map(({row, ...at}) => lineOf(row,
      make("td", {className: "track"}, ...rules(), mark("interval", at.low, at.high), mark("dot", at.ratio)),
      make("td", {className: "numeric"}, briefNumber(at.ratio))));
  const axis = make("tr", {}, make("th", {}, ...(start ? ["Each name starts with ", make("code", {}, start)] : [])),
      make("th", {className: "track"}, make("div", {}, name + ", on a log scale"),
           ...ticks.map(tick => mark("tick", tick, tick, briefNumber(tick)))), make("th", {}));
  const body = make("tbody", {}, ...lostLines, ...lines);
  lineList(body, {ownKeys: () => null}).markEntry();

  const legend = make("p", {className: "legend"},
      ...[...new Set(entries.map(each => each.row.verdict))].map(each => legendEntry(each, verdictWords[each])),
      ...(bounds.length ? [legendEntry("threshold", `threshold, ${briefNumber(100 * threshold)}%`)] : []),
      span("note", shown.length === total ? ""
          : `${shown.length} of ${counted(total, "row")}: failures, then the farthest from 1`));
  return card("ratios", name + " with its interval", legend,
              make("table", {className: "list"}, make("thead", {}, axis), body));
}
)js";

}  // namespace assay::inline ASSAY_ABI::detail::html
