// A session with one recorded run, which the visitor can leave by editing it or running on.

import { OCCUPANCY } from "./circuit.js";
import { goToEvent, stepsAhead } from "./events.js";
import { paneOf } from "./panes.js";
import { Session } from "./session.js";
import { Tape } from "./tape.js";
import { Refusal, say, words } from "./words.js";
import { World } from "./world.js";

const MAX_UNDOS = 100;
const OFFERS = ["paint", "undo", "reset", "clear"];

export class Workbench extends Session {
  #undos = [];
  /** Where the visitor last stood in the recording. */
  #left;

  constructor(run, start) {
    super();
    this.run = run;
    this.#left = run.ruler.position(...start);
    this.tape = this.#recorded(this.#left);
  }

  get tapes() {
    return [this.tape];
  }

  get ruler() {
    return this.tape.ruler;
  }

  get position() {
    return this.tape.position;
  }

  get end() {
    return this.tape.end;
  }

  get #branched() {
    return this.tape.stored !== this.run.stored;
  }

  get #away() {
    return this.#branched || this.position > this.run.given;
  }

  details(sight) {
    const { name, given, ruler } = this.run;
    const { about, topology } = this.tape.world.config;
    return {
      offers: this.#away ? [...OFFERS, "return"] : OFFERS,
      undoable: this.#undos.length > 0,
      replay: { name, end: given, lastGeneration: ruler.generation(given), branched: this.#branched },
      whereabouts: this.#away ? say(this.#branched ? "branched" : "past_the_end", { name }) : null,
      settings: { topology },
      about: [...about, this.run.about],
      panes: [paneOf(this.tape, sight)],
    };
  }

  carryOut(action) {
    const wasAway = this.#away;
    const effect = this.#move(action) ?? this.#change(action) ?? {};
    if (!this.#branched) this.#left = Math.min(this.position, this.run.given);
    return this.#away && !wasAway ? { note: words.left, ...effect } : effect;
  }

  #move(action) {
    switch (action.type) {
      case "seek":
        return this.#seek(action.position);
      case "step":
        return this.#step(this.position + action.steps);
      case "go":
        return this.#go(action.generation);
      case "jump":
        return goToEvent(this.tape, action);
      case "undo":
        if (!this.#undos.length) return { pause: false, note: words.nothing_to_undo };
        this.tape = this.#undos.pop();
        return {};
    }
  }

  #seek(position, effect = {}) {
    this.tape.go(position);
    return effect;
  }

  #step(goal) {
    const { given } = this.run;
    const ends = !this.#branched && this.position < given && given <= goal;
    return ends ? this.#seek(given, { note: words.end_of_replay }) : this.#seek(goal, { pause: false });
  }

  #go(generation) {
    const [first, last] = [this.ruler.first, this.ruler.generation(this.end) + stepsAhead(this.tape.world.grid)];
    if (generation < first || generation > last) throw new Refusal(say("out_of_reach", { generation, first, last }));
    return this.#seek(this.ruler.position(generation));
  }

  #change(action) {
    const before = this.tape;
    this.tape = this.#changed(action, before.world);
    // A stroke arrives in parts, and is taken back whole.
    if (!action.like) this.#undos = [...this.#undos, before].slice(-MAX_UNDOS);
  }

  #changed({ type, cells, like }, world) {
    const opened = (board) => Tape.from(World.bare(world.config, 0, board, words.no_step_yet));
    switch (type) {
      case "paint": {
        const alive = Boolean(world.at(OCCUPANCY, like ?? cells[0])) === Boolean(like);
        return this.tape.edited(world.painted(cells, alive, words.edited));
      }
      case "reset":
        return this.run.isPlain ? this.#recorded(0) : opened(this.run.opening);
      case "clear":
        return opened(new Uint8Array(world.board.length));
      case "return":
        return this.#recorded(this.#left);
    }
  }

  #recorded(position) {
    return new Tape(this.run).go(position);
  }
}
