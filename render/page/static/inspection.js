// What the front end is told about the selected cell.

import { OCCUPANCY } from "./circuit.js";
import { eventRank } from "./events.js";
import { Reading } from "./script.js";
import { say, words } from "./words.js";

const stateAt = (world, cell) => (world.at(OCCUPANCY, cell) ? "alive" : "dead");

/** The cell's explanation, with the Step that the visitor came for first. */
export function inspection(tape, cell, codes, lastFirst) {
  const { world } = tape;
  const [upcoming, { generation }] = [world.step(), world];
  const [next, last] = [new Reading(upcoming, cell), world.hasEvidence ? new Reading(world, cell) : null];
  const now = { generation, codeAt: (other) => codes[world.grid.index(other)] };
  const lacking = { heading: words.no_last, lines: [[words.why, world.noEvidence]], outlines: [] };
  const steps = [
    withCloseups(words.next_step, account(next, "next"), world, cell, now),
    withCloseups(words.last_step, last ? account(last, "last") : lacking, world, cell, boardBefore(tape) ?? now),
  ];
  const [lastEvent, nextEvent] = [last?.event(), next.event()];
  const fate = nextEvent ? "next_event" : `${stateAt(world, cell)}_to_${stateAt(upcoming, cell)}`;
  const forecast = lastFirst ? "" : say(fate, { cell, event: nextEvent });
  return {
    cell,
    title: say("title", { cell, generation, state: words[stateAt(world, cell)] }),
    headline: lastEvent ? say("last_event", { cell, event: lastEvent }) : forecast,
    event: eventRank(world, cell),
    steps: lastEvent || lastFirst ? steps.reverse() : steps,
  };
}

function account(reading, which) {
  const { world, cell } = reading;
  const result = { state: words[stateAt(world, cell)], outcome: world.family.outcomes[world.at("outcome", cell)] };
  return {
    heading: say(which, world),
    lines: [...reading.lines(), [words.result, say("outcome", result)]],
    outlines: [...visible(reading.outlines()), { ...words.selected, cells: [cell] }],
  };
}

/** Without those that a later stage's would hide, when all are drawn on one board. */
function visible(outlines) {
  return outlines.reduceRight((shown, outline) => {
    const over = shown.filter(({ stage, linked }) => stage !== outline.stage && linked === outline.linked);
    const hidden = new Set(over.flatMap(({ cells }) => cells.map(String)));
    const shows = !outline.cells.length || outline.cells.some((cell) => !hidden.has(String(cell)));
    return shows ? [outline, ...shown] : shown;
  }, []);
}

/** The board that the last Step read, from its evidence if the family keeps it there. */
function boardBefore(tape) {
  const { world, position } = tape;
  const { before, alive } = world.family;
  if (!(world.hasEvidence && (before || position))) return null;
  const [holder, array] = before ? [world, before] : [tape.worldAt(position - 1), OCCUPANCY];
  return { generation: world.generation - 1, codeAt: (cell) => holder.at(array, cell) * alive };
}

/** Of the cell, and of one that a line joins to it. */
function withCloseups(name, step, { grid, family }, cell, { generation, codeAt }) {
  const offsets = Array.from({ length: 2 * family.closeupRadius + 1 }, (_, at) => at - family.closeupRadius);
  const entry = (other) => other && [...other, codeAt(other)];
  const rows = (center) => offsets.map((dy) => offsets.map((dx) => entry(grid.beside(center, dx, dy))));
  const linked = step.outlines.filter((outline) => outline.linked).flatMap((outline) => outline.cells);
  const closeups = [cell, ...linked.slice(0, 1)].map((center) => ({ cell: center, generation, rows: rows(center) }));
  return { name, ...step, closeups };
}
