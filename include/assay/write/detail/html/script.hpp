/// The script of the HTML report. It shows the table a page at a time, which keeps it quick however many rows there
/// are. Users' text enters the page only as text nodes; `figures` is markup that the writer has escaped.
#pragma once

#include <assay/core/version.hpp>

#include <string_view>

namespace assay::inline ASSAY_ABI::detail::html {

inline constexpr std::string_view script = R"js(
"use strict";
const byId = id => document.getElementById(id);
const {columns, rows} = JSON.parse(byId("data").textContent);
const table = byId("table"), body = table.tBodies[0], search = byId("search"), everyColumn = byId("every-column");
const verdicts = ["error", "fail", "skip", "pass"], pageSize = 100;
const view = {rows, page: 0, sortedBy: null, direction: 1, hidden: new Set()};

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const counted = count => count.toLocaleString("en-US");
const badge = verdict => make("span", {className: "badge " + verdict}, verdict);

function briefNumber(number) {
  const size = Math.abs(number);
  if (size >= 1e3 && size < 1e9) return number.toFixed(0);
  const rounded = Number(number.toPrecision(4));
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

// The table's columns: `key` is what a row sorts by, and `show` what its cell holds.
const nonFinite = new Map([["nan", Infinity], ["inf", Infinity], ["-inf", -Infinity]]);
const jobFields = columns.map((column, i) => ({
  ...column, className: column.numeric ? "numeric" : "", show: row => briefCell(row.cells[i], column),
  key: row => column.numeric && typeof row.cells[i] === "string" ? nonFinite.get(row.cells[i]) ?? Number(row.cells[i])
                                                                 : row.cells[i],
  used: rows.some(row => (row.cells[i] ?? "") !== ""),
  varies: rows.some(row => row.cells[i] !== rows[0].cells[i]),
})).filter(field => field.used);
const textField = (name, className) => ({heading: name, className, key: row => row[name], show: row => row[name]});
const fields = [
  {heading: "verdict", className: "", key: row => verdicts.indexOf(row.verdict), show: row => badge(row.verdict)},
  {...textField("name", "name"), show: row => make("div", {}, row.name)}, ...jobFields, textField("message", "rest")];
const isBrief = field => field.role !== "detail" && (field.role !== "key" || field.varies);
const shownFields = () => fields.filter(field => everyColumn.checked || isBrief(field));

function drawHead() {
  const messageRoom = rows.some(row => row.message) ? 250 : 0;
  table.style.setProperty("--name-room", Math.max(360, 1250 - messageRoom - 85 * shownFields().length) + "px");
  table.tHead.replaceChildren(make("tr", {}, ...shownFields().map(field => {
    const button = make("button", {type: "button", onclick: () => sortBy(field)}, field.heading);
    return field.head = make("th", {scope: "col", className: field.numeric ? "numeric" : ""}, button);
  })));
  markSorted();
}

function markSorted() {
  for (const field of shownFields()) {
    const order = field !== view.sortedBy ? "none" : view.direction > 0 ? "ascending" : "descending";
    field.head.setAttribute("aria-sort", order);
  }
}

function drawPage() {
  const first = view.page * pageSize, shown = view.rows.slice(first, first + pageSize), visible = shownFields();
  body.replaceChildren(...shown.map((row, i) => {
    const cells = visible.map(field => make("td", {className: field.className}, field.show(row)));
    const line = make("tr", {className: "row", tabIndex: i === 0 ? 0 : -1, row}, ...cells);
    line.setAttribute("aria-expanded", false);
    return line;
  }));
  byId("status").textContent = shown.length === 0 ? "No rows match"
      : `${counted(first + 1)} to ${counted(first + shown.length)} of ${counted(view.rows.length)}`;
  byId("previous").setAttribute("aria-disabled", first === 0);
  byId("next").setAttribute("aria-disabled", first + pageSize >= view.rows.length);
}

function turnPage(step) {
  const page = view.page + step;
  if (page < 0 || page * pageSize >= view.rows.length) return false;
  view.page = page;
  drawPage();
  return true;
}

// Unknown cells go last either way, and ties keep the report's order.
const collator = new Intl.Collator("en", {numeric: true});
let ordered = rows;
function sortBy(field) {
  const first = field.numeric ? -1 : 1, again = view.sortedBy === field;
  view.sortedBy = again && view.direction !== first ? null : field;
  view.direction = again ? -first : first;
  const compare = ([a], [b]) => a == null || b == null ? (a == null) - (b == null)
      : view.direction * (typeof a === "string" ? collator.compare(a, b) : (a > b) - (a < b));
  ordered = view.sortedBy ? rows.map(row => [field.key(row), row]).sort(compare).map(pair => pair[1]) : rows;
  markSorted();
  filter();
}

// Every word must match: "rank=3" that column's whole cell, any other word a part of any cell.
function wordTest(word) {
  const i = columns.findIndex(column => word.startsWith(column.name.toLowerCase() + "="));
  const name = columns[i]?.name ?? ["verdict", "name"].find(each => word.startsWith(each + "="));
  const textOf = row => row.text ??= [row.verdict, row.name, row.message, ...row.cells].join("\n").toLowerCase();
  if (!name) return row => textOf(row).includes(word);
  const wanted = word.slice(name.length + 1);
  return row => String((i < 0 ? row[name] : row.cells[i]) ?? "").toLowerCase() === wanted;
}

function filter() {
  const tests = search.value.toLowerCase().split(/\s+/).filter(Boolean).map(wordTest);
  view.rows = ordered.filter(row => !view.hidden.has(row.verdict) && tests.every(test => test(row)));
  view.page = 0;
  drawPage();
}

function toggleDetail(line) {
  const open = line.getAttribute("aria-expanded") === "true", row = line.row;
  line.setAttribute("aria-expanded", !open);
  if (open) return line.nextSibling.remove();
  const facts = columns.flatMap((column, i) => (row.cells[i] ?? "") === "" ? [] : make("div", {},
      make("dt", {}, column.heading), make("dd", {}, column.seconds ? briefCell(row.cells[i], column) : row.cells[i])));
  const content = make("div", {}, make("code", {}, row.name), make("p", {className: "message"}, row.message),
                       make("div", {innerHTML: row.figures ?? ""}), make("dl", {}, ...facts));
  line.after(make("tr", {className: "detail"}, make("td", {colSpan: line.cells.length}, content)));
}

const lines = () => [...body.querySelectorAll(":scope > .row")];
function focusLine(line) {
  if (!line) return;
  for (const other of lines()) other.tabIndex = other === line ? 0 : -1;
  line.focus();
}

function reveal(row) {
  search.value = "";
  view.hidden.clear();
  for (const box of byId("verdicts").querySelectorAll("input")) box.checked = true;
  filter();
  turnPage(Math.floor(view.rows.indexOf(row) / pageSize));
  const line = lines().find(each => each.row === row);
  toggleDetail(line);
  focusLine(line);
}

body.onclick = event => {
  const line = event.target.closest(".row");
  if (line) { focusLine(line); toggleDetail(line); }
};
body.onkeydown = event => {
  const all = lines(), at = all.indexOf(event.target);
  const action = {
    Enter: () => toggleDetail(all[at]),
    " ": () => toggleDetail(all[at]),
    ArrowDown: () => focusLine(all[at + 1] ?? (turnPage(1) && lines()[0])),
    ArrowUp: () => focusLine(all[at - 1] ?? (turnPage(-1) && lines().pop())),
    PageDown: () => focusLine(turnPage(1) && lines()[0]),
    PageUp: () => focusLine(turnPage(-1) && lines()[0]),
    Home: () => focusLine(all[0]),
    End: () => focusLine(all.pop()),
  }[event.key];
  if (at >= 0 && action) { event.preventDefault(); action(); }
};
document.onkeydown = event => {
  if (event.key === "/" && event.target !== search) { event.preventDefault(); search.focus(); }
};
search.oninput = filter;
everyColumn.onchange = () => { drawHead(); drawPage(); };
byId("previous").onclick = () => turnPage(-1);
byId("next").onclick = () => turnPage(1);
byId("theme").onclick = () => document.documentElement.classList.toggle("dark");

for (const verdict of verdicts) {
  const count = rows.reduce((sum, row) => sum + (row.verdict === verdict), 0);
  const onchange = event => { view.hidden[event.target.checked ? "delete" : "add"](verdict); filter(); };
  const box = make("input", {type: "checkbox", checked: true, name: verdict, onchange});
  if (count) byId("verdicts").append(make("label", {}, box, " ", badge(verdict), " " + counted(count)));
}

for (const figure of document.querySelectorAll("figure[data-rows]")) {
  const [first, count, left, right] = `${figure.dataset.rows} ${figure.dataset.span}`.split(" ").map(Number);
  const picture = figure.querySelector("svg"), readout = figure.firstChild.appendChild(make("output", {}));
  const rowUnder = event => {
    const box = picture.getBoundingClientRect();
    const offset = Math.floor(((event.clientX - box.left) / box.width - left) / (right - left) * count);
    return offset >= 0 && offset < count ? rows.find(row => row.at === first + offset) : undefined;
  };
  picture.onmousemove = event => readout.textContent = rowUnder(event)?.name ?? "";
  picture.onmouseleave = () => readout.textContent = "";
  picture.onclick = event => rowUnder(event) && reveal(rowUnder(event));
}

for (const text of document.querySelectorAll(".listing[open] .lines")) {
  const bad = text.querySelector(".bad");
  if (bad) text.scrollTop = bad.offsetTop - text.clientHeight / 2;
}

drawHead();
filter();
)js";

}  // namespace assay::inline ASSAY_ABI::detail::html
