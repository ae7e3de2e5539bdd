// Play, pause, Step and the other buttons under the board.

import { act, busy, setPlaying } from "./actions.js";
import { byId, number, option, plural, setText } from "./dom.js";
import { comparing, model, offered, onChange, update } from "./model.js";

const SPEEDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 1000];
// Up to this speed every Step is drawn, even if playing then falls behind.
const EVERY_STEP_DRAWN = 60;
// After a stall, play goes on from where it is and does not race to catch up.
const MAX_DEBT_SECONDS = 0.05;

let animation = null;
let owed = 0;
let wasPlaying = false;

export const togglePlay = () => setPlaying(!model.playing);

export function step(steps) {
  update({ playing: false });
  act({ type: "step", steps });
}

export function undo() {
  if (offered("undo")) act({ type: "undo" });
}

function play(before) {
  animation = requestAnimationFrame((now) => {
    const earned = ((now - (before ?? now)) / 1000) * model.speed;
    owed = Math.min(owed + earned, 1 + model.speed * MAX_DEBT_SECONDS);
    play(now);
    takeOwedSteps();
  });
}

async function takeOwedSteps() {
  // Rounding keeps one Step to a frame when the speed equals the screen's, despite jitter.
  const due = Math.round(owed);
  if (due < 1 || busy() || !model.playing) return;
  const [steps, frame] = [model.speed <= EVERY_STEP_DRAWN ? 1 : due, animation];
  owed -= steps;
  await act({ type: "step", steps });
  // After an answer that missed its frame, waiting for the next would lose another.
  if (animation !== frame) setTimeout(takeOwedSteps);
}

byId("speed").append(...SPEEDS.map((value) => option(value, `${number(value)} ${plural(value, "Step")}/s`)));
byId("speed").value = model.speed;
byId("speed").onchange = (event) => update({ speed: Number(event.target.value) });
// Pressing the button commits a typed rule, which may pause the run before the click is over.
byId("play").onpointerdown = () => (wasPlaying = model.playing);
byId("play").onclick = ({ detail: clicks }) => setPlaying(!(clicks ? wasPlaying : model.playing));
byId("step").onclick = () => step(1);
byId("back").onclick = () => step(-1);
byId("undo").onclick = undo;
byId("return").onclick = () => act({ type: "return" });
byId("reset").onclick = () => act({ type: "reset" });
byId("clear").onclick = () => act({ type: "clear" });

onChange((state) => {
  if (model.playing && animation === null) {
    owed = 1;
    play(null);
  }
  if (!model.playing && animation !== null) {
    cancelAnimationFrame(animation);
    animation = null;
  }
  setText(byId("play"), model.playing ? "Pause" : "Play");
  // Not `disabled`, which would drop the keyboard's focus.
  byId("back").ariaDisabled = state.position === 0;
  byId("step").ariaDisabled = comparing() && state.position === state.end;
  byId("undo").ariaDisabled = !state.undoable;
  byId("reset").classList.toggle("due", Boolean(state.awaitsReset));
});
