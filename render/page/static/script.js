// Reads a stored explanation graph: what it says of one cell in the Step that made a world.

const BLANK = /\{\{|\{generation\}|\{([xy]) (cell|counterpart) (-?[0-9]) (-?[0-9])\}/g;

export class Reading {
  constructor(world, cell) {
    Object.assign(this, { world, cell, script: world.config.script });
  }

  /** The label and text of each fact. */
  lines() {
    return this.#leaves(this.script.facts, "fact").map((leaf) => [this.#filled(leaf.label), this.#filled(leaf.text)]);
  }

  outlines() {
    return this.#leaves(this.script.outlines, "outline").map((leaf) => {
      const { role, color, dashed, linked, stage, arrow } = leaf;
      return { role, label: this.#filled(leaf.label), color, cells: this.#outlined(leaf), dashed, linked, stage, arrow };
    });
  }

  event() {
    const [leaf] = this.#leaves(this.script.events, "event");
    return leaf ? this.#filled(leaf.text) : null;
  }

  #leaves(roots, type) {
    const leaf = (index) => {
      const node = this.script.nodes[index];
      return node.then ? leaf(node.then[this.#answer(node)]) : node;
    };
    return roots.map(leaf).filter((node) => node.type === type);
  }

  #answer({ type, array, at }) {
    if (type === "inside") return this.#found(at) ? 1 : 0;
    const cells = at.map((place) => this.#found(place));
    return cells.reduce((sum, cell, bit) => sum + (cell ? this.world.at(array, cell) << bit : 0), 0);
  }

  #outlined({ at, without, where }) {
    const { grid } = this.world;
    const indices = (places) => new Set(places.map((place) => this.#found(place)).filter(Boolean).map(grid.index));
    const left = indices(without);
    const cells = [...indices(at)].filter((index) => !left.has(index)).map(grid.cell);
    return cells.filter((cell) => !where || this.world.at(where[0], cell) === where[1]);
  }

  #anchored(anchor) {
    return anchor === "counterpart" ? this.world.counterpart(this.cell) : this.cell;
  }

  #found([anchor, dx, dy]) {
    return this.world.grid.beside(this.#anchored(anchor), dx, dy);
  }

  #filled(text) {
    return text.replace(BLANK, (blank, axis, anchor, dx, dy) => {
      if (!axis) return blank === "{{" ? "{" : this.world.generation;
      return this.world.grid.wrapped(this.#anchored(anchor), Number(dx), Number(dy))["xy".indexOf(axis)];
    });
  }
}
