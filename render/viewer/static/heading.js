// What is being viewed: the page's title and, for two replays, how they differ.

import { byId, definitions, element, number, setText, whenChanged } from "./dom.js";
import { comparing, family, onChange } from "./model.js";

function subtitle({ replay, branched, panes }) {
  if (comparing()) return `${panes[0].name} and ${panes[1].name}`;
  if (branched) return `A branch of ${replay}; the file is unchanged`;
  return replay ? `Replay of ${replay}` : family().summary;
}

function settingLine({ name, a, b, generation }) {
  const since = generation === null ? "" : `, from generation ${number(generation)}`;
  return [name, `${a} in A, ${b} in B${since}`];
}

const showVerdict = whenChanged((comparison) => {
  byId("verdict").hidden = !comparison;
  if (!comparison) return;
  const lines = comparison.settings.map(settingLine);
  byId("verdict").replaceChildren(element("h3", {}, comparison.verdict), definitions(lines));
});

onChange((state) => {
  const title = comparing() ? "Comparison" : family().title;
  document.body.classList.toggle("comparing", comparing());
  setText(document.querySelector("title"), `${title} – lifereplay`);
  setText(byId("title"), title);
  setText(byId("subtitle"), subtitle(state));
  byId("unsaved").hidden = !state.unsaved;
  showVerdict(state.comparison);
});
