/// The page's script: what the table and the tree share. Their lines open, and the keyboard moves among them.
#pragma once

#include <assay/core/version.hpp>

#include <string_view>

namespace assay::inline ASSAY_ABI::detail::html {

inline constexpr std::string_view lines_script = R"js(
const picturedFailures = rows.filter(row => isFailure(row) && row.figures?.includes("<svg")).length;

function figuresOf(row) {
  const figures = make("div", {innerHTML: row.figures ?? ""});
  const above = row === highlight ? document.querySelectorAll("#highlight .picture") : [];
  if (figures.querySelector("svg")) return figures;
  if (above.length) {
    figures.append(make("div", {className: "figures"}, ...[...above].map(each => each.cloneNode(true))));
  } else if (row.lacksPictures) {
    figures.append(make("p", {className: "note"}, "This row's pictures were left out, to keep the page small."));
  } else if (isFailure(row) && picturedFailures) {
    figures.append(make("p", {className: "note"},
                        `No picture: the report has them for only ${counted(picturedFailures, "failed row")}.`));
  }
  return figures;
}

function detailOf(row) {
  const fact = (column, i) => (row.cells[i] ?? "") === "" || i === sourceColumn ? [] : make("div", {},
      make("dt", {}, column.heading), make("dd", {}, column.seconds ? briefCell(row.cells[i], column) : row.cells[i]));
  const source = row.cells[sourceColumn] ? [make("p", {className: "source"}, row.cells[sourceColumn])] : [];
  const content = make("div", {}, make("code", {}, row.name), ...source, make("p", {className: "message"}, row.message),
                       figuresOf(row), make("dl", {}, ...columns.flatMap(fact)));
  for (const part of content.querySelectorAll("figure, dl")) {
    part.classList.add("stop");
    part.tabIndex = -1;
  }
  return content;
}

// `activate` is what a click, Enter or Space does.
const makeLine = (className, activate, ...cells) =>
    make("tr", {className: "line stop " + className, tabIndex: -1, activate}, ...cells);

function rowLine(row, className, ...cells) {
  const line = makeLine(className, () => setOpen(line, !line.detail), ...cells);
  return Object.assign(line, {row, ariaExpanded: false});
}

function setOpen(line, open) {
  line.detail?.remove();
  line.detail = open ? make("tr", {className: "detail"}, make("td", {colSpan: line.cells.length}, detailOf(line.row)))
                     : null;
  line.ariaExpanded = open;
  if (open) line.after(line.detail);
}

// Tab reaches one stop of the list, and the arrow keys the others: its lines, and the parts of the open ones.
// `ownKeys(stop)` gives the list's further keys; `pastEnd(step)` may give a stop beyond the last or the first.
function lineList(body, {ownKeys, pastEnd = () => null}) {
  const stops = () => [...body.querySelectorAll(".stop")];
  function markEntry(stop = stops()[0]) {
    for (const other of stops()) other.tabIndex = other === stop ? 0 : -1;
  }
  function focus(stop, block = "nearest") {
    if (!stop) return;
    markEntry(stop);
    stop.focus({preventScroll: true});
    stop.scrollIntoView({block, inline: "nearest"});
  }
  function open(line) {
    setOpen(line, true);
    focus(line, "start");
  }
  body.onclick = event => {
    const line = event.target.closest(".line");
    if (!line) return;
    markEntry(line);
    line.activate();
  };
  body.onkeydown = event => {
    const all = stops(), stop = event.target, at = all.indexOf(stop);
    const action = at < 0 ? null : {
      Enter: stop.activate,
      " ": stop.activate,
      ArrowDown: () => focus(all[at + 1] ?? pastEnd(1)),
      ArrowUp: () => focus(all[at - 1] ?? pastEnd(-1)),
      Home: () => focus(all[0]),
      End: () => focus(all.at(-1)),
      ...ownKeys(stop),
    }[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  };
  return {stops, markEntry, focus, open};
}
)js";

}  // namespace assay::inline ASSAY_ABI::detail::html
