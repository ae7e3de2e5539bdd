// Numbers the states of a run. Each Step and each edit takes one position on the timeline.

export class Ruler {
  /** `first` is the generation at position 0, and `edits` has the generation of each edit. */
  constructor({ first, edits }) {
    Object.assign(this, { first, edits, editPositions: edits.map((at, index) => at - first + index + 1) });
  }

  /** Where `generation` stands after that many of its edits; by default all of them. */
  position(generation, edits = Infinity) {
    const passed = Math.min(below(this.edits, generation) + edits, below(this.edits, generation + 1));
    return generation - this.first + passed;
  }

  /** The generation at `position`, and how many of that generation's edits are made. */
  locate(position) {
    const passed = below(this.editPositions, position + 1);
    const generation = this.first + position - passed;
    return [generation, passed - below(this.edits, generation)];
  }

  generation = (position) => this.locate(position)[0];
  isEdit = (position) => this.locate(position)[1] > 0;

  /** This ruler as far as `position`, then one edit. */
  editedAt(position) {
    const kept = this.edits.slice(0, below(this.editPositions, position + 1));
    return new Ruler({ first: this.first, edits: [...kept, this.generation(position)] });
  }
}

/** How many of the sorted `values` are less than `limit`. */
function below(values, limit) {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
