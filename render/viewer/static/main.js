// Starts the page. Each module wires up its own part; they draw in the order of these imports.

import "./heading.js";
import "./toolbar.js";
import "./transport.js";
import "./boards.js";
import "./timeline.js";
import "./inspector.js";
import "./controls.js";
import "./keys.js";

import { busy, look } from "./actions.js";
import { resumeDownload } from "./files.js";
import { comparing, model, update } from "./model.js";
import { notify, report } from "./notices.js";
import { backEnd } from "./server.js";

async function start() {
  model.catalog = await backEnd.catalog();
  if (!(await look())) return;
  // A stray click should not edit a replay.
  if (model.state.replay || comparing()) update({ tool: "inspect" });
  if (model.state.notes?.length) notify(model.state.notes.join(" "));
  update({ selected: model.state.comparison?.cell ?? null });
  backEnd.watch((revision) => revision !== model.state.revision && !busy() && look());
  resumeDownload();
}

start().catch(report);
