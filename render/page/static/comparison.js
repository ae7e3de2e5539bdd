// A session with two runs and their difference. Neither can be edited.

import { OCCUPANCY } from "./circuit.js";
import { paneOf, wholeBoard } from "./panes.js";
import { Ruler } from "./ruler.js";
import { Session } from "./session.js";
import { Tape } from "./tape.js";
import { Refusal, say, words } from "./words.js";

export class Comparison extends Session {
  /** `start` is the generation, and the number of its edits, where the runs part. */
  constructor(runs, start, contrast) {
    super();
    Object.assign(this, { contrast, tapes: runs.map((run) => new Tape(run)), ruler: new Ruler(contrast.ruler) });
    this.end = this.ruler.position(Math.max(...runs.map(({ ruler, given }) => ruler.generation(given))));
    this.parting = this.ruler.position(...start);
    this.#seek(this.parting);
  }

  details(sight) {
    const { comparison, labels } = this.contrast;
    const panes = this.tapes.map((tape, side) => ({ ...paneOf(tape, sight, true), ...labels[side] }));
    return { comparison, offers: [], panes: [...panes, this.#differencePane()] };
  }

  carryOut({ type, position, steps, generation }) {
    const [first, last] = [this.ruler.first, this.ruler.generation(this.end)];
    switch (type) {
      case "seek":
        this.#seek(position);
        return {};
      case "step":
        this.#seek(Math.min(this.position + steps, this.end));
        return { pause: this.position === this.end };
      case "go":
        if (generation < first || generation > last) throw new Refusal(say("outside_runs", { first, last }));
        this.#seek(this.ruler.position(generation));
        return {};
      case "jump":
        this.#seek(this.parting);
        return { select: this.contrast.comparison.cell };
    }
  }

  #seek(position) {
    const moment = this.ruler.locate(position);
    for (const tape of this.tapes) tape.go(Math.min(Math.max(tape.ruler.position(...moment), 0), tape.given));
    this.position = position;
  }

  #differencePane() {
    const [a, b] = this.tapes.map((tape) => tape.world);
    const { colors, legend, kinds, sameFamily } = this.contrast;
    const inBoth = [a, b].every((world) => world.generation === this.ruler.generation(this.position));
    const codes = inBoth ? differenceCodes(a, b, kinds, sameFamily) : new Uint8Array(a.grid.cells);
    const caption = inBoth ? captionOf(codes, kinds) : words.not_in_both;
    return { ...wholeBoard(a.grid), codes, colors, legend, name: words.difference, caption };
  }
}

function differenceCodes(a, b, { onlyA, onlyB, evidence }, sameFamily) {
  const [ours, theirs] = [a.cells(OCCUPANCY), b.cells(OCCUPANCY)];
  const codes = ours.map((alive, at) => alive * onlyA + theirs[at] * onlyB);
  for (const name of sameFamily && a.hasEvidence && b.hasEvidence ? a.arrays.keys() : []) {
    const [one, other] = [a.cells(name), b.cells(name)];
    for (let at = 0; at < codes.length; at++) if (one[at] !== other[at] && ours[at] === theirs[at]) codes[at] = evidence;
  }
  return codes;
}

function captionOf(codes, { onlyA, onlyB, evidence }) {
  const count = (...kinds) => codes.reduce((sum, code) => sum + kinds.includes(code), 0);
  const [boards, arrays] = [count(onlyA, onlyB), count(evidence)];
  if (boards) return say(boards === 1 ? "cell_differs" : "cells_differ", { count: boards });
  return arrays ? say(arrays === 1 ? "evidence_of_cell" : "evidence_of_cells", { count: arrays }) : words.none_differs;
}
