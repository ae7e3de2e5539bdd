// Starts the page. Each module wires up its own part; they draw in the order of these imports.

import "./heading.js";
import "./toolbar.js";
import "./transport.js";
import "./boards.js";
import "./timeline.js";
import "./inspector.js";
import "./controls.js";
import "./files.js";
import "./keys.js";

import { look } from "./actions.js";
import { byId } from "./dom.js";
import { comparing, model, update } from "./model.js";
import { notify, report } from "./notices.js";
import { fetchJson } from "./server.js";

async function start() {
  model.catalog = await fetchJson("api/catalog");
  if (!(await look())) return;
  // A stray click should not edit a replay.
  if (model.state.replay || comparing()) update({ tool: "inspect" });
  if (model.state.notes?.length) notify(model.state.notes.join(" "));
  update({ selected: model.state.comparison?.cell ?? null });
}

// A server that was started again may hold something else altogether.
byId("retry").onclick = () => fetchJson("api/catalog").then(() => location.reload(), report);
// Another tab may have changed the world meanwhile.
addEventListener("focus", () => model.state && look());

start().catch(report);
