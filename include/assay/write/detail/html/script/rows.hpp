/// The page's script: reads the report, and gives every view the same rows, groups and wording.
#pragma once

#include <assay/core/version.hpp>

#include <string_view>

namespace assay::inline ASSAY_ABI::detail::html {

inline constexpr std::string_view rows_script = R"js(
"use strict";
const byId = id => document.getElementById(id);
const {columns, plotted, ratioColumns, threshold, rows, unlisted, summary} = JSON.parse(byId("data").textContent);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const span = (className, ...children) => make("span", {className}, ...children);
const badge = verdict => span("badge " + verdict, verdict);
const button = (className, onclick, ...children) => make("button", {type: "button", className, onclick}, ...children);
const card = (id, title, ...children) => make("section", {className: "card", id}, make("h2", {}, title), ...children);
const countText = count => count.toLocaleString("en-US");
const counted = (count, noun) => `${countText(count)} ${noun}${count === 1 ? "" : "s"}`;
const legendEntry = (className, text) => span("entry", span("swatch " + className), text);
const skippedWord = summary.notCompared > 0 ? "not compared" : "skipped";
const verdictWords = {pass: "passed", fail: "failed", error: "error", skip: skippedWord};
const isFailure = row => row.verdict === "fail" || row.verdict === "error";

function briefNumber(number, digits = 4) {
  if (!Number.isFinite(number)) return Number.isNaN(number) ? "nan" : "inf";
  const size = Math.abs(number);
  if (size >= 1e3 && size < 1e9) return number.toFixed(0);
  const rounded = Number(number.toPrecision(digits));
  return size >= 1e9 || (size < 1e-3 && size > 0) ? rounded.toExponential() : String(rounded);
}

function briefCell(cell, column) {
  if (typeof cell !== "number") return cell ?? "";
  if (!column.seconds) return Number.isInteger(cell) && Math.abs(cell) < 1e16 ? String(cell) : briefNumber(cell);
  const seconds = cell * column.seconds;
  const units = [["s", 1], ["ms", 1e-3], ["us", 1e-6], ["ns", 1e-9]];
  const [unit, size] = units.find(([, least]) => seconds === 0 || Math.abs(seconds) >= least) ?? units[3];
  return briefNumber(seconds / size) + " " + unit;
}

// Round numbers from `low` to `high`, up to about `most` of them.
function roundNumbers(low, high, most, leastStep = 0) {
  const least = Math.max((high - low) / most, leastStep), power = 10 ** Math.floor(Math.log10(least));
  const step = [1, 2, 5, 10].find(factor => factor * power >= least) * power, first = Math.ceil(low / step);
  return Array.from({length: Math.floor(high / step) - first + 1}, (_, i) => (first + i) * step);
}

// Round numbers for a log scale from `low` to `high`, up to about `most` of them.
function logTicks(low, high, most) {
  if (high / low < 4) return roundNumbers(low, high, most);
  const decades = Math.log10(high) - Math.log10(low);
  const factors = 3 * decades < most ? [1, 2, 5] : 2 * decades < most ? [1, 3] : [1];
  const powers = roundNumbers(Math.floor(Math.log10(low)), Math.log10(high), most, 1);
  return powers.flatMap(power => factors.map(factor => Number(`${factor}e${power}`)))
               .filter(tick => tick >= low && tick <= high);
}

// A Map of each key to its items, in the order in which they come.
function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    groups.has(key) ? groups.get(key).push(item) : groups.set(key, [item]);
  }
  return groups;
}

const columnsWith = test => columns.flatMap((column, i) => test(column) ? [i] : []);
const keyColumns = columnsWith(column => column.role === "key");
const [pathColumn] = columnsWith(column => column.hint === "path");
const [sourceColumn] = columnsWith(column => column.hint === "source");

