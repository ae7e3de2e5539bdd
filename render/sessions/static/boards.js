// The board, or the three of a comparison, each with its caption and its label in words.

import { camera } from "./camera.js";
import { byId, element, fitToScreen, number, plural, whenChanged } from "./dom.js";
import { drawCells, drawCursor, drawOutlines, paintBitmap } from "./drawing.js";
import { listenToPointer } from "./pointer.js";
import { inspectionOf, model, onChange, outlinedStep, update } from "./model.js";

const CAUSES = { opening: "opening", edit: "edited" };
let boards = [];

class Board {
  #bitmap = element("canvas");
  #pane = null;

  constructor() {
    this.canvas = element("canvas", { tabIndex: 0, role: "application" });
    const caption = element("figcaption");
    const frame = element("div", { className: "frame" }, this.canvas);
    this.figure = element("figure", {}, caption, frame);
    this.setCaption = whenChanged((parts) => caption.replaceChildren(...parts.map(captionPart)));
    listenToPointer(this.canvas);
    new ResizeObserver(() => update()).observe(this.canvas);
  }

  show(pane, state) {
    const inspection = inspectionOf(pane);
    fitToScreen(this.canvas);
    if (pane !== this.#pane) paintBitmap(this.#bitmap, (this.#pane = pane));
    const context = this.canvas.getContext("2d");
    const placement = camera.placement(this.canvas);
    drawCells(context, this.#bitmap, pane, placement, state);
    if (inspection) drawOutlines(context, inspection.cell, outlinedStep(inspection).outlines, placement);
    else if (model.selected) drawCursor(context, model.selected, placement);

    const parts = captionParts(pane, state);
    this.setCaption(parts);
    this.canvas.ariaLabel = label(parts, inspection, state);
  }
}

/** Each is the words before a value, the value, and the words after it. */
function captionParts(pane, state) {
  if (pane.caption) return [["", pane.name, ""], [pane.caption, "", ""]];
  const cause = pane.cause in CAUSES ? ` (${CAUSES[pane.cause]})` : "";
  const generation = ["Generation ", number(pane.generation), cause];
  const population = ["Population ", number(pane.population), ""];
  if (pane.letter) {
    const absent = pane.generation !== state.generation;
    const reach = `${pane.generation < state.generation ? "Ends" : "Begins"} at generation `;
    const details = absent ? [[reach, generation[1], ""]] : [generation, population];
    return [["", pane.letter, ` ${pane.name}`], ...details];
  }
  const counts = pane.counts.map(([noun, count]) => ["", number(count), ` ${plural(count, noun)}`]);
  return [generation, population, ...counts, ...(pane.editNext ? [["", "An edit comes next", ""]] : [])];
}

const captionPart = ([before, value, after]) =>
  element("span", {}, before, element("b", {}, value), after);

function label(parts, inspection, state) {
  const sentences = [`Board of ${state.width} by ${state.height} cells`];
  sentences.push(...parts.map((part) => part.join("")));
  if (inspection) {
    sentences.push(inspection.title);
    if (inspection.headline) sentences.push(inspection.headline.replace(/\.$/, ""));
    for (const { heading, lines } of inspection.steps) {
      sentences.push(heading, ...lines.map((line) => line.join(": ")));
    }
  } else {
    const selection = model.selected && `Cell ${model.selected} is selected`;
    sentences.push(selection || "Arrow keys select a cell");
  }
  return `${sentences.join(". ")}.`;
}

onChange((state) => {
  if (boards.length !== state.panes.length) {
    boards = state.panes.map(() => new Board());
    camera.canvases = boards.map((board) => board.canvas);
    byId("boards").replaceChildren(...boards.map((board) => board.figure));
  }
  byId("boards").style.setProperty("--aspect", Math.min(state.width / state.height, 2));
  boards.forEach((board, index) => board.show(state.panes[index], state));
});
