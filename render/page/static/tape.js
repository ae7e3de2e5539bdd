// One run: the frames that are stored, and the Steps between them, which are taken on demand.

import { checksum } from "./checksum.js";
import { Ruler } from "./ruler.js";
import { World } from "./world.js";

const CELLS_BETWEEN_CHECKPOINTS = 2 ** 21;
const MIN_SPACING = 8;
const CHECKPOINT_BYTES = 2 ** 26;
const MAX_BINS = 1024;

/** A Step's population, then how many events of each kind it had. */
const countsOf = (world) => [world.population, ...world.family.events.map((event) => world.count(event))];

export class Tape {
  /** The first generation whose checksum was not the replay's, if there is one. */
  disagreement = null;

  /**
   * `stored` are the `{position, world}` that no Step gives, and `checkpoints` are boards to step
   * on from, by position. The replay's `checksums` and columns of `counts` hold as far as position
   * `given`. The counts of all `later` positions are made here.
   */
  constructor({ ruler, stored, checkpoints = [], checksums, counts, given = -1, later = [] }) {
    Object.assign(this, { ruler, stored, checkpoints: new Map(checkpoints), checksums, counts, given, later });
    this.end = given + later.length;
  }

  static from(world) {
    const ruler = new Ruler({ first: world.generation, edits: [] });
    return new Tape({ ruler, stored: [{ position: 0, world }], later: [countsOf(world)] }).go(0);
  }

  /** Shows `position`. Going past the end makes the run longer. */
  go(position) {
    if (position === this.position) return this;
    Object.assign(this, { world: this.worldAt(position), position, end: Math.max(this.end, position) });
    if (position <= this.given && checksum(this.world) !== this.checksums[position]) {
      this.disagreement ??= this.world.generation;
    }
    return this;
  }

  /** Another tape, with `world` as an edit in place of all that follows. Edits in a row make one. */
  edited(world) {
    const kept = this.position - (this.position > this.given && this.ruler.isEdit(this.position));
    const given = Math.min(this.given, kept);
    return new Tape({
      ...this,
      ruler: this.ruler.editedAt(kept),
      stored: [...this.stored.filter(({ position }) => position <= kept), { position: kept + 1, world }],
      checkpoints: [...this.checkpoints].filter(([position]) => position <= kept),
      given,
      later: [...this.later.slice(0, kept - given), countsOf(world)],
    }).go(kept + 1);
  }

  /** The last position whose counts are known. */
  get counted() {
    return this.given + this.later.length;
  }

  /** Column 0 is the population, and the kinds of event follow. */
  count(position, column) {
    return position <= this.given ? this.counts[column][position] : this.later[position - this.given - 1][column];
  }

  worldAt(goal) {
    let { position, world } = this.#latestBefore(goal);
    const spacing = Math.max(MIN_SPACING, Math.floor(CELLS_BETWEEN_CHECKPOINTS / world.grid.cells));
    while (position < goal) {
      const checkpoint = position - (position % spacing) + spacing;
      const next = Math.min(goal, checkpoint, this.counted + 1);
      [world, position] = [world.step(next - position), next];
      if (position > this.counted) this.later.push(countsOf(world));
      if (position === checkpoint) this.#remember(position, world.board);
    }
    return world;
  }

  /** Each bin's least and greatest population, and by kind the most events in one Step. */
  series() {
    const width = 2 ** Math.max(0, Math.ceil(Math.log2((this.end + 1) / MAX_BINS)));
    const positions = Array.from({ length: Math.floor(this.end / width) + 1 }, (_, bin) => bin * width);
    const bins = (column, pick) =>
      positions.map((first) => {
        let found = this.count(first, column);
        for (let at = Math.min(first + width - 1, this.end); at > first; at--) found = pick(found, this.count(at, column));
        return found;
      });
    const events = this.world.family.events.map(({ singular }, index) => [singular, bins(index + 1, Math.max)]);
    return { positions, low: bins(0, Math.min), high: bins(0, Math.max), events: Object.fromEntries(events) };
  }

  /** The stored frame at `goal`, or else the nearest earlier state, as only a Step gives evidence. */
  #latestBefore(goal) {
    const stored = this.stored.findLast(({ position }) => position <= goal);
    const known = stored.position < this.position && this.position < goal ? this : stored;
    let position = known.position;
    for (const at of this.checkpoints.keys()) if (position < at && at < goal) position = at;
    if (position === known.position) return known;
    const [generation, board] = [this.ruler.generation(position), this.checkpoints.get(position)];
    return { position, world: World.bare(known.world.config, generation, board, "") };
  }

  #remember(position, board) {
    if (this.checkpoints.size * board.length < CHECKPOINT_BYTES) this.checkpoints.set(position, board);
  }
}