const numberOf = cell => cell === "inf" ? Infinity : cell === "-inf" ? -Infinity : Number(cell ?? NaN);
const lastKnown = (row, among) => among.reduce((cell, i) => row.cells[i] ?? cell, null);
const cellsText = (row, among) =>
    among.flatMap(i => row.cells[i] == null ? [] : `${columns[i].name} ${row.cells[i]}`).join(", ");

// "conv1 (rank 3, step 0)", as the headline names a row.
function labelOf(row) {
  const keys = cellsText(row, keyColumns);
  return keys ? `${row.name} (${keys})` : row.name;
}

// The highlighted row as it stands among the rows. It joins them if the table had no room for it.
const highlight = summary.highlight && (() => {
  const wanted = summary.highlight, cells = JSON.stringify(wanted.cells);
  const listed = rows.find(row => row.name === wanted.name && JSON.stringify(row.cells) === cells);
  if (!listed) rows.push(Object.assign(wanted, {at: Infinity}));
  return listed ?? wanted;
})();

// A failure that has no place in the run, such as a file that is cut short, stands before the run's start.
function placeStrays(points) {
  const isPlaced = point => Number.isFinite(point.position), panel = points.find(isPlaced)?.panel ?? "";
  const strays = points.filter(point => isFailure(point) && !isPlaced(point));
  strays.forEach((stray, i) => Object.assign(stray, {position: i - strays.length, panel}));
}

// A group is the rows of one rank and step, say. Its points are its rows that have a place, and any unlisted ones.
function groupRows() {
  if (plotted.error.length === 0) return [];
  const figures = ["error", "limit", "noise", "position"];
  for (const row of rows) {
    for (const figure of figures) row[figure] = numberOf(lastKnown(row, plotted[figure]));
    row.panel = String(lastKnown(row, plotted.panel) ?? "");
  }
  for (const point of unlisted) for (const figure of figures) point[figure] = numberOf(point[figure]);
  return [...grouped(rows, row => cellsText(row, plotted.groups))].flatMap(([name, members]) => {
    const all = members.includes(highlight) ? members.concat(unlisted).sort((a, b) => a.at - b.at) : members;
    if (plotted.position.length === 0) all.forEach((point, i) => point.position = i);
    placeStrays(all);
    const points = all.filter(point => Number.isFinite(point.position)).sort((a, b) => a.position - b.position);
    const group = {name, rows: members, points, panels: [...new Set(points.map(point => point.panel))]};
    for (const point of points) point.group = group;
    return points.length === 0 ? [] : group;
  });
}
const groups = groupRows();

// ["0.278", "15x noise"], or as much of it as is known. A row may fail on something else, such as one NaN. Its error
// would then read as a pass, and is left out.
function errorTexts(row) {
  if (Number.isNaN(row.error) || (isFailure(row) && row.error <= (row.limit || 0))) return [];
  const error = briefNumber(row.error, 3), times = row.error / row.noise;
  return Number.isFinite(times) ? [error, briefNumber(times, 2) + "x noise"] : [error];
}

// The lengths of a path's prefixes: "h.5" and "h.5.mlp" for "h.5.mlp". An index stays with what it indexes.
const partEnds = path => [...path.matchAll(/(?<=.)[./](?!\d+(?:[./]|$))|(?<=.)$/g)].map(found => found.index);

// The nodes above a row in the tree, from the top. Without a column of paths, the row's name gives them.
function pathsOf(row) {
  if (row.paths || !row.cells) return row.paths ?? [];
  const path = pathColumn === undefined ? row.name : String(row.cells[pathColumn] ?? "");
  const ends = partEnds(path).slice(0, pathColumn === undefined ? -1 : undefined), deepest = 12;
  return row.paths = ends.slice(0, deepest).map(end => path.slice(0, end));
}

// What is left of a name below a node.
const within = (name, path) => (path && name.startsWith(path) && name.slice(path.length).replace(/^[./]/, "")) || name;
)js";

}  // namespace assay::inline ASSAY_ABI::detail::html
