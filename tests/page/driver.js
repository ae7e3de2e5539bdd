// Lets a test send the page's back end the wishes that the front end would.

import { openPayload } from "../../render/page/static/payload.js";

const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

function answer(session, wish) {
  try {
    const state = session.act(wish);
    return {
      ...state,
      panes: state.panes.map((pane) => ({ ...pane, codes: hex(pane.codes) })),
      arrays: session.tapes.map(({ world }) => Object.fromEntries([...world.arrays].map(([name, bytes]) => [name, hex(bytes)]))),
      disagreements: session.tapes.map((tape) => tape.disagreement).filter((at) => at !== null),
      chart: session.chart(),
    };
  } catch (error) {
    return { refusal: error.message };
  }
}

globalThis.drive = async ([payload, wishes]) => {
  const { session } = await openPayload(payload);
  return JSON.stringify(wishes.map((wish) => answer(session, wish)));
};
