// The scrubber, and the fetching of the chart that is drawn under it.

import { act } from "./actions.js";
import { COLORS, drawChart } from "./chart.js";
import { byId, number, setText, swatch, whenChanged } from "./dom.js";
import { family, model, onChange, update } from "./model.js";
import { report } from "./notices.js";
import { backEnd } from "./server.js";

const PLAYING_REFRESH_MS = 200;
const scrubber = byId("scrubber");
let chart = { series: [], edits: [], end: 0 };
let stale = false;
let fetching = false;
let charted = null;
// Where the visitor has dragged to, until the server has caught up with the last move.
let wanted = null;
let turns = 0;

const seek = () => ({ type: "seek", position: wanted });
const draw = () => model.state && drawChart(byId("chart"), chart, model.state.panes);
const rest = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

scrubber.oninput = async () => {
  const turn = ++turns;
  wanted = scrubber.valueAsNumber;
  update({ playing: false });
  await act(seek);
  if (turn === turns) wanted = null;
  update();
};

/** The server counts a long run over many requests, and the chart fills in from the left. */
async function refresh() {
  fetching = true;
  byId("timeline").ariaBusy = true;
  try {
    while (stale) {
      if (model.playing) await rest(PLAYING_REFRESH_MS);
      stale = false;
      chart = await backEnd.chart();
      stale ||= !chart.complete;
      draw();
      showKey(keyEntries());
    }
  } catch (error) {
    report(error);
  }
  fetching = false;
  byId("timeline").ariaBusy = false;
}

function keyEntries() {
  const runs = model.state.panes.filter((pane) => pane.letter);
  const entries = runs.map(({ letter, tint }) => [`population of ${letter}`, tint]);
  if (!runs.length) entries.push(["population", COLORS.population]);
  if (family().event) entries.push([`${family().event}s`, COLORS.event]);
  if (chart.edits.length) entries.push(["edits", COLORS.edit]);
  return entries;
}

const showKey = whenChanged((entries) => {
  byId("chart-key").replaceChildren(...entries.map(([label, color]) => swatch(label, color)));
});

new ResizeObserver(draw).observe(byId("chart"));

onChange((state) => {
  scrubber.max = state.end;
  if (wanted === null) scrubber.value = state.position;
  scrubber.ariaValueText = `Generation ${state.generation}`;
  setText(byId("axis-first"), number(state.firstGeneration));
  setText(byId("axis-last"), number(state.lastGeneration));
  byId("playhead").style.setProperty("--at", state.position / Math.max(state.end, 1));
  showKey(keyEntries());
  stale ||= state !== charted && (state.action !== "seek" || !chart.complete);
  charted = state;
  if (stale && !fetching) refresh();
});
