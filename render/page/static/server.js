// Takes the place of the viewer's server.js: the same back end, with the run inside the page.

import { byId, setText } from "../../sessions/static/dom.js";
import { openPayload } from "./payload.js";
import { Refusal, say } from "./words.js";

const UNREADABLE =
  "This page cannot read its run. The file is cut short or damaged, or the browser is older than 2023.";

export class ServerGone extends Error {}
export { Refusal };

let opened;

export const backEnd = {
  async catalog() {
    try {
      opened = await openPayload(byId("payload").textContent);
    } catch {
      warn(UNREADABLE);
      throw new ServerGone();
    }
    return opened.catalog;
  },

  async act(wish) {
    const state = opened.session.act(wish);
    const generation = opened.session.tapes.map((tape) => tape.disagreement).find((at) => at !== null);
    if (generation !== undefined) warn(say("disagrees", { generation }));
    return { ...state, notes: opened.notes };
  },

  chart: async () => opened.session.chart(),

  /** No other window can change this page. */
  watch() {},
};

function warn(text) {
  setText(byId("gone"), text);
  byId("gone").hidden = false;
}
