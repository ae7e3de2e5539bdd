// Answers conformance requests with the page's interpreter. Each brings its rule's circuit.

import { Circuit } from "../../render/page/static/circuit.js";
import { Grid } from "../../render/page/static/grid.js";
import { packedOf, planeWhere } from "../../render/page/static/planes.js";
import { World } from "../../render/page/static/world.js";

const grids = new Map();

function reply({ circuit, arrays, width, height, topology, matching, board, generation, steps }) {
  const key = `${width} ${height} ${topology}`;
  const grid = grids.get(key) ?? grids.set(key, new Grid(width, height, topology)).get(key);
  const config = { grid, partners: matching, circuit: new Circuit(circuit), family: { arrays: new Map(arrays) } };
  const packed = packedOf([planeWhere(grid.cells, (at) => board[at] === "1")], 1, grid.cells);
  const world = World.bare(config, generation, packed, "").step(steps);
  const digits = (name) => Buffer.from(world.cells(name).map((value) => value + (value < 10 ? 48 : 87))).toString();
  const [[, next], ...evidence] = arrays.map(([name]) => [name, digits(name)]);
  return { board: next, evidence: Object.fromEntries(evidence) };
}

require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => console.log(JSON.stringify(reply(JSON.parse(line)))));
