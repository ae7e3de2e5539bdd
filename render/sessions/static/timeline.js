// The scrubber, and the fetching of the chart that is drawn under it.

import { act } from "./actions.js";
import { COLORS, drawChart } from "./chart.js";
import { byId, number, setText, swatch, whenChanged } from "./dom.js";
import { model, onChange, update } from "./model.js";
import { notify, report } from "./notices.js";
import { backEnd } from "./server.js";

const PLAYING_REFRESH_MS = 200;
const scrubber = byId("scrubber");
let chart = { series: [], edits: [], end: 0 };
let stale = false;
let fetching = false;
let charted = null;
// Where the visitor has dragged to, until the back end has caught up with the last move.
let wanted = null;
let turns = 0;

const seek = () => ({ type: "seek", position: wanted });
const eventColors = () => Object.assign({}, ...model.state.panes.map((pane) => pane.family?.events));
const share = (position) => position / Math.max(model.state.end, 1);
const draw = () => model.state && drawChart(byId("chart"), chart, model.state.panes, eventColors());
const rest = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

scrubber.oninput = async () => {
  const turn = ++turns;
  wanted = scrubber.valueAsNumber;
  update({ playing: false });
  await act(seek);
  if (turn === turns) wanted = null;
  update();
};

// Not a form, since a sandboxed frame submits none.
byId("generation").onkeydown = ({ key }) => void (key === "Enter" && goToTyped());
byId("generation").onblur = goToTyped;

function goToTyped() {
  const typed = byId("generation").value.replace(/[\s,]/g, "");
  if (!typed) return;
  byId("generation").value = "";
  byId("generation").blur();
  if (!/^\d{1,15}$/.test(typed)) return notify("Type a generation as a whole number, such as 120.", "error");
  update({ playing: false });
  act({ type: "go", generation: Number(typed) });
}

/** The back end counts a long run over many requests, and the chart fills in from the left. */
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
  for (const [kind, color] of Object.entries(eventColors())) entries.push([`${kind}s`, color ?? COLORS.event]);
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
  byId("playhead").style.setProperty("--at", share(state.position));
  const { replay } = state;
  byId("past-end").hidden = !replay || replay.branched || state.end <= replay.end;
  if (replay) byId("past-end").style.setProperty("--at", share(replay.end));
  showKey(keyEntries());
  stale ||= state !== charted && (state.action !== "seek" || !chart.complete);
  charted = state;
  if (stale && !fetching) refresh();
});
