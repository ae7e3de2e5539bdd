// The written explanation of the selected cell, with a close-up of what it depends on.

import { byId, definitions, element, swatch, whenChanged } from "./dom.js";
import { outlineCell } from "./drawing.js";
import { awaitsInspectTool, inspectionOf, model, onChange, update } from "./model.js";

const CLOSEUP_CELL_CSS_PIXELS = 20;
const CLOSEUP_PIXEL_RATIO = 2;

function explanation({ letter, colors, inspection }) {
  const { title, sections, outlines, closeup } = inspection;
  const key = outlines.map(({ label, color, dashed }) =>
    swatch(label, color, dashed ? "outline dashed" : "outline"),
  );
  return element(
    "article",
    {},
    element("h3", {}, letter ? `${letter}: ${title}` : title),
    element(
      "div",
      { className: "closeup" },
      closeupCanvas(closeup, colors, outlines),
      element("ul", { className: "swatches" }, ...key.reverse()),
    ),
    ...sections.flatMap(([heading, lines]) => [element("h4", {}, heading), definitions(lines)]),
  );
}

/** `rows` hold `[x, y, code]`, or null beyond a bounded edge. */
function closeupCanvas(rows, colors, outlines) {
  const side = CLOSEUP_CELL_CSS_PIXELS * CLOSEUP_PIXEL_RATIO;
  const length = rows.length * side;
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
  rows.forEach((row, y) => row.forEach((cell, x) => cell && draw(cell, [x * side, y * side])));
  return canvas;
}

function advice() {
  const cell = model.selected && `Cell ${model.selected} is selected.`;
  if (model.playing) return [`${cell ?? ""} Pause to inspect a cell.`.trim()];
  if (model.tool === "inspect") {
    return [cell ?? "Click a cell, or press an arrow key, to see what the next Step does to it and why."];
  }
  if (awaitsInspectTool()) {
    const enter = cell ? `${cell} Enter paints or erases it. ` : "";
    return [`${enter}Inspect shows a cell’s counterpart and suspends painting.`, "Inspect a pair"];
  }
  return ["See what the next Step does to a cell, and why.", "Inspect a cell"];
}

function beginInspecting() {
  const { width, height } = model.state;
  update({ tool: "inspect", selected: model.selected ?? [width >> 1, height >> 1] });
  document.querySelector("#boards canvas").focus({ preventScroll: true });
}

const show = whenChanged(({ panes, text, invitation }) => {
  const words = [element("p", {}, text)];
  if (invitation) words.push(element("button", { onclick: beginInspecting }, invitation));
  byId("inspection").replaceChildren(...(panes.length ? panes.map(explanation) : words));
});

onChange((state) => {
  const [text, invitation] = advice();
  const inspected = state.panes.filter(inspectionOf);
  const panes = inspected.map(({ letter, colors, inspection }) => ({ letter, colors, inspection }));
  show({ panes, text, invitation });
});
