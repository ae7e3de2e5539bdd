// Sends the visitor's actions one at a time and in order, and keeps the picture up to date.

import { camera } from "./camera.js";
import { inspectedCell, model, onChange, update } from "./model.js";
import { askToDiscard, forgetError, forgetNotice, notify, report } from "./notices.js";
import { backEnd, Refusal, ServerGone } from "./server.js";

const LOOK = { type: "look" };
const queue = [];
let lastSight = null;
let playsBegun = 0;

export const busy = () => queue.length > 0;

export function setPlaying(playing) {
  playsBegun += playing;
  update({ playing });
}

export function sight() {
  const { color, deaths } = model;
  return { color, deaths, inspect: inspectedCell(), ...camera.extent() };
}

/**
 * Resolves to whether the action was carried out. `action` may be a function, which is called
 * when its turn comes; if that same function is already waiting, it is not queued again.
 * It returns null when there is nothing left to send.
 */
export function act(action, onRefusal = report) {
  const waiting = queue.slice(1).at(-1);
  if (waiting?.action === action && typeof action === "function") return waiting.done;
  const job = { action, onRefusal, playsBegun };
  job.done = new Promise((resolve) => (job.resolve = resolve));
  if (queue.push(job) === 1) drain();
  return job.done;
}

export const look = () => act(() => LOOK);

async function drain() {
  document.body.toggleAttribute("data-busy", true);
  while (busy()) {
    queue[0].resolve(await attempt(queue[0]));
    await null; // Its sender hears the result before the next action is put together.
    queue.shift();
  }
  document.body.toggleAttribute("data-busy", false);
  lookIfStale();
}

async function attempt({ action, onRefusal, playsBegun: playsBefore }) {
  const message = typeof action === "function" ? action() : action;
  try {
    if (!message) return true;
    const state = await sendWithConsent(message);
    if (state) adopt(state, message, playsBegun > playsBefore);
    return Boolean(state) && !state.effect.overtaken;
  } catch (error) {
    if (error instanceof ServerGone || message.type === "step") update({ playing: false });
    if (error instanceof Refusal) onRefusal(error);
    else if (!(error instanceof ServerGone)) reportError(error); // A bug of ours, for the console.
    return false;
  }
}

async function sendWithConsent(action) {
  try {
    return await send(action, false);
  } catch (error) {
    if (!error.needsConsent) throw error;
    return (await askToDiscard(error.message)) ? send(action, true) : null;
  }
}

function send(action, discard) {
  const seen = sight();
  lastSight = JSON.stringify(seen);
  return backEnd.act({ action, discard, sight: seen, revision: model.state?.revision });
}

/** `playedSince`: Play was pressed after the action was asked for, and so outranks its pause. */
function adopt(state, action, playedSince) {
  const resized = state.width !== model.state?.width || state.height !== model.state?.height;
  if (resized) camera.reset(state.width, state.height);
  const { note, pause, select, overtaken } = state.effect;
  // What still waits was meant for a state that another window has replaced.
  if (overtaken) queue.splice(1).forEach((job) => job.resolve(false));
  if (note) notify(note);
  else if (model.state?.whereabouts && !state.whereabouts) forgetNotice();
  else if (action !== LOOK && !model.playing) forgetError();
  if (select) camera.reveal(select);
  state.action = action.type;
  update({
    state,
    playing: model.playing && (playedSince || !pause) && !overtaken,
    outlined: select ? null : model.outlined,
    selected: select ?? (resized ? null : model.selected),
  });
}

function lookIfStale() {
  if (model.state && !busy() && JSON.stringify(sight()) !== lastSight) look();
}

onChange(lookIfStale);
