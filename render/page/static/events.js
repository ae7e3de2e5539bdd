// The walk through a run's events: within a Step in row order, and then from Step to Step.

import { say } from "./words.js";

// Looking past the end of a run takes about a second at most.
const MAX_STEPS_AHEAD = 10_000;
const MAX_CELLS_AHEAD = 2 ** 27;

export const stepsAhead = ({ cells }) => Math.min(MAX_STEPS_AHEAD, Math.floor(MAX_CELLS_AHEAD / cells));

/** What happens to a pair is one event, which stands at its first cell. */
function placeOf({ config }, event, index) {
  return config.partners && event.cells_each > 1 ? Math.min(index, config.partners[index]) : index;
}

function placesOf(world, event) {
  const places = new Set();
  if (!world.hasEvidence) return [];
  world.cells(event.array).forEach((value, at) => event.values.includes(value) && places.add(placeOf(world, event, at)));
  return [...places].sort((a, b) => a - b);
}

/** The kind of the event at `cell`, and which of how many of that kind it is in this Step. */
export function eventRank(world, cell) {
  for (const event of world.family.events) {
    const places = placesOf(world, event);
    const index = places.indexOf(placeOf(world, event, world.grid.index(cell)));
    if (index >= 0) return { kind: event.singular, number: index + 1, of: places.length };
  }
  return null;
}

/** The event after or before the one at `cell`; if it has none, the Step's first or last. */
function eventBeside(world, events, cell, backward) {
  const places = events.map((event) => placesOf(world, event));
  let found = places.flat().sort((a, b) => a - b);
  for (const [index, event] of cell ? events.entries() : []) {
    const here = placeOf(world, event, world.grid.index(cell));
    if (places[index].includes(here)) found = found.filter((at) => (backward ? at < here : at > here));
  }
  return found.length ? world.grid.cell(found.at(backward ? -1 : 0)) : null;
}

/** Selects the event beside the selected one, in this Step or in the nearest that has any. */
export function goToEvent(tape, { kind, backward, cell }) {
  const { family } = tape.world;
  const events = family.events.filter(({ singular }) => !kind || singular === kind);
  if (!events.length) return { note: say("no_events", { family: family.declaration.title }) };
  const select = eventBeside(tape.world, events, cell, backward);
  if (select) return { select };
  const columns = events.map((event) => 1 + family.events.indexOf(event));
  const inReplay = tape.position < tape.given;
  const last = backward ? 0 : inReplay ? tape.end : tape.counted + stepsAhead(tape.world.grid);
  if (search(tape, columns, last, backward ? -1 : 1)) return { select: eventBeside(tape.world, events, null, backward) };
  const none = backward ? "none_earlier" : inReplay ? "none_later" : "none_up_to";
  const event = events.map(({ singular }) => singular).join(" or ");
  return { note: say(none, { event, generation: tape.ruler.generation(last) }) };
}

function search(tape, columns, last, direction) {
  for (let at = tape.position + direction; (last - at) * direction >= 0; at += direction) {
    if (at > tape.counted) tape.worldAt(Math.min(last, at + (at - tape.position)));
    if (columns.some((column) => tape.count(at, column))) return tape.go(at);
  }
  return null;
}
