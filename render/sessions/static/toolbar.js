// The tools, the zoom buttons, the legend and the color switches.

import { camera } from "./camera.js";
import { byId, swatch, whenChanged } from "./dom.js";
import { model, offered, onChange, update } from "./model.js";

const ZOOM_FACTOR = 2;
const tools = document.querySelectorAll("button[data-tool]");

export function zoom(direction) {
  camera.zoomAt(camera.canvases[0], direction ? ZOOM_FACTOR ** direction : 0);
  if (model.selected && direction > 0) camera.centerOn(model.selected);
  update();
}

const showLegend = whenChanged((entries) => {
  byId("legend").replaceChildren(...entries.map(([label, color]) => swatch(label, color)));
});

for (const button of tools) button.onclick = () => update({ tool: button.dataset.tool });
byId("zoom-in").onclick = () => zoom(1);
byId("zoom-out").onclick = () => zoom(-1);
byId("zoom-fit").onclick = () => zoom(0);
for (const option of ["color", "deaths"]) {
  byId(option).onchange = (event) => update({ [option]: event.target.checked });
}

onChange(({ panes }) => {
  if (model.tool === "paint" && !offered("paint")) model.tool = "inspect";
  Object.assign(byId("boards").dataset, { tool: model.tool, zoomed: camera.zoom > 1 });
  for (const button of tools) button.ariaPressed = button.dataset.tool === model.tool;
  for (const option of ["color", "deaths"]) byId(option).checked = model[option];
  const hasOptional = (pane) => pane.family?.optional.length;
  byId("deaths-option").hidden = !panes.some(hasOptional);
  byId("deaths").disabled = !model.color;
  showLegend([...new Map(panes.flatMap((pane) => pane.legend))]);
});
