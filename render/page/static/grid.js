// The lattice: its size, its edges, and how a plane moves by one cell. A cell is `[x, y]`.

import { addShifted, blankPlane, planeWhere } from "./planes.js";

export class Grid {
  #moves;
  #scratch = [];

  constructor(width, height, topology) {
    Object.assign(this, { width, height, cells: width * height, wraps: topology === "torus" });
    const column = (x, is) => planeWhere(this.cells, (at) => (at % width === x) === is);
    const [all, lastRow] = [planeWhere(this.cells, () => true), this.cells - width];
    this.everywhere = all;
    // The offset and mask for cells whose neighbor is on the board, then for those that wrap.
    const moves = {
      west: [[-1, column(0, false)], [width - 1, column(0, true)]],
      east: [[1, column(width - 1, false)], [1 - width, column(width - 1, true)]],
      above: [[-width, all], [lastRow, all]],
      below: [[width, all], [-lastRow, all]],
    };
    this.#moves = new Map(Object.entries(moves).map(([side, parts]) => [side, parts.slice(0, 1 + this.wraps)]));
  }

  /** Gives each cell of `out` what its neighbor on that `side` holds in `source`. */
  move(out, source, side) {
    out.fill(0);
    for (const [offset, mask] of this.#moves.get(side)) addShifted(out, source, offset, mask);
  }

  /** At least `count` planes, which are anyone's to overwrite. */
  scratch(count) {
    while (this.#scratch.length < count) this.#scratch.push(blankPlane(this.cells));
    return this.#scratch;
  }

  index = ([x, y]) => y * this.width + x;
  cell = (index) => [index % this.width, Math.floor(index / this.width)];
  holds = ([x, y]) => x >= 0 && y >= 0 && x < this.width && y < this.height;

  wrapped([x, y], dx, dy) {
    const wrap = (at, side) => ((at % side) + side) % side;
    return [wrap(x + dx, this.width), wrap(y + dy, this.height)];
  }

  /** The cell `dx` to the right and `dy` below; null outside a bounded board. */
  beside([x, y], dx, dy) {
    return this.wraps || this.holds([x + dx, y + dy]) ? this.wrapped([x, y], dx, dy) : null;
  }
}
