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
  --error: #7a4b00; --error-back: #fff0c7; }
:root.dark { color-scheme: dark;
  --heat0: #3a2438; --heat1: #692c4c; --heat2: #963850; --heat3: #c04d48;
  --heat4: #e06e3a; --heat5: #f49839; --heat6: #fbc55c; --heat7: #fdf0a8;
  --page: #0e1116; --paper: #171c23; --text: #e6eaef; --muted: #9da7b3; --grid: #2b323c; --frame: #66717e;
  --blue: #56b4e9; --vermilion: #ff8a3d; --pass: #6fdc9b; --pass-back: #14301f; --fail: #ff9f92; --fail-back: #42201c;
  --error: #f2c661; --error-back: #3a2e10; }
* { box-sizing: border-box; }
body { max-width: 1220px; margin: 0 auto; padding: 18px 20px 40px; background: var(--page); color: var(--text);
  font: 14px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
:focus-visible { outline: 2px solid var(--blue); outline-offset: -1px; }
header { display: grid; grid-template-columns: 1fr auto; gap: 2px 16px; margin-bottom: 14px; }
header p { grid-column: 1 / -1; margin: 0; }
h1 { margin: 0 0 6px; font-size: 22px; }
h1 .badge { margin-right: 6px; font-size: 18px; text-transform: uppercase; }
h2 { margin: 0 0 6px; font-size: 16px; }
a { margin-right: 10px; color: var(--blue); }
code, .lines, .name { font-family: ui-monospace, "DejaVu Sans Mono", Menlo, Consolas, monospace; }
button, input { padding: 3px 10px; border: 1px solid var(--frame); border-radius: 6px; background: var(--paper);
  color: inherit; font: inherit; }
button, summary, label { cursor: pointer; }
button[aria-disabled=true] { opacity: .45; cursor: default; }
.tags, dt, #status { color: var(--muted); }
.warning { color: var(--error); }
.message { margin: 4px 0 6px; white-space: pre-wrap; }
.badge { padding: 1px 8px; border-radius: 6px; background: var(--grid); color: var(--text); font-weight: 600;
  white-space: nowrap; }
.badge.pass { background: var(--pass-back); color: var(--pass); }
.badge.fail { background: var(--fail-back); color: var(--fail); }
.badge.error { background: var(--error-back); color: var(--error); }

.card { min-width: 0; margin-bottom: 12px; padding: 12px 16px; border: 1px solid var(--grid); border-radius: 8px;
  background: var(--paper); }
#highlight { border-left: 4px solid var(--vermilion); }
summary { font-weight: 600; }
.gallery, .figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 440px), 1fr));
  gap: 0 12px; }
.wide { grid-column: 1 / -1; }
figure { min-width: 0; margin: 6px 0 0; }
figcaption { font-weight: 600; }
figcaption output { margin-left: 14px; color: var(--muted); font-weight: 400; }
figure[data-rows] figcaption { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
figure[data-rows] svg { cursor: pointer; }
.chart figcaption { display: none; }
svg { display: block; max-width: 100%; height: auto; }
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
.scroller { container-type: inline-size; overflow-x: auto; }
#table { font-size: 13px; font-variant-numeric: tabular-nums; }
#table > thead th { padding: 0; border-bottom: 1px solid var(--frame); text-align: left; white-space: nowrap; }
#table > thead button { width: 100%; padding: 4px 8px; border: 0; font-weight: 600; text-align: inherit; }
th[aria-sort=ascending] button::after { content: " \25B2"; }
th[aria-sort=descending] button::after { content: " \25BC"; }
.row { cursor: pointer; }
.row:hover, .row[aria-expanded=true] { background: var(--page); }
.row > td { max-width: 340px; padding: 4px 8px; overflow: hidden; border-top: 1px solid var(--grid);
  text-overflow: ellipsis; white-space: nowrap; }
.row > .name { max-width: none; }
.name div { width: max-content; max-width: var(--name-room); white-space: normal; }
.row > .rest { width: 100%; max-width: 0; min-width: 200px; }
#table .numeric { text-align: right; }
.detail > td { padding: 0; }
.detail > td > div { position: sticky; left: 0; width: 100cqw; padding: 6px 8px 12px; }
)css";

}  // namespace assay::inline ASSAY_ABI::detail::html
