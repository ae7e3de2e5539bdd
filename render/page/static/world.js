// One state of a run. It never changes: each operation gives another.

import { OCCUPANCY } from "./circuit.js";
import { unpacked, valueAt, valueCounts } from "./planes.js";

export class World {
  /**
   * `config` has the `family`, `grid`, `partners`, `circuit` and `script`. `arrays` are packed, by
   * name, and are only the board if `noEvidence` gives a reason.
   */
  constructor(config, generation, arrays, noEvidence = null) {
    const { family, grid } = config;
    Object.assign(this, { config, family, grid, generation, arrays, noEvidence });
  }

  static bare(config, generation, board, noEvidence) {
    return new World(config, generation, new Map([[OCCUPANCY, board]]), noEvidence);
  }

  get board() {
    return this.arrays.get(OCCUPANCY);
  }

  get hasEvidence() {
    return this.noEvidence === null;
  }

  get population() {
    return this.#count(OCCUPANCY, [1]);
  }

  at(name, cell) {
    return valueAt(this.arrays.get(name), this.family.arrays.get(name), this.grid.index(cell));
  }

  /** A new array with one byte for each cell. */
  cells(name) {
    return unpacked(this.arrays.get(name), this.family.arrays.get(name), this.grid.cells);
  }

  /** How often what a family's counter counts happened in the last Step. */
  count({ array, values, cells_each }) {
    return this.hasEvidence ? Math.floor(this.#count(array, values) / cells_each) : 0;
  }

  counterpart(cell) {
    const { partners } = this.config;
    return partners ? this.grid.cell(partners[this.grid.index(cell)]) : cell;
  }

  step(steps = 1) {
    const arrays = this.config.circuit.run(this.config, this.board, this.generation, steps);
    return new World(this.config, this.generation + steps, arrays);
  }

  painted(cells, alive, noEvidence) {
    const board = this.board.slice();
    for (const at of cells.map(this.grid.index)) {
      const bit = 128 >> (at & 7);
      board[at >> 3] = alive ? board[at >> 3] | bit : board[at >> 3] & ~bit;
    }
    return World.bare(this.config, this.generation, board, noEvidence);
  }

  #count(name, values) {
    const counts = valueCounts(this.arrays.get(name), this.family.arrays.get(name), this.grid.cells);
    return values.reduce((sum, value) => sum + counts[value], 0);
  }
}
