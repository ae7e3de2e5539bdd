// Walks through the run's events, of one kind or of all, or goes to two runs' first difference.

import { act } from "./actions.js";
import { byId, capitalized, option, whenChanged } from "./dom.js";
import { comparing, family, model, onChange, pairHidden, update } from "./model.js";

const kinds = () => Object.keys(family().events);

/** The chosen kind, or "" for all. */
function kind() {
  if (kinds().length === 1) return kinds()[0];
  return kinds().includes(model.kind) ? model.kind : "";
}

export function jump(backward = false) {
  if (!comparing() && !kinds().length) return;
  update({ playing: false, tool: pairHidden() ? "inspect" : model.tool });
  // Put together when its turn comes, so that it goes on from where the jump before it led.
  act(() => ({ type: "jump", kind: kind() || null, backward, cell: model.selected }));
}

const showKinds = whenChanged((names) => {
  const all = names.length > 1 ? [option("", "Events")] : [];
  byId("kind").replaceChildren(...all, ...names.map((name) => option(name, `${capitalized(name)}s`)));
});

byId("previous-event").onclick = () => jump(true);
byId("next-event").onclick = byId("first-difference").onclick = () => jump();
byId("kind").onchange = (event) => update({ kind: event.target.value });

onChange(() => {
  byId("events").hidden = comparing() || !kinds().length;
  byId("first-difference").hidden = !comparing();
  showKinds(kinds());
  if (byId("kind").value !== kind()) byId("kind").value = kind();
  byId("previous-event").ariaLabel = `Previous ${kind() || "event"}`;
  byId("next-event").ariaLabel = `Next ${kind() || "event"}`;
});
