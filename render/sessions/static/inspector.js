// The written explanation of the selected cell, with close-ups of what it depends on.

import { closeup } from "./closeup.js";
import { byId, capitalized, definitions, element, number, swatch, whenChanged } from "./dom.js";
import { inspectionOf, model, onChange, outlinedStep, pairHidden, update } from "./model.js";

const EDIT_NEXT = "An edit comes next. Step applies that edit, and not this forecast.";

/** `rival` is the other run's inspection in a comparison. */
function explanation({ letter, colors, inspection, editNext }, rival) {
  const { title, headline, event, steps } = inspection;
  const drawn = outlinedStep(inspection);
  const views = drawn.closeups.map((view) => closeup(view, colors, drawn.outlines));
  const rank = event && `${capitalized(event.kind)} ${number(event.number)} of ${number(event.of)}`;
  const picture = [element("div", { className: "closeup" }, ...views, outlineKey(drawn)), outlineChoice(steps, drawn)];
  const [first, ...later] = steps.map((step) => account(step, rival?.steps.find(({ name }) => name === step.name)));
  return element(
    "article",
    {},
    element("h3", {}, letter ? `${letter}: ${title}` : title),
    element("p", { className: "headline" }, headline),
    element("p", { className: "rank" }, rank && !rival ? `${rank} in this generation` : ""),
    element("p", { className: "warning" }, editNext ? EDIT_NEXT : ""),
    // In a comparison the marked lines are the news.
    ...(rival ? [first, picture, ...later] : [picture, first, ...later]).flat(),
  );
}

function outlineKey({ outlines }) {
  const entry = ({ label, color, dashed }) => swatch(label, color, dashed ? "outline dashed" : "outline");
  return element("ul", { className: "swatches" }, ...outlines.map(entry).reverse());
}

function outlineChoice(steps, drawn) {
  const button = ({ name }) =>
    element("button", { ariaPressed: name === drawn.name, onclick: () => outline(name) }, name);
  const buttons = steps.filter((step) => step.outlines.length).map(button);
  const choice = element("div", { className: "segments", role: "group", ariaLabel: "Outlines" }, ...buttons);
  return element("div", { className: "outlined" }, "Outlines of the", choice);
}

function outline(name) {
  update({ outlined: name });
  // The panel has been built anew, and the keyboard must keep its place in it.
  document.querySelector('.outlined [aria-pressed="true"]').focus({ preventScroll: true });
}

function account({ heading, lines }, rivalStep) {
  const theirs = new Map(rivalStep?.lines);
  // A line that the other run lacks, as when it has no evidence, is not known to differ.
  const differs = ([label, text]) => (theirs.get(label) ?? text) !== text;
  return [element("h4", {}, heading), definitions(lines, differs)];
}

function advice() {
  const cell = model.selected && `Cell ${model.selected} is selected.`;
  if (model.playing) return [`${cell ?? ""} Pause to inspect a cell.`.trim()];
  if (pairHidden()) {
    const enter = cell ? `${cell} Enter paints or erases it. ` : "";
    return [`${enter}Inspect shows a cell’s counterpart and suspends painting.`, "Inspect a pair"];
  }
  if (cell) return [cell];
  if (model.tool === "inspect") return ["Click or tap a cell, or press an arrow key, to see what happens to it and why."];
  return ["See what happens to a cell, and why.", "Inspect a cell"];
}

function beginInspecting() {
  const { width, height } = model.state;
  update({ tool: "inspect", selected: model.selected ?? [width >> 1, height >> 1] });
  document.querySelector("#boards canvas").focus({ preventScroll: true });
}

const show = whenChanged(({ panes, text, invitation }) => {
  const words = [element("p", {}, text)];
  if (invitation) words.push(element("button", { onclick: beginInspecting }, invitation));
  const articles = panes.map((pane) => explanation(pane, panes.find((other) => other !== pane)?.inspection));
  byId("inspection").replaceChildren(...(panes.length ? articles : words));
});

onChange((state) => {
  const [text, invitation] = advice();
  const needed = ({ letter, colors, inspection, editNext }) => ({ letter, colors, inspection, editNext });
  show({ panes: state.panes.filter(inspectionOf).map(needed), text, invitation, outlined: model.outlined });
});
