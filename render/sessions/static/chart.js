// Draws population, events and edits along the timeline.

import { fitToScreen } from "./dom.js";

const MARGIN_CSS_PIXELS = 6;
const EVENT_SHARE = 0.45;
const style = getComputedStyle(document.documentElement);
const themed = (name) => style.getPropertyValue(`--${name}`);

export const COLORS = {
  population: themed("accent"),
  event: themed("event"),
  edit: themed("edit"),
};

/** `eventColors` has each kind of event to draw, with its color if it has one of its own. */
export function drawChart(canvas, { series, edits, end }, panes, eventColors) {
  fitToScreen(canvas);
  const context = canvas.getContext("2d");
  const unit = devicePixelRatio;
  const margin = MARGIN_CSS_PIXELS * unit;
  const x = (at) => margin + (at / Math.max(end, 1)) * (canvas.width - 2 * margin);
  const mostAlive = Math.max(1, ...series.flatMap((run) => run.high));
  const y = (count) => canvas.height - margin - (count / mostAlive) * (canvas.height - 2 * margin);
  const mark = (at, width, height, color, lift = 0) => {
    context.fillStyle = color;
    context.fillRect(x(at) - width / 2, canvas.height - lift - height, width, height);
  };

  context.clearRect(0, 0, canvas.width, canvas.height);
  context.globalAlpha = 0.7;
  for (const { positions, events } of series) {
    const width = Math.min(3 * unit, Math.max(unit, x(positions[1] ?? end) - x(positions[0])));
    const kinds = Object.keys(events).filter((kind) => kind in eventColors);
    // Each kind has a lane and a scale of its own, so that a common one does not hide a rare one.
    const lane = (canvas.height * EVENT_SHARE) / kinds.length;
    kinds.forEach((kind, index) => {
      const most = Math.max(...events[kind]);
      const height = (count) => 2 * unit + (count / most) * (lane - 3 * unit);
      const color = eventColors[kind] ?? COLORS.event;
      events[kind].forEach((count, bin) => count && mark(positions[bin], width, height(count), color, index * lane));
    });
  }
  context.globalAlpha = 1;
  for (const at of edits) mark(at, unit, canvas.height, COLORS.edit);
  series.forEach((run, index) => {
    // An earlier line is wider, so that it still shows where a later one lies on top of it.
    const lineWidth = (1.5 + 2.5 * (series.length - 1 - index)) * unit;
    Object.assign(context, { lineWidth, lineJoin: "round" });
    context.strokeStyle = panes[index].tint ?? COLORS.population;
    context.stroke(populationPath(run, x, y));
  });
}

/** Through each bin's least and greatest value, so that no spike is averaged away. */
function populationPath({ positions, low, high }, x, y) {
  const path = new Path2D();
  positions.forEach((at, bin) => {
    path.lineTo(x(at), y(high[bin]));
    path.lineTo(x(at), y(low[bin]));
  });
  return path;
}
