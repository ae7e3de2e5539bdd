// Opens the page's data. It is only ever read as data: nothing in it becomes code or markup.

import { Circuit } from "./circuit.js";
import { Comparison } from "./comparison.js";
import { Grid } from "./grid.js";
import { Ruler } from "./ruler.js";
import { Workbench } from "./workbench.js";
import { words } from "./words.js";
import { World } from "./world.js";

/** Gives the `session`, and the `catalog` and `notes` that the front end starts with. */
export async function openPayload(base64) {
  const bytes = await inflated(base64);
  const length = new DataView(bytes.buffer).getUint32(0);
  const data = JSON.parse(new TextDecoder().decode(bytes.subarray(4, 4 + length)));
  const slice = ([start, stop]) => bytes.subarray(4 + length + start, 4 + length + stop);
  Object.assign(words, data.words);
  const runs = data.runs.map((run) => runOf(run, slice));
  const session = data.contrast ? new Comparison(runs, data.start, data.contrast) : new Workbench(runs[0], data.start);
  return { session, catalog: data.catalog, notes: data.notes };
}

async function inflated(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function runOf(run, slice) {
  const numbers = (part) => new Uint32Array(slice(part).slice().buffer);
  const family = { ...run.family, arrays: new Map(run.family.arrays) };
  const grids = new Map([...new Set(run.configs.map(({ topology }) => topology))].map((name) => [name, new Grid(...run.size, name)]));
  const rules = run.rules.map(({ circuit, explanation }) => ({ circuit: new Circuit(circuit), script: explanation }));
  const matchings = run.matchings.map((part) => partnersOf(numbers(part)));
  const configs = run.configs.map(({ rule, matching, topology, about }) => (
    { ...rules[rule], family, grid: grids.get(topology), partners: matchings[matching], topology, about }
  ));
  const [ruler, names] = [new Ruler(run.ruler), [...family.arrays.keys()]];
  const stored = run.stored.map(({ position, config, arrays, noEvidence }) => {
    const named = new Map(arrays.map((part, index) => [names[index], slice(part)]));
    return { position, world: new World(configs[config], ruler.generation(position), named, noEvidence) };
  });
  const [checksums, ...counts] = run.columns.map(numbers);
  const checkpoints = run.checkpoints.map(([position, part]) => [position, slice(part)]);
  const { name, about, isPlain } = run;
  return { name, about, isPlain, opening: slice(run.opening), ruler, stored, checkpoints, checksums, counts, given: checksums.length - 1 };
}

/** From the partner of each cell that comes before its partner. */
function partnersOf(later) {
  const partners = new Int32Array(2 * later.length).fill(-1);
  for (let at = 0, pair = 0; at < partners.length; at++) {
    if (partners[at] < 0) partners[(partners[at] = later[pair++])] = at;
  }
  return partners;
}
