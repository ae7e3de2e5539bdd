// What the page knows: the back end's last answer, and the visitor's way of looking at it.

import { recall, remember } from "./memory.js";

const PREFERENCES = { tool: "inspect", color: true, deaths: false, speed: 15, kind: "" };

export const model = {
  catalog: null,
  state: null,
  playing: false,
  selected: null,
  /** The name of the Step whose outlines were asked for, if not the one that is told first. */
  outlined: null,
  ...PREFERENCES,
  ...recall("preferences"),
};

const listeners = [];

export function onChange(listener) {
  listeners.push(listener);
}

export function update(changes = {}) {
  Object.assign(model, changes);
  const names = Object.keys(PREFERENCES);
  if (names.some((name) => name in changes)) {
    remember("preferences", Object.fromEntries(names.map((name) => [name, model[name]])));
  }
  if (model.state) listeners.forEach((listener) => listener(model.state));
}

export const family = () => model.state.panes[0].family;
export const comparing = () => Boolean(model.state.comparison);
export const offered = (control) => model.state.offers.includes(control);

/** Inspecting a pair suspends painting, so it is one or the other. */
export const pairHidden = () => family().matched && model.tool === "paint";
export const paintingSuspended = () => family().matched && model.tool !== "paint";

export const inspectedCell = () => (model.playing || !model.selected || pairHidden() ? null : model.selected);

/** A pane's inspection, unless the visitor has moved on since it was asked for. */
export const inspectionOf = (pane) => (inspectedCell() ? pane.inspection : null);

/** Which of an inspection's Steps has its outlines drawn. */
export function outlinedStep({ steps }) {
  const drawable = steps.filter((step) => step.outlines.length);
  return drawable.find((step) => step.name === model.outlined) ?? drawable[0];
}
