// Passing messages, and the question before unsaved edits are lost.

import { byId } from "./dom.js";
import { ServerGone } from "./server.js";

const SHORTEST_MS = 3000;
const MS_PER_CHARACTER = 50;
let timer;

export const sentence = (text) => `${text}${/[.?…]$/.test(text) ? "" : "."}`;

export function notify(text, className = "") {
  Object.assign(byId("notice"), { textContent: text, className });
  clearTimeout(timer);
  const shownFor = SHORTEST_MS + text.length * MS_PER_CHARACTER;
  timer = setTimeout(forgetNotice, shownFor);
}

export function forgetNotice() {
  byId("notice").replaceChildren();
}

export function forgetError() {
  if (byId("notice").className === "error") forgetNotice();
}

export function report(error) {
  if (!(error instanceof ServerGone)) notify(sentence(error.message), "error");
}

export function askToDiscard(reason) {
  const dialog = byId("confirm");
  byId("confirm-text").textContent = reason;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "discard");
  });
}
