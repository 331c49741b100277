/// The style sheet of the HTML report. The class `dark` on the root picks the dark theme.
#pragma once

#include <assay/core/version.hpp>

#include <string_view>

namespace assay::inline ASSAY_ABI::detail::html {

inline constexpr std::string_view style = R"css(
:root { color-scheme: light;
  --heat0: #fdf0d8; --heat1: #fbcf97; --heat2: #f9ab66; --heat3: #f28546;
  --heat4: #e05c30; --heat5: #c23622; --heat6: #951717; --heat7: #610b14;
  --page: #f4f6f8; --paper: #fff; --text: #1f2328; --muted: #59636e; --grid: #e4e7eb; --frame: #9aa3ad;
  --blue: #0072b2; --vermilion: #d55e00; --pass: #11683a; --pass-back: #dcf5e5; --fail: #b3200e; --fail-back: #ffe6e1;
  --error: #7a4b00; --error-back: #fff0c7; --band: #f4f6f8; --allowed: #cfe4f2; }
:root.dark { color-scheme: dark;
  --heat0: #3a2438; --heat1: #692c4c; --heat2: #963850; --heat3: #c04d48;
  --heat4: #e06e3a; --heat5: #f49839; --heat6: #fbc55c; --heat7: #fdf0a8;
  --page: #0e1116; --paper: #171c23; --text: #e6eaef; --muted: #9da7b3; --grid: #2b323c; --frame: #66717e;
  --blue: #56b4e9; --vermilion: #ff8a3d; --pass: #6fdc9b; --pass-back: #14301f; --fail: #ff9f92; --fail-back: #42201c;
  --error: #f2c661; --error-back: #3a2e10; --band: #1d232c; --allowed: #223d52; }
* { box-sizing: border-box; }
body { max-width: 1220px; margin: 0 auto; padding: 18px 20px 40px; background: var(--page); color: var(--text);
  font: 14px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
:focus-visible { outline: 2px solid var(--blue); outline-offset: -1px; }
header { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 2px 16px;
  margin-bottom: 14px; }
header p { width: 100%; margin: 0; }
#subject { font-size: 16px; }
h1 { margin: 0 0 6px; font-size: 22px; }
h1 .badge { margin-right: 6px; font-size: 18px; text-transform: uppercase; }
h2 { margin: 0 0 6px; font-size: 16px; }
h2 .note { margin-left: 12px; font-size: 14px; font-weight: 400; }
code, .lines, .name, .branch, .label, .source {
  font-family: ui-monospace, "DejaVu Sans Mono", Menlo, Consolas, monospace; }
button, input, select { padding: 3px 10px; border: 1px solid var(--frame); border-radius: 6px; background: var(--paper);
  color: inherit; font: inherit; }
button, summary, label { cursor: pointer; }
.link { margin-right: 4px; padding: 3px 6px; border: 0; background: none; color: var(--blue); }
#theme { margin-left: 6px; }
button[aria-disabled=true] { opacity: .45; cursor: default; }
.tags, .note, .source, dt, #status { color: var(--muted); }
.warning { color: var(--error); }
.message { margin: 4px 0 6px; white-space: pre-wrap; }
.badge { padding: 1px 8px; border-radius: 6px; background: var(--grid); color: var(--text); font-weight: 600;
  white-space: nowrap; }
.badge.pass { background: var(--pass-back); color: var(--pass); }
.badge.fail { background: var(--fail-back); color: var(--fail); }
.badge.error { background: var(--error-back); color: var(--error); }

.card { min-width: 0; margin-bottom: 12px; padding: 12px 16px; border: 1px solid var(--grid); border-radius: 8px;
  background: var(--paper); }
section[tabindex]:focus { outline: 0; }
#highlight { border-left: 4px solid var(--vermilion); }
summary { font-weight: 600; }
.gallery > .card:not([open]) { margin-bottom: 6px; padding-block: 6px; }
.gallery, .figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 520px), 1fr));
  gap: 0 12px; }
