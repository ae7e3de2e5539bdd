// A board as the front end takes it: a color code for each cell, and the words beside it.

import { OCCUPANCY } from "./circuit.js";
import { inspection } from "./inspection.js";
import { words } from "./words.js";

export const wholeBoard = ({ width, height }) => ({ left: 0, top: 0, width, height, shrink: 1 });

export function paneOf(tape, { color, deaths, inspect }, lastStepFirst = false) {
  const { world, ruler, position } = tape;
  const { family, grid, generation, population } = world;
  const codes = codesOf(world, color);
  const counters = world.hasEvidence ? family.counters : [];
  return {
    ...wholeBoard(grid),
    ...family.palettes[2 * color + deaths],
    codes,
    family: family.declaration,
    generation,
    population,
    counts: counters.map((counter) => [counter.singular, world.count(counter)]),
    inspection: inspect && grid.holds(inspect) ? inspection(tape, inspect, codes, lastStepFirst) : null,
    cause: ruler.isEdit(position) ? "edit" : position || world.noEvidence !== words.no_step_yet ? "step" : "opening",
    editNext: ruler.isEdit(position + 1),
  };
}

function codesOf(world, color) {
  const { alive, unknown } = world.family;
  const showsOutcomes = color && world.hasEvidence;
  const codes = world.cells(showsOutcomes ? "outcome" : OCCUPANCY);
  for (let at = 0; at < codes.length; at++) codes[at] = showsOutcomes ? Math.min(codes[at], unknown) : codes[at] * alive;
  return codes;
}
