/// The page's script: one group's rows as a tree that folds. Only the open part of it is in the page.
#pragma once

#include <assay/core/version.hpp>

#include <string_view>

namespace assay::inline ASSAY_ABI::detail::html {

inline constexpr std::string_view tree_script = R"js(
// The error as a share of its limit. A failure is at least at its limit, and one without a figure is the worst.
function severityOf(row) {
  const share = row.error === 0 ? 0 : row.error / row.limit;
  if (isFailure(row)) return Number.isNaN(share) ? Infinity : Math.max(share, 1 + 1e-9);
  return row.verdict === "pass" ? Math.min(share || 0, 1) : -1;
}

const severityLevels = [
  [0.5, "under half the limit"], [1, "within it"], [2, "failed"], [10, "over 2x the limit"], [Infinity, "over 10x"]];
const levelClass = severity => "chip level" + severityLevels.findIndex(([most]) => severity <= most);

// An item is a node, which has `children`, or a leaf, which has a `row`. `worst` maps each panel to a row.
function treeOf(group) {
  const makeNode = path => ({path, children: [], worst: new Map(), failed: 0, skipped: 0, from: 0, to: 100});
  const root = makeNode(""), nodes = new Map();
  for (const row of group.rows) {
    const leaf = row.leaf = Object.assign(makeNode(row.name), {row, children: null}), above = [root];
    for (const path of pathsOf(row)) {
      if (!nodes.has(path)) above.at(-1).children.push(nodes.set(path, makeNode(path)).get(path));
      above.push(nodes.get(path));
    }
    above.at(-1).children.push(leaf);
    for (const item of [...above, leaf]) {
      const worst = item.worst.get(row.panel);
      if (!worst || severityOf(row) > severityOf(worst)) item.worst.set(row.panel, row);
      item.failed += isFailure(row);
      item.skipped += row.verdict === "skip";
      item.source ??= row.cells[sourceColumn];
    }
  }
  // A node with one child would cost a click and tell nothing.
  const shortened = item => item.children?.length === 1 ? shortened(item.children[0]) : item;
  function link(node) {
    node.children = node.children.map(shortened);
    for (const child of node.children) {
      Object.assign(child, {parent: node, depth: (node.depth ?? -1) + 1});
      if (child.children) link(child);
    }
    return node;
  }
  return link(root);
}

function makeTree() {
  const head = make("thead", {}), body = make("tbody", {});
  const table = make("table", {className: "list", role: "treegrid"}, head, body);
  const scroller = make("div", {className: "scroller"}, table), caption = span("note");
  const legend = make("p", {className: "legend"}, span("note", "The worst row of each:"),
                      ...severityLevels.map(([most, text]) => span(levelClass(most), text)));
  const section = card("tree", "By " + (columns[pathColumn]?.name ?? "name"), legend, scroller);
  section.firstChild.append(caption);
  const wordColumns = columnsWith(column => column.role === "headline" && !column.numeric);
  let group, root;

  const list = lineList(body, {ownKeys: ({item}) => item && {
    ArrowRight: () => item.children && !item.open ? fold(item) : list.focus(item.children?.[item.from].line),
    ArrowLeft: () => item.open ? fold(item) : list.focus(item.parent.line),
  }});

  function cellsOf(item) {
    const name = make("td", {className: "branch"}, within(item.path, item.parent.path));
    if (item.row && item.row === highlight) name.append(" ", span("badge fail", summary.highlightTitle.toLowerCase()));
    const errors = group.panels.map(panel => {
      const worst = item.worst.get(panel);
      if (!worst || worst.verdict === "skip") return make("td", {className: "note"}, worst ? skippedWord : "");
      const texts = errorTexts(worst);
      const [main, aside] = texts.length ? texts : [worst.verdict, lastKnown(worst, wordColumns)];
      const chip = span(levelClass(severityOf(worst)), span("", main), " ", span("", aside ?? ""));
      return make("td", {className: "worst", title: worst.name}, chip);
    });
    const counts = [item.failed && `${countText(item.failed)} failed`,
                    item.skipped && `${countText(item.skipped)} ${skippedWord}`].filter(Boolean).join(", ");
    const word = item.row && lastKnown(item.row, wordColumns), source = String(item.source ?? "");
    const result = make("td", {className: "rest"}, word ? make("strong", {}, word + ": ") : "",
                        item.row?.message ?? counts);
    const place = make("td", {className: "source", title: source}, source.replace(/.*[\\/]/, ""));
    return [name, ...errors, result, ...(sourceColumn === undefined ? [] : [place])];
  }

  function placed(line, item, depth) {
    line.style.setProperty("--depth", depth);
    return Object.assign(line, {item, ariaLevel: depth + 1});
  }

  function lineOf(item) {
    item.line ??= placed(item.row ? rowLine(item.row, item.row.verdict, ...cellsOf(item))
                                  : makeLine("node", () => fold(item), ...cellsOf(item)), item, item.depth);
    if (item.children) item.line.ariaExpanded = Boolean(item.open);
    return item.line;
  }

  // A node shows its children `from` and up `to`. A line at each end stands for those beyond, and shows more of them.
  function linesOf(node) {
    const {children, from, to} = node, step = 200;
    const beyond = (hidden, widen, nearest) => {
      if (hidden.length === 0) return [];
      const failed = hidden.reduce((sum, child) => sum + child.failed, 0);
      const text = `${countText(hidden.length)} more` + (failed ? `, with ${countText(failed)} failed` : "");
      const cell = make("td", {className: "branch", colSpan: head.rows[0].cells.length}, text);
      return placed(makeLine("more", () => { widen(); draw(nearest); }, cell), null, nearest.depth);
    };
    const shown = children.slice(from, to).flatMap(
        child => [lineOf(child), child.line.detail ?? [], child.open ? linesOf(child) : []].flat());
    return [beyond(children.slice(0, from), () => node.from = Math.max(0, from - step), children[from - 1]), shown,
            beyond(children.slice(to), () => node.to += step, children[to])].flat();
  }

  function draw(focused) {
    body.replaceChildren();
    for (const line of linesOf(root)) body.append(line);
    focused ? list.focus(focused.line) : list.markEntry();
  }

  function fold(node) {
    node.open = !node.open;
    draw(node);
  }

  function unfoldTo(leaf) {
    for (let item = leaf; item.parent; item = item.parent) {
      const node = item.parent, index = node.children.indexOf(item);
      if (index < node.from || index >= node.to) Object.assign(node, {from: Math.max(0, index - 50), to: index + 50});
      node.open = true;
    }
  }

  // Opens at the highlighted row, or else at the group's first failure. Names that nothing groups make no tree.
  function show(next) {
    if (next === group) return;
    group = next;
    root = group.tree ??= treeOf(group);
    section.hidden = !root.children.some(child => child.children);
    if (section.hidden) return;
    const errorName = columns[plotted.error[0]].name, heading = (text, className) => make("th", {className}, text);
    caption.textContent = groups.length > 1 ? group.name : "";
    head.replaceChildren(make("tr", {}, heading("name", ""),
                              ...group.panels.map(panel => heading(`${panel} ${errorName}`.trim(), "")),
                              heading("result", "rest"),
                              ...(sourceColumn === undefined ? [] : [heading("source", "source")])));
    const first = (highlight?.group === group ? highlight : group.rows.find(isFailure))?.leaf;
    if (first) unfoldTo(first);
    else if (root.children.length === 1) root.children[0].open = true;
    draw();
    if (!first) return;
    list.markEntry(first.line);
    const topLine = list.stops().find(line => line.offsetTop > first.line.offsetTop - 0.6 * scroller.clientHeight);
    scroller.scrollTop = (topLine ?? first.line).offsetTop - head.offsetHeight;
  }

  // False if the tree does not hold the row.
  function reveal(row) {
    if (section.hidden || !group?.rows.includes(row)) return false;
    unfoldTo(row.leaf);
    draw();
    list.open(row.leaf.line);
    return true;
  }
  return {section, show, reveal};
}
)js";

}  // namespace assay::inline ASSAY_ABI::detail::html