.wide { grid-column: 1 / -1; }
figure { min-width: 0; margin: 6px 0 0; }
figcaption { font-weight: 600; }
.chart figcaption { display: none; }
svg { display: block; }
.picture { container-type: inline-size; overflow-x: auto; }
.picture svg { width: 100%; min-width: 500px; max-width: 600px; height: auto; }
.picture svg + svg { display: none; max-width: none; }
@container (min-width: 1060px) {
  .picture.wide svg { display: none; }
  .picture.wide svg + svg { display: block; }
}
dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 300px), 1fr)); gap: 2px 24px; }
dl div { display: flex; justify-content: space-between; gap: 12px; border-bottom: 1px solid var(--grid); }
dt { flex: none; max-width: 60%; }
dd { margin: 0; text-align: right; }

table { width: 100%; border-collapse: collapse; }
.lines { max-height: 70vh; margin-top: 6px; overflow: auto; border: 1px solid var(--grid); border-radius: 6px;
  font-size: 12.5px; tab-size: 4; }
.lines th { width: 1%; padding: 0 8px; color: var(--muted); font-weight: 400; text-align: right;
  vertical-align: top; white-space: pre; }
.lines td { padding-left: 2.5ch; text-indent: -2.5ch; white-space: pre-wrap; }
.lines td::before { display: inline-block; width: 2.5ch; text-indent: 0; content: ""; }
.lines .good { background: var(--pass-back); }
.lines .good td::before { color: var(--pass); content: "\2713"; }
.lines .bad { background: var(--fail-back); }
.lines .bad td::before { color: var(--fail); content: "\2717"; }
.lines .muted { color: var(--muted); }

.controls { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 14px; margin-bottom: 8px; }
#verdicts label { margin-right: 10px; white-space: nowrap; }
.pager { margin-left: auto; }
#status { margin-right: 8px; }
.scroller { container-type: inline-size; overflow: auto; }
.list { font-size: 13px; font-variant-numeric: tabular-nums; }
.list > thead th { padding: 4px 8px; box-shadow: inset 0 -1px var(--frame); text-align: left; white-space: nowrap; }
.line { cursor: pointer; scroll-margin: 40px 0 8px; }
.line:hover, .line[aria-expanded=true]:not(.node) { background: var(--page); }
.line > td { padding: 4px 8px; overflow: hidden; border-top: 1px solid var(--grid); text-overflow: ellipsis;
  white-space: nowrap; }
.line > .rest { width: 100%; max-width: 0; min-width: 200px; }
.list .numeric, #table th.numeric { text-align: right; }
.detail > td { padding: 0; }
.detail > td > div { position: sticky; left: 0; width: 100cqw; padding: 6px 8px 12px; }
.detail .stop { scroll-margin: 40px 0 8px; }
.detail .source { margin: 2px 0; font-size: 12.5px; }

#table > thead th { padding: 0 0 1px; }
#table > thead button { width: 100%; padding: 4px 8px; border: 0; font-weight: 600; text-align: inherit; }
th[aria-sort=ascending] button::after { content: " \25B2"; }
th[aria-sort=descending] button::after { content: " \25BC"; }
.row > td { max-width: 340px; }
.row > .name { max-width: none; }
.name div { width: max-content; max-width: min(var(--name-room), 60cqw); white-space: normal; }

.legend { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 16px; margin: 0 0 6px; font-size: 13px; }
.options { display: flex; align-items: center; gap: 16px; margin-left: auto; }
.swatch { display: inline-block; width: 9px; height: 9px; margin-right: 6px; border-radius: 50%;
  background: var(--mark); vertical-align: middle; }
.pass { --mark: var(--blue); }
.fail, .error { --mark: var(--vermilion); }
.skip { --mark: var(--frame); }
.swatch.first { width: 14px; height: 14px; border: 2px solid var(--text); }
.swatch.limit { width: 18px; height: 2px; border-radius: 0; background: var(--muted); }
.swatch.allowed { width: 18px; height: 12px; border-radius: 0; background: var(--allowed); }
.swatch.threshold { width: 0; height: 14px; border-left: 2px solid var(--heat2); border-radius: 0; }

