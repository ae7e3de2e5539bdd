// What is being viewed: the page's title, the controls on offer and how two replays differ.

import { byId, definitions, element, number, setText, whenChanged } from "./dom.js";
import { comparing, family, offered, onChange } from "./model.js";

function subtitle({ replay, position, panes, whereabouts }) {
  if (whereabouts) return whereabouts;
  if (comparing()) return `${panes[0].name} and ${panes[1].name}`;
  if (!replay) return family().summary;
  if (replay.branched) return `A branch of ${replay.name}; the file is unchanged`;
  if (position <= replay.end) return `Replay of ${replay.name}`;
  return `Past the end of ${replay.name}, which stops at generation ${number(replay.lastGeneration)}`;
}

function settingLine({ name, a, b, generation }) {
  const since = generation === null ? "" : `, from generation ${number(generation)}`;
  return [name, `${a} in A, ${b} in B${since}`];
}

const showVerdict = whenChanged((comparison) => {
  byId("verdict").hidden = !comparison;
  if (!comparison) return;
  const lines = comparison.settings.map(settingLine);
  byId("verdict").replaceChildren(element("h2", {}, comparison.verdict), definitions(lines));
});

/** Settings that cannot be changed here, as sections of labelled lines. */
const showAbout = whenChanged((sections) => {
  byId("about").hidden = !sections;
  const section = ([title, lines]) => [element("h2", {}, title), definitions(lines)];
  byId("about").replaceChildren(...(sections ?? []).flatMap(section));
});

onChange((state) => {
  const title = comparing() ? "Comparison" : family().title;
  document.body.classList.toggle("comparing", comparing());
  for (const node of document.querySelectorAll("[data-offer]")) node.hidden = !offered(node.dataset.offer);
  setText(document.querySelector("title"), `${title} – lifereplay`);
  setText(byId("title"), title);
  setText(byId("subtitle"), subtitle(state));
  byId("unsaved").hidden = !state.unsaved;
  showVerdict(state.comparison);
  showAbout(state.about);
});
