// A stroke inverts its first cell, and gives every other cell that it crosses the same state.

import { act } from "./actions.js";
import { camera } from "./camera.js";
import { update } from "./model.js";

/** Returns the function that takes the stroke to a cell. */
export function beginStroke() {
  const unsent = [];
  let first = null;
  let last = null;
  let refused = false;

  function nextPart() {
    if (refused || !unsent.length) return null;
    const action = { type: "paint", cells: unsent.splice(0), like: first };
    first ??= action.cells[0];
    return action;
  }

  return async (cell) => {
    const crossed = (last ? line(last, cell) : [cell]).filter(camera.holds);
    last = cell;
    if (refused || !crossed.length) return;
    unsent.push(...crossed);
    update({ playing: false });
    if (!(await act(nextPart))) refused = true;
  };
}

/** The cells after `from`, as far as `to`: a fast drag reports only a few of them. */
function line(from, to) {
  const length = Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1]));
  const along = (axis, step) => Math.round(from[axis] + ((to[axis] - from[axis]) * step) / length);
  return Array.from({ length }, (_, index) => [along(0, index + 1), along(1, index + 1)]);
}
