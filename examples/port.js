// Mutual Aid, Switchboard and totalistic Life, written from docs/automata.md.
// Check it with: lifereplay conform mutual-aid -- node examples/port.js

function neighborCounts(cells, { width, height }, wraps) {
  const counts = new Uint8Array(cells.length);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++)
      for (let dy = -1; dy <= 1; dy++)
        for (let dx = -1; dx <= 1; dx++) {
          let nx = x + dx, ny = y + dy;
          if (wraps) { nx = (nx + width) % width; ny = (ny + height) % height; }
          const inside = nx >= 0 && nx < width && ny >= 0 && ny < height;
          if (inside && (dx || dy)) counts[y * width + x] += cells[ny * width + nx];
        }
  return counts;
}

function life(previous, request, rule = request.rules.rule) {
  const [birth, survival] = rule.split("/").map((part) => [...part.slice(1)].map(Number));
  const count = neighborCounts(previous, request, request.topology === "torus");
  const board = previous.map((alive, i) => (alive ? survival : birth).includes(count[i]));
  const outcome = previous.map((alive, i) => (alive ? (board[i] ? 1 : 3) : 2 * board[i]));
  return { board, evidence: { previous, count, outcome } };
}

function mutualAid(previous, request) {
  const { rules, topology } = request;
  const { board: proposal, evidence } = life(previous, request, "B3/S23");
  const forecast = neighborCounts(proposal, request, topology === "torus");
  const board = previous.map((alive, i) => {
    const supportOn = alive ? rules.support_survival : rules.support_birth;
    const drainOn = alive ? rules.drain_survival : rules.drain_birth;
    if (supportOn && forecast[i] >= rules.support_min) return 1;
    if (drainOn && forecast[i] <= rules.drain_max) return 0;
    return proposal[i];
  });
  const outcome = board.map((alive, i) => (alive === proposal[i] ? evidence.outcome[i] : 5 - alive));
  return { board, evidence: { ...evidence, proposal, forecast, outcome } };
}

function switchboard(previous, request, step) {
  const { rules, matching, topology } = request;
  const trigger_count = neighborCounts(previous, request, topology === "torus");
  const commands = (i) => rules.trigger_counts.includes(trigger_count[i]);
  const trigger = previous.map((_, i) => {
    if (rules.mode === "periodic") return step % rules.interval === 0 ? 4 : 0;
    return commands(i) + 2 * commands(matching[i]);
  });
  const exchanged = previous.map((alive, i) => (trigger[i] ? previous[matching[i]] : alive));
  const swapped = previous.map((alive, i) => alive !== exchanged[i]);
  const { board, evidence } = life(exchanged, request, rules.rule);
  const outcome = evidence.outcome.map((kind, i) => (kind === 1 && swapped[i] ? 4 : kind));
  const arrays = { previous, trigger_count, trigger, swapped, exchanged, outcome };
  return { board, evidence: { ...evidence, ...arrays } };
}

const families = {
  life: (board, request) => life(board, request),
  "mutual-aid": mutualAid,
  switchboard,
};
const digits = (cells) => Buffer.from(cells.map((value) => value + 48)).toString();

function answer(request) {
  if (!families[request.family]) return { skip: "unknown family" };
  if (/[^BS/\d]/.test(request.rules.rule ?? "")) return { skip: "the rule is not totalistic" };
  let last = { board: new Uint8Array(Buffer.from(request.board)).map((code) => code - 48) };
  for (let done = 0; done < request.steps; done++)
    last = families[request.family](last.board, request, request.generation + done + 1);
  const evidence = Object.entries(last.evidence).map(([name, cells]) => [name, digits(cells)]);
  return { board: digits(last.board), evidence: Object.fromEntries(evidence) };
}

require("readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => console.log(JSON.stringify(answer(JSON.parse(line)))));