.plot { overflow-x: auto; }
.plot figcaption { height: 20px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.plot output { margin-left: 14px; color: var(--muted); font-weight: 400; }
.plot:only-child output:empty::before { content: "Point at a dot to name it, and click to open its row."; }
.plot svg { cursor: pointer; fill: none; }
.plot text { fill: var(--muted); font-size: 12px; }
.plot .title { fill: var(--text); font-size: 13px; }
.plot .band { fill: var(--band); }
.plot .allowed { fill: var(--allowed); shape-rendering: crispEdges; }
.plot .grid { stroke: var(--frame); stroke-opacity: .3; }
.plot .frame { stroke: var(--frame); }
.plot .limit { stroke: var(--muted); stroke-width: 1.5; }
.plot .dots { stroke: var(--mark); stroke-linecap: round; }
.plot .halo { stroke: var(--paper); }
.plot .first { stroke: var(--text); stroke-width: 2; }
.plot .cursor { stroke: var(--blue); stroke-width: 2; }

#tree .legend { gap: 4px 6px; }
#tree .scroller { position: relative; max-height: max(75vh, 420px); }
#tree thead { position: sticky; top: 0; z-index: 1; background: var(--paper); }
#tree .line > td { padding-block: 2px; border-top-color: var(--band); }
#tree strong { color: var(--text); font-weight: 400; }
#tree .line > .branch { max-width: 50cqw; padding-left: calc(4px + 16px * var(--depth));
  background: repeating-linear-gradient(90deg, var(--grid) 0 1px, transparent 1px 16px) 8px 0 /
              calc(16px * var(--depth)) 100% no-repeat; }
.branch::before { display: inline-block; width: 16px; color: var(--muted); content: ""; }
.node .branch { font-weight: 600; }
.node .branch::before { content: "\25B8"; }
.node[aria-expanded=true] .branch::before { content: "\25BE"; }
.branch .badge { font-family: system-ui, sans-serif; }
.more { color: var(--blue); }
#tree .rest, #tree .line.skip { color: var(--muted); }
#tree .line > .rest { min-width: 120px; }
.chip { display: flex; justify-content: space-between; gap: 14px; padding: 0 8px; border-radius: 4px; }
.worst .chip { min-width: 110px; }
.level0 { background: var(--band); color: var(--muted); }
.level1 { background: var(--allowed); }
.level2 { background: var(--heat1); }
.level3 { background: var(--heat3); }
.level4 { background: var(--heat6); color: var(--paper); }
@container (max-width: 860px) { #tree .list > * > tr > .source { display: none; } }
@container (max-width: 700px) {
  #tree .list > * > tr > .rest, .worst .chip > :last-child { display: none; }
  .worst .chip { min-width: 0; }
}

#ratios .list { table-layout: fixed; }
#ratios th { color: var(--muted); font-weight: 400; vertical-align: bottom; white-space: normal; }
#ratios th:last-child { width: 64px; }
#ratios th.track { width: 42%; padding-bottom: 22px; color: var(--text); text-align: center; }
#ratios .line > td { padding-block: 2px; border-top-color: var(--band); }
#ratios .label { font-size: 12px; white-space: normal; }
#ratios .track { position: relative; overflow: visible; }
.track span { position: absolute; top: -1px; bottom: 0; }
.track .tick { top: auto; bottom: 3px; display: flex; justify-content: center; color: var(--muted);
  white-space: nowrap; }
.rule { border-left: 1px solid var(--grid); }
.rule.threshold { border-left: 2px solid var(--heat2); translate: -1px; }
.rule.one { border-color: var(--text); }
.track .interval { top: calc(50% - 1px); height: 3px; background: var(--mark); }
.track .dot { top: calc(50% - 4px); min-width: 9px; height: 9px; border-radius: 50%; background: var(--mark);
  translate: -4px; }
)css";

}  // namespace assay::inline ASSAY_ABI::detail::html
