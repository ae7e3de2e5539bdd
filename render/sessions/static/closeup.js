// A magnified view of the cells around one, with a Step's outlines.

import { element, number } from "./dom.js";
import { outlineCell } from "./drawing.js";

const CELL_PIXELS = 40;
const HATCH = "#4b5560";

/** `rows` hold `[x, y, code]`, or null beyond a bounded edge. */
export function closeup({ cell: center, generation, rows }, colors, outlines) {
  const [side, length] = [CELL_PIXELS, rows.length * CELL_PIXELS];
  const canvas = element("canvas", { width: length, height: length, ariaHidden: true });
  const context = canvas.getContext("2d");
  const draw = ([x, y, code], corner) => {
    context.fillStyle = colors[code];
    context.fillRect(corner[0] + 1, corner[1] + 1, side - 2, side - 2);
    for (const outline of outlines) {
      const holds = outline.cells.some((cell) => cell[0] === x && cell[1] === y);
      if (holds) outlineCell(context, corner, side, outline);
    }
  };
  const place = (cell, corner) => (cell ? draw(cell, corner) : hatch(context, corner));
  rows.forEach((row, y) => row.forEach((cell, x) => place(cell, [x * side, y * side])));
  return element("figure", {}, canvas, element("figcaption", {}, `${center} at generation ${number(generation)}`));
}

/** Tells a place beyond the edge from a dead cell. */
function hatch(context, [x, y]) {
  Object.assign(context, { strokeStyle: HATCH, lineWidth: 2 });
  context.setLineDash([]);
  context.stroke(new Path2D(`M${x} ${y + CELL_PIXELS}l${CELL_PIXELS} -${CELL_PIXELS}`));
}
