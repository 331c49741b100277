/// The page's script: errors in run order, on a log scale. It is drawn at its true size, whenever that changes.
#pragma once

#include <assay/core/version.hpp>

#include <string_view>

namespace assay::inline ASSAY_ABI::detail::html {

inline constexpr std::string_view error_plot_script = R"js(
const svgNamespace = make("div", {innerHTML: "<svg></svg>"}).firstChild.namespaceURI;
function shape(tag, attributes, ...children) {
  const element = document.createElementNS(svgNamespace, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const tenth = number => Math.round(number * 10) / 10;
const svgText = (text, x, y, anchor, className = "") =>
    shape("text", {x, y: y + 4, "text-anchor": anchor, class: className}, text);
// Many marks fall on one pixel. Their pieces are then equal, and drawn once.
const svgPath = (className, pieces, more = {}) =>
    shape("path", {class: className, d: [...new Set(pieces)].join(""), ...more});

// Zeros have a lane below the scale, skipped rows one below that, and failures without a figure one above.
function logScale(marks, top, bottom) {
  const sizes = marks.flatMap(mark => [mark.error, mark.limit, mark.noise]).filter(size => size > 0 && size < Infinity);
  const least = Math.log10(sizes.reduce((a, b) => Math.min(a, b), sizes[0] ?? 1e-6));
  const most = Math.log10(sizes.reduce((a, b) => Math.max(a, b), sizes[0] ?? 0.5));
  const padding = Math.max((most - least) / 12, (1 - (most - least)) / 2), low = least - padding, high = most + padding;
  const lanes = new Map(), has = lane => marks.some(mark => mark.lane === lane), laneHeight = 17;
  if (has("no value")) lanes.set("no value", (top += laneHeight + 6) - laneHeight + 4);
  for (const lane of [skippedWord, "0"].filter(has)) lanes.set(lane, (bottom -= laneHeight) + laneHeight / 2);
  const y = size => bottom - (Math.log10(size) - low) / (high - low) * (bottom - top);
  const ticks = logTicks(Math.max(10 ** low, 1e-320), Math.min(10 ** high, 1e308), (bottom - top) / 22);
  return {y, lanes, ticks: ticks.map(tick => [briefNumber(tick), y(tick)]).filter(([, at]) => at < bottom - 5)};
}

// Each limit as a level step. It reaches over a gap of a few pixels, so that rows without a limit do not shred it.
function limitSteps(marks, x) {
  const limited = marks.filter(mark => mark.limit > 0 && mark.limit < Infinity);
  return limited.map((mark, i) => {
    const from = Math.round(x(mark.place - 0.5)), end = x(mark.place + 0.5), next = x(limited[i + 1]?.place - 0.5);
    return {mark, from, width: Math.max(Math.round(next - end < 8 ? next : end) - from, 1)};
  });
}

// Runs of points under one node of the tree, at the depth where the most of them have room for their names.
function moduleBands(points, x) {
  let best = [];
  for (let depth = 0; depth < 4; ++depth) {
    const runs = [];
    for (const point of points) {
      const paths = pathsOf(point), path = paths[depth];
      if (runs.at(-1)?.path !== path || runs.length === 0)
        runs.push({path, text: path && within(path, paths[depth - 1]), from: x(point.position - 0.5)});
      runs.at(-1).to = x(point.position + 0.5);
    }
    const named = runs.filter(run => run.path && run.to - run.from > 7.5 * run.text.length + 2);
    if (named.length > 1.5 * best.length) best = named;
  }
  return best.length > 1 ? best : [];
}

// `marks` have a `point`, a `place` along the x axis, and the figures to draw. Each gains its `x` and `y`.
function drawPanel(marks, {width, scaleMarks, yTitle, bandsOf, hasNumbers}) {
  const left = 96, right = width - 8, top = 20, bottom = top + 176;
  const from = marks[0].place - 0.5, to = marks.at(-1).place + 0.5;
  const x = place => left + 8 + (place - from) / (to - from) * (right - left - 16);
  const {y, ticks, lanes} = logScale(scaleMarks, top, bottom), steps = limitSteps(marks, x), bands = bandsOf(x);
  const drawn = marks.filter(mark => mark.lane !== null);
  for (const mark of drawn) Object.assign(mark, {x: x(mark.place), y: lanes.get(mark.lane) ?? y(mark.error)});
  const places = hasNumbers ? roundNumbers(from + 0.5, to - 0.5, width / 90, 1).filter(place => place >= 0) : [];

  const snap = marks.length > 1500 ? number => Math.round(number / 2) * 2 : tenth;
  const level = step => `M${step.from} ${snap(y(step.mark.limit))}h${step.width}`;
  const dot = mark => `M${snap(mark.x)} ${snap(mark.y)}h.01`;
  const dots = (className, size, test) =>
      svgPath("dots " + className, drawn.filter(mark => test(mark.point)).map(dot), {"stroke-width": size});
  const size = Math.min(Math.max(3, 1.5 * (x(1) - x(0))), 7);
  const hasFewFailures = scaleMarks.filter(mark => isFailure(mark.point)).length <= 40;
  const ring = (className, mark) => shape("circle", {class: className, r: 8, cx: mark?.x ?? -99, cy: mark?.y ?? -99});
  const cursor = ring("cursor");

  const background = [
    svgPath("band", bands.filter((_, i) => i % 2 === 0)
                         .map(band => `M${band.from} ${top}H${band.to}V${bottom}H${band.from}z`)),
    svgPath("allowed", steps.filter(step => step.mark.noise > 0)
                            .map(step => `${level(step)}V${snap(y(step.mark.noise))}h${-step.width}z`)),
    svgPath("grid", ticks.map(([, at]) => `M${left} ${Math.round(at) + 0.5}H${right}`)),
    svgPath("frame", [`M${left + 0.5} ${top + 0.5}H${right + 0.5}V${bottom + 0.5}H${left + 0.5}z`,
                      ...places.map(place => `M${Math.round(x(place)) + 0.5} ${bottom}v5`)])];
  const labels = [
    ...[...ticks, ...lanes].map(([text, at]) => svgText(text, left - 7, at, "end")),
    ...places.map(at => svgText(countText(at + 0), Math.min(x(at), width - 24), bottom + 14, "middle", "place")),
    ...bands.map(band => svgText(band.text, (band.from + band.to) / 2, top - 10, "middle")),
    shape("g", {transform: `translate(12 ${top + 80}) rotate(-90)`}, svgText(yTitle, 0, 0, "middle", "title"))];
  const data = [
    svgPath("limit", steps.map(level)),
    dots("skip", size, point => point.verdict === "skip"),
    dots("pass", size, point => point.verdict === "pass"),
    dots("halo", 12, point => hasFewFailures && isFailure(point)),
    dots("fail", hasFewFailures ? 9 : Math.max(size, 6), isFailure),
    ring("first", drawn.find(mark => mark.point === highlight)), cursor];
  const attributes = {width, height: bottom + (hasNumbers ? 24 : 6), tabindex: 0, role: "img"};
  return {picture: shape("svg", attributes, ...background, ...labels, ...data), cursor, drawn};
}

// The pointer takes the nearest dot, but a failed one within reach comes first: it may lie among thousands.
function markNear(marks, x, y) {
  let best, least = 24;
  for (const mark of marks) {
    const distance = Math.hypot(mark.x - x, mark.y - y);
    const cost = isFailure(mark.point) && distance < 8 ? distance - 8 : distance;
    if (cost < least) [best, least] = [mark, cost];
  }
  return best;
}

function plotFigure(title, marks, layout, reveal) {
  const {picture, cursor, drawn} = drawPanel(marks, layout), readout = make("output", {});
  const rowMarks = drawn.filter(mark => mark.point.cells);
  let current;
  function pointAt(mark) {
    current = mark;
    cursor.setAttribute("cx", mark?.x ?? -99);
    cursor.setAttribute("cy", mark?.y ?? -99);
    const row = mark?.point;
    readout.textContent = row ? `${labelOf(row)}: ${errorTexts(row).join(", ") || row.message}` : "";
  }
  function markUnder(event) {
    const box = picture.getBoundingClientRect();
    return markNear(rowMarks, event.clientX - box.left, event.clientY - box.top);
  }
  function move(step, onlyFailures) {
    const at = rowMarks.indexOf(current), ahead = step > 0 ? rowMarks.slice(at + 1) : rowMarks.slice(0, at).reverse();
    pointAt(ahead.find(mark => !onlyFailures || isFailure(mark.point)) ?? current);
  }
  picture.ariaLabel = `${title}. Left and Right move among the rows, with Shift among the failures. Enter opens one.`;
  picture.onmousemove = event => pointAt(markUnder(event));
  picture.onmouseleave = picture.onblur = () => pointAt(undefined);
  picture.onfocus = () => pointAt(current ?? rowMarks.find(mark => isFailure(mark.point)) ?? rowMarks[0]);
  picture.onclick = event => markUnder(event) && reveal(markUnder(event).point);
  picture.onkeydown = event => {
    const action = {ArrowLeft: () => move(-1, event.shiftKey), ArrowRight: () => move(1, event.shiftKey),
                    Enter: () => current && reveal(current.point)}[event.key];
    if (!action || event.altKey) return;
    event.preventDefault();
    action();
  };
  return make("figure", {className: "plot"}, make("figcaption", {}, title, readout), picture);
}

// Null if there is nothing to see. `choice` is the control that picks the group.
function makeErrorPlot(choice, reveal) {
  const points = groups.flatMap(group => group.points);
  if ((points.length < 2 && !summary.isFiltered) || !points.some(point => Number.isFinite(point.error))) return null;
  const errorName = columns[plotted.error[0]].name, hasNoise = points.some(point => point.noise > 0);
  const overNoise = make("input", {type: "checkbox", id: "over-noise", checked: hasNoise, onchange: () => draw()});
  const entry = (className, text, isShown) => isShown ? [legendEntry(className, text)] : [];
  const legend = make("p", {className: "legend"},
      ...entry("pass", "passed", points.some(point => point.verdict === "pass")),
      ...entry("fail", "failed", points.some(isFailure)),
      ...entry("skip", skippedWord, points.some(point => point.verdict === "skip")),
      ...entry("first", summary.highlightTitle?.toLowerCase(), highlight),
      ...entry("limit", columns[plotted.limit[0]].name, true), ...entry("allowed", "from noise to limit", hasNoise),
      span("options", ...(hasNoise ? [make("label", {}, overNoise, " divide by noise")] : []),
           ...(groups.length > 1 ? [choice] : [])));
  const panels = make("div", {}), section = card("errors", errorName + " in run order", legend, panels);

  // A row that passed and has nothing to draw has the lane null.
  function markOf(point, place) {
    const unit = overNoise.checked ? point.noise : 1, error = point.error === 0 ? 0 : point.error / unit;
    const lane = point.verdict === "skip" && Number.isNaN(point.error) ? skippedWord : error <= 0 ? "0"
        : Number.isFinite(error) ? "" : isFailure(point) ? "no value" : null;
    return {point, place, lane, error, limit: point.limit / unit, noise: point.noise / unit};
  }

  function overview(layout) {
    let start = 0;
    const spans = groups.map(group => {
      const zero = start - Math.min(group.points[0].position, 0);
      return {group, zero, from: start, to: start = zero + group.points.at(-1).position + 1};
    });
    const marks = spans.flatMap(({group, zero}) => group.points.map(point => markOf(point, zero + point.position)));
    const bandsOf = x => spans.map(({group, from, to}) => {
      const band = {from: x(Math.max(from, marks[0].place) - 0.5), to: x(to - 0.5)};
      return {...band, text: band.to - band.from > 7 * group.name.length ? group.name : ""};
    });
    return plotFigure("all rows of this page", marks, {...layout, scaleMarks: marks, bandsOf}, reveal);
  }

  let drawnWidth;
  function draw() {
    const group = groups[choice.selectedIndex], marks = group.points.map(point => markOf(point, point.position));
    drawnWidth = panels.clientWidth;
    const layout = {width: Math.max(drawnWidth, 320), yTitle: errorName + (overNoise.checked ? " / noise" : "")};
    const figures = [...grouped(marks, mark => mark.point.panel)].map(([panel, own]) => {
      const noiseless = own.filter(mark => mark.lane === null && mark.point.error > 0).length;
      const title = [groups.length > 1 && group.name, group.panels.length > 1 && panel,
                     overNoise.checked && noiseless && `not showing ${counted(noiseless, "row")} without noise`]
                        .filter(Boolean).join(", ");
      const bandsOf = x => moduleBands(own.map(mark => mark.point), x);
      return plotFigure(title, own, {...layout, scaleMarks: marks, bandsOf, hasNumbers: true}, reveal);
    });
    panels.replaceChildren(...figures, ...(groups.length > 1 ? [overview(layout)] : []));
  }

  new ResizeObserver(() => panels.clientWidth !== drawnWidth && requestAnimationFrame(draw)).observe(panels);
  return {section, draw};
}
)js";

}  // namespace assay::inline ASSAY_ABI::detail::html
