// What one run and a comparison have in common: the actions of the viewer, and the state they give.

const CELLS_PER_ACTION = 2 ** 23;
const MAX_EDIT_MARKS = 1000;
const NO_EFFECT = { pause: true, note: "", select: null, overtaken: false };

/** A subclass has `tapes`, `ruler`, `position`, `end`, `details(sight)` and `carryOut(action)`. */
export class Session {
  revision = 0;
  #series = new WeakMap();

  act({ action, sight }) {
    const effect = action.type === "look" ? { pause: false } : this.#carriedOut(action);
    const { ruler, position, end, revision } = this;
    const { width, height } = this.tapes[0].world.grid;
    const span = { firstGeneration: ruler.first, lastGeneration: ruler.generation(end) };
    const state = { revision, position, end, generation: ruler.generation(position), ...span, width, height };
    return { ...state, ...this.details(sight), effect: { ...NO_EFFECT, ...effect } };
  }

  chart() {
    const onTimeline = (tape) => {
      if (this.#series.get(tape)?.end !== tape.end) this.#series.set(tape, { end: tape.end, series: tape.series() });
      const { series } = this.#series.get(tape);
      return { ...series, positions: series.positions.map((at) => this.ruler.position(...tape.ruler.locate(at))) };
    };
    const every = Math.floor(this.ruler.edits.length / MAX_EDIT_MARKS) + 1;
    const edits = this.ruler.editPositions.filter((_, index) => index % every === 0);
    return { complete: true, end: this.end, series: this.tapes.map(onTimeline), edits };
  }

  #carriedOut(action) {
    // However fast the page plays, a large board answers after a Step or a few.
    const most = Math.floor(CELLS_PER_ACTION / this.tapes[0].world.grid.cells);
    const steps = Math.max(-this.position, Math.min(action.steps, most));
    const effect = this.carryOut({ ...action, steps, position: Math.min(action.position, this.end) });
    this.revision++;
    return effect;
  }
}
