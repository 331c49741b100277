/// The page's script: the table, a page at a time, which keeps it quick however many rows there are.
#pragma once

#include <assay/core/version.hpp>

#include <string_view>

namespace assay::inline ASSAY_ABI::detail::html {

inline constexpr std::string_view table_script = R"js(
// The controls are the only record of what is filtered, since a browser may refill them on its own.
function makeTable() {
  const table = byId("table"), body = table.tBodies[0], search = byId("search"), everyColumn = byId("every-column");
  const verdicts = ["error", "fail", "skip", "pass"], pageSize = 100;
  let ordered = rows, matching = rows, page = 0, sortedBy = null, direction = 1;

  // `key` is what a row sorts by, and `show` what its cell holds.
  const jobFields = columns.map((column, i) => ({
    ...column, index: i, className: column.numeric ? "numeric" : "", show: row => briefCell(row.cells[i], column),
    key: row => column.numeric && typeof row.cells[i] === "string" ? numberOf(row.cells[i].replace("nan", "inf"))
                                                                   : row.cells[i],
    varies: rows.some(row => row.cells[i] !== rows[0].cells[i]),
  })).filter(field => rows.some(row => (row.cells[field.index] ?? "") !== ""));
  const textField = (name, className) => ({heading: name, className, key: row => row[name], show: row => row[name]});
  const fields = [
    {heading: "verdict", className: "", key: row => verdicts.indexOf(row.verdict), show: row => badge(row.verdict)},
    {...textField("name", "name"), show: row => make("div", {}, row.name)}, ...jobFields, textField("message", "rest")];
  const isBrief = field => field.role === "key" ? field.varies
      : field.role !== "detail" || (field.hint === "position" && summary.isFiltered);
  const shown = among => among.filter(field => everyColumn.checked || isBrief(field));

  const list = lineList(body, {
    pastEnd: step => turnPage(step) && list.stops().at(step > 0 ? 0 : -1),
    ownKeys: () => ({PageDown: () => list.focus(turnPage(1) && body.rows[0]),
                     PageUp: () => list.focus(turnPage(-1) && body.rows[0])}),
  });

  function drawHead() {
    const messageRoom = rows.some(row => row.message) ? 250 : 0;
    table.style.setProperty("--name-room", Math.max(360, 1250 - messageRoom - 85 * shown(fields).length) + "px");
    table.tHead.replaceChildren(make("tr", {}, ...shown(fields).map(field => {
      const sorter = button("", () => sortBy(field), field.heading);
      return field.head = make("th", {scope: "col", className: field.numeric ? "numeric" : ""}, sorter);
    })));
    markSorted();
  }

  function markSorted() {
    for (const field of shown(fields))
      field.head.ariaSort = field !== sortedBy ? "none" : direction > 0 ? "ascending" : "descending";
  }

  function drawPage() {
    const first = page * pageSize, onPage = matching.slice(first, first + pageSize), visible = shown(fields);
    const cellsOf = row => visible.map(field => make("td", {className: field.className}, field.show(row)));
    body.replaceChildren(...onPage.map(row => rowLine(row, "row", ...cellsOf(row))));
    list.markEntry();
    byId("status").textContent = onPage.length === 0 ? "No rows match"
        : `${countText(first + 1)} to ${countText(first + onPage.length)} of ${countText(matching.length)}`;
    byId("previous").ariaDisabled = first === 0;
    byId("next").ariaDisabled = first + pageSize >= matching.length;
  }

  function turnPage(step) {
    if (page + step < 0 || (page + step) * pageSize >= matching.length) return false;
    page += step;
    drawPage();
    return true;
  }

  // Unknown cells go last either way, and ties keep the report's order.
  const collator = new Intl.Collator("en", {numeric: true});
  function sortBy(field) {
    const first = field.numeric ? -1 : 1, again = sortedBy === field;
    sortedBy = again && direction !== first ? null : field;
    direction = again ? -first : first;
    const compare = ([a], [b]) => a == null || b == null ? (a == null) - (b == null)
        : direction * (typeof a === "string" ? collator.compare(a, b) : (a > b) - (a < b));
    ordered = sortedBy ? rows.map(row => [field.key(row), row]).sort(compare).map(pair => pair[1]) : rows;
    markSorted();
    filter();
  }

  // "rank=3" is that column's whole cell. Digits occur in every figure, so a number must be in the name, or be a whole
  // cell. Any other word may be part of any text that the table shows, or be a verdict as the headline words it.
  // Messages name other rows, such as the first to fail, so a row's name is not looked for in them.
  const lower = cell => String(cell ?? "").toLowerCase();
  const lowerLabel = row => row.lowerLabel ??= lower(labelOf(row));
  function wordTest(word) {
    const i = columns.findIndex(column => word.startsWith(lower(column.name) + "="));
    const name = columns[i]?.name ?? ["verdict", "name"].find(each => word.startsWith(each + "="));
    if (name) return row => lower(i < 0 ? row[name] : row.cells[i]) === word.slice(name.length + 1);
    const visible = shown(jobFields), texts = visible.filter(field => !field.numeric);
    if (/^[\d.]+$/.test(word))
      return row => row.name.includes(word) || visible.some(field => field.show(row) === word);
    const isName = rows.some(row => lower(row.name) === word);
    return row => lowerLabel(row).includes(word) || row.verdict.includes(word) || verdictWords[row.verdict] === word ||
                  (!isName && lower(row.message).includes(word)) ||
                  texts.some(field => lower(row.cells[field.index]).includes(word));
  }

  // A row's name with its keys finds just that row. Otherwise every word must match.
  function searchTest() {
    const query = lower(search.value).trim(), isNamed = row => lowerLabel(row) === query;
    if (query.endsWith(")") && rows.some(isNamed)) return isNamed;
    const tests = query.split(/\s+/).filter(Boolean).map(wordTest);
    return row => tests.every(test => test(row));
  }

  const boxes = new Map();
  function filter() {
    const isFound = searchTest(), wanted = verdicts.filter(verdict => boxes.get(verdict)?.checked);
    matching = ordered.filter(row => wanted.includes(row.verdict) && isFound(row));
    page = 0;
    drawPage();
  }

  function refresh() {
    drawHead();
    filter();
  }

  function reveal(row) {
    search.value = "";
    for (const box of boxes.values()) box.checked = true;
    filter();
    turnPage(Math.floor(matching.indexOf(row) / pageSize));
    list.open(list.stops().find(line => line.row === row));
  }

  const byVerdict = grouped(rows, row => row.verdict);
  for (const verdict of verdicts.filter(each => byVerdict.has(each))) {
    boxes.set(verdict, make("input", {type: "checkbox", checked: true, name: verdict, onchange: filter}));
    byId("verdicts").append(
        make("label", {}, boxes.get(verdict), " ", badge(verdict), " " + countText(byVerdict.get(verdict).length)));
  }
  search.oninput = filter;
  everyColumn.onchange = refresh;
  byId("previous").onclick = () => turnPage(-1);
  byId("next").onclick = () => turnPage(1);
  document.onkeydown = event => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  };
  return {refresh, reveal};
}
)js";

}  // namespace assay::inline ASSAY_ABI::detail::html
