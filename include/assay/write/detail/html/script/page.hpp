/// The page's script: puts the views on the page, and joins them to each other.
#pragma once

#include <assay/core/version.hpp>

#include <string_view>

namespace assay::inline ASSAY_ABI::detail::html {

inline constexpr std::string_view page_script = R"js(
const table = makeTable(), tree = makeTree();

const groupOption = group => {
  const failed = group.rows.filter(isFailure).length;
  return make("option", {}, (group.name || "others") + (failed ? `: ${countText(failed)} failed` : ""));
};
const groupChoice = make("select", {id: "group", ariaLabel: "Group to show", onchange: showGroup});
for (const group of groups) groupChoice.append(groupOption(group));
groupChoice.selectedIndex = Math.max(0, groups.indexOf((highlight ?? rows.find(isFailure))?.group));
const errorPlot = makeErrorPlot(groupChoice, reveal);

function showGroup() {
  if (groups.length) tree.show(groups[groupChoice.selectedIndex]);
  errorPlot?.draw();
}

// Opens a row in the tree, or else in the table.
function reveal(row) {
  if (row.group && row.group !== groups[groupChoice.selectedIndex]) {
    groupChoice.selectedIndex = groups.indexOf(row.group);
    showGroup();
  }
  if (!tree.reveal(row)) table.reveal(row);
}

const views = [["Error plot", errorPlot?.section], ["Ratios", makeRatioPlot(reveal)]];
const skippedTitle = skippedWord[0].toUpperCase() + skippedWord.slice(1);
if (groups.length) views.push(["Tree", tree.section], [skippedTitle, makeSkipped(skippedTitle, reveal)]);
for (const [, section] of views) if (section) byId("views").append(section);
if (!errorPlot && groups.length > 1) tree.section.firstChild.after(groupChoice);

function refresh() {
  showGroup();
  table.refresh();
}
refresh();

// On the way back to the page, the browser refills the controls after this script has run, and sends no event for it.
const controls = [...document.querySelectorAll("input, select")];
const controlState = () => controls.map(each => each.value + each.checked).join(), firstState = controlState();
addEventListener("pageshow", event => !event.persisted && controlState() !== firstState && refresh());

// Buttons, since a link within a notebook's frame would load the notebook there.
for (const [name, section] of [...views, ["Rows", byId("rows")]].filter(([, each]) => each && !each.hidden)) {
  section.tabIndex = -1;
  byId("theme").before(button("link", () => { section.focus(); section.scrollIntoView(); }, name));
}
byId("theme").onclick = () => document.documentElement.classList.toggle("dark");

for (const text of document.querySelectorAll(".listing[open] .lines")) {
  const bad = text.querySelector(".bad");
  if (bad) text.scrollTop = bad.offsetTop - text.clientHeight / 2;
}
)js";

}  // namespace assay::inline ASSAY_ABI::detail::html
