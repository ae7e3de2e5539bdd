// Takes Steps by interpreting a stored circuit, 32 cells at a time.

import { addCrossed, packedOf, planeOf } from "./planes.js";

export const OCCUPANCY = "occupancy";

const INPUTS = new Map([["board", 0], ["constant", 0], ["clock", 0], ["and", 2], ["or", 2], ["xor", 2]]);

export class Circuit {
  #gates;
  #outputs;
  #forBoard;

  constructor({ gates, outputs }) {
    this.#gates = gates.map(([op, a, b], index) => ({ op, a, b, index }));
    this.#outputs = new Map(Object.entries(outputs));
    const needed = new Set(this.#outputs.get(OCCUPANCY));
    for (const { op, a, b, index } of this.#gates.slice().reverse()) {
      if (needed.has(index)) [a, b].slice(0, INPUTS.get(op) ?? 1).forEach((input) => needed.add(input));
    }
    this.#forBoard = this.#gates.filter(({ index }) => needed.has(index));
  }

  /** The packed arrays of the last of `steps` Steps from the packed `board` of `generation`. */
  run({ grid, partners, family }, board, generation, steps) {
    const [planes, plane] = [grid.scratch(this.#gates.length), planeOf(board)];
    const [next] = this.#outputs.get(OCCUPANCY);
    for (let step = 1; step <= steps; step++) {
      const inputs = { grid, partners, board: plane, generation: generation + step };
      for (const gate of step < steps ? this.#forBoard : this.#gates) evaluate(gate, planes, inputs);
      plane.set(planes[next]);
    }
    const packed = (name, bits) => packedOf(this.#outputs.get(name).map((at) => planes[at]), bits, grid.cells);
    return new Map([...family.arrays].map(([name, bits]) => [name, packed(name, bits)]));
  }
}

function evaluate({ op, a, b, index }, planes, { grid, partners, board, generation }) {
  const out = planes[index];
  switch (op) {
    case "and":
      return and(out, planes[a], planes[b]);
    case "or":
      return or(out, planes[a], planes[b]);
    case "xor":
      return xor(out, planes[a], planes[b]);
    case "not":
      return xor(out, planes[a], grid.everywhere);
    case "board":
      return out.set(board);
    case "constant":
      return a ? out.set(grid.everywhere) : out.fill(0);
    case "clock":
      return generation % a ? out.fill(0) : out.set(grid.everywhere);
    case "counterpart":
      return addCrossed(out.fill(0), planes[a], partners);
    default:
      return grid.move(out, planes[a], op);
  }
}

// A loop for each, because one loop that called the operator would be several times as slow.

function and(out, a, b) {
  for (let at = 0; at < out.length; at++) out[at] = a[at] & b[at];
}

function or(out, a, b) {
  for (let at = 0; at < out.length; at++) out[at] = a[at] | b[at];
}

function xor(out, a, b) {
  for (let at = 0; at < out.length; at++) out[at] = a[at] ^ b[at];
}
