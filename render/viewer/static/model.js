// What the page knows: the server's last answer, and the visitor's way of looking at it.

export const model = {
  catalog: null,
  state: null,
  playing: false,
  tool: "paint",
  color: true,
  deaths: false,
  selected: null,
};

const listeners = [];

export function onChange(listener) {
  listeners.push(listener);
}

export function update(changes = {}) {
  Object.assign(model, changes);
  if (model.state) listeners.forEach((listener) => listener(model.state));
}

export const family = () => model.catalog.families[model.state.panes[0].family];
export const comparing = () => Boolean(model.state.comparison);

/** A pair is inspected only with the Inspect tool, because that suspends painting. */
export const awaitsInspectTool = () => !comparing() && family().matched && model.tool !== "inspect";
export const paintingSuspended = () => family().matched && model.tool === "inspect";

export function inspectedCell() {
  return model.playing || !model.selected || awaitsInspectTool() ? null : model.selected;
}

/** A pane's inspection, unless the visitor has moved on since it was asked for. */
export const inspectionOf = (pane) => (inspectedCell() ? pane.inspection : null);
