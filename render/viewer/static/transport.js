// Play, pause, Step and the other buttons under the board.

import { act, busy } from "./actions.js";
import { byId, element, number, plural, setText } from "./dom.js";
import { comparing, family, model, onChange, update } from "./model.js";

const SPEEDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 1000];
const DEFAULT_SPEED = 15;
// Up to this speed every Step is drawn, even if playing then falls behind.
const EVERY_STEP_DRAWN = 60;
// After a stall, play goes on from where it is and does not race to catch up.
const MAX_DEBT_SECONDS = 0.05;

let animation = null;
let owed = 0;

export function togglePlay() {
  update({ playing: !model.playing });
}

export function step(steps) {
  update({ playing: false });
  act({ type: "step", steps });
}

export function jump() {
  if (byId("jump").hidden) return;
  update({ playing: false });
  act({ type: "jump" });
}

const speed = () => Number(byId("speed").value);

function play(before) {
  animation = requestAnimationFrame((now) => {
    const earned = ((now - (before ?? now)) / 1000) * speed();
    owed = Math.min(owed + earned, 1 + speed() * MAX_DEBT_SECONDS);
    play(now);
    takeOwedSteps();
  });
}

async function takeOwedSteps() {
  // Rounding keeps one Step to a frame when the speed equals the screen's, despite jitter.
  const due = Math.round(owed);
  if (due < 1 || busy() || !model.playing) return;
  const [steps, frame] = [speed() <= EVERY_STEP_DRAWN ? 1 : due, animation];
  owed -= steps;
  await act({ type: "step", steps });
  // After an answer that missed its frame, waiting for the next would lose another.
  if (animation !== frame) setTimeout(takeOwedSteps);
}

function jumpLabel() {
  if (comparing()) return "First difference";
  return family().event && `Next ${family().event}`;
}

byId("speed").append(
  ...SPEEDS.map((value) => {
    const text = `${number(value)} ${plural(value, "Step")}/s`;
    return element("option", { value, selected: value === DEFAULT_SPEED }, text);
  }),
);
byId("play").onclick = togglePlay;
byId("step").onclick = () => step(1);
byId("back").onclick = () => step(-1);
byId("jump").onclick = jump;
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
  setText(byId("jump"), jumpLabel());
  byId("jump").hidden = !jumpLabel();
  // Not `disabled`, which would drop the keyboard's focus.
  byId("back").ariaDisabled = state.position === 0;
  byId("step").ariaDisabled = comparing() && state.position === state.end;
  byId("reset").classList.toggle("due", Boolean(state.awaitsReset));
});
