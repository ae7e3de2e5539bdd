// The keyboard.

import { act, busy } from "./actions.js";
import { camera } from "./camera.js";
import { clamp } from "./dom.js";
import { comparing, model, paintingSuspended, update } from "./model.js";
import { notify } from "./notices.js";
import { zoom } from "./toolbar.js";
import { jump, step, togglePlay } from "./transport.js";

const FIELDS = 'select, dialog, input:not([type="checkbox"], [type="range"])';
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LONG_MOVE = 10;
const REPEATING = { s: () => step(1), b: () => step(-1) };
const ONCE = {
  p: togglePlay,
  n: jump,
  i: () => update({ tool: model.tool === "inspect" && !comparing() ? "paint" : "inspect" }),
  escape: () => update({ selected: null }),
  "+": () => zoom(1),
  "=": () => zoom(1),
  "-": () => zoom(-1),
  0: () => zoom(0),
};

function moveSelection([dx, dy], distance) {
  const { width, height, settings } = model.state;
  const wraps = settings?.topology === "torus";
  const moved = (at, side) => (wraps ? ((at % side) + side) % side : clamp(at, 0, side - 1));
  const from = model.selected;
  const selected = from
    ? [moved(from[0] + dx * distance, width), moved(from[1] + dy * distance, height)]
    : camera.center().map((at) => Math.floor(at + 1e-6));
  camera.reveal(selected);
  // Enter then reaches the board, and not whichever button was pressed last.
  if (!camera.canvases.includes(document.activeElement)) camera.canvases[0].focus();
  update({ selected });
}

function paintSelection() {
  if (comparing()) notify("A comparison cannot be edited.");
  else if (paintingSuspended()) notify("Inspecting a pair suspends painting. Press I to paint.");
  else if (!model.selected) notify("Select a cell with the arrow keys, then press Enter.");
  else act({ type: "paint", cells: [model.selected] });
}

/** What a key does, or nothing if it belongs to the browser or to the focused control. */
function commandFor({ key, target, repeat, shiftKey }) {
  const name = key.toLowerCase();
  const skip = () => {};
  if (key in ARROWS && !target.matches('[type="range"]')) {
    return () => moveSelection(ARROWS[key], shiftKey ? LONG_MOVE : 1);
  }
  if (key === "Enter" && !target.matches("button, summary, input")) {
    return repeat ? skip : paintSelection;
  }
  // A held key must not queue up more Steps than a large board can take.
  if (name in REPEATING) return repeat && busy() ? skip : REPEATING[name];
  if (name in ONCE) return repeat ? skip : ONCE[name];
}

document.addEventListener("keydown", (event) => {
  const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
  if (!model.state || isShortcut || event.target.closest(FIELDS)) return;
  const command = commandFor(event);
  if (!command) return;
  event.preventDefault();
  command();
});
