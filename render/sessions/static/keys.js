// The keyboard.

import { act, busy } from "./actions.js";
import { camera } from "./camera.js";
import { clamp } from "./dom.js";
import { jump } from "./events.js";
import { model, offered, paintingSuspended, update } from "./model.js";
import { notify } from "./notices.js";
import { zoom } from "./toolbar.js";
import { step, togglePlay, undo } from "./transport.js";

const FIELDS = 'dialog, input:not([type="checkbox"], [type="range"])';
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LONG_MOVE = 10;
const REPEATING = { s: () => step(1), b: () => step(-1), n: ({ shiftKey }) => jump(shiftKey) };
const ONCE = {
  p: togglePlay,
  i: () => update({ tool: model.tool === "inspect" ? "paint" : "inspect" }),
  escape: () => update({ selected: null }),
  "+": () => zoom(1),
  "=": () => zoom(1),
  "-": () => zoom(-1),
  0: () => zoom(0),
};
let pointed = false;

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
  if (!offered("paint")) notify("This run cannot be edited.");
  else if (paintingSuspended()) notify("Inspecting a pair suspends painting. Choose Paint first.");
  else if (!model.selected) notify("Select a cell with the arrow keys, then press Enter.");
  else act({ type: "paint", cells: [model.selected] });
}

/** What a key does, or nothing if it belongs to the browser or to the focused control. */
function commandFor({ key, target, repeat, shiftKey }) {
  const name = key.toLowerCase();
  const skip = () => {};
  if (key in ARROWS && !target.matches('select, [type="range"]')) {
    return () => moveSelection(ARROWS[key], shiftKey ? LONG_MOVE : 1);
  }
  if (key === "Enter" && !target.matches("button, summary, input, select")) {
    return repeat ? skip : paintSelection;
  }
  // A held key must not queue up more Steps than a large board can take.
  if (name in REPEATING) return repeat && busy() ? skip : REPEATING[name];
  if (name in ONCE) return repeat ? skip : ONCE[name];
  // On a closed menu a letter would choose another entry, and so replace the world.
  if (target.matches("select") && /^\S$/u.test(key)) return skip;
}

function shortcutFor({ key, shiftKey, altKey }) {
  if (key.toLowerCase() === "z" && !shiftKey && !altKey) return undo;
}

document.addEventListener("keydown", (event) => {
  pointed = false;
  if (!model.state || event.target.closest(FIELDS)) return;
  const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
  const command = isShortcut ? shortcutFor(event) : commandFor(event);
  if (!command) return;
  event.preventDefault();
  command(event);
});

document.addEventListener("pointerdown", ({ target }) => {
  pointed = true;
  // A touch leaves the focus where it is, and what was typed there would never be sent.
  if (target.closest("button, canvas")) document.querySelector("input:focus")?.blur();
});

// After a choice with the pointer, the arrow keys belong to the board again.
document.addEventListener("change", ({ target }) => pointed && target.matches("select") && target.blur());
