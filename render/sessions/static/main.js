// Starts the page. Each module wires up its own part; they draw in the order of these imports.

import "./heading.js";
import "./toolbar.js";
import "./transport.js";
import "./events.js";
import "./boards.js";
import "./timeline.js";
import "./inspector.js";
import "./controls.js";
import "./keys.js";

import { busy, look } from "./actions.js";
import { followAddress } from "./address.js";
import { resumeDownload } from "./files.js";
import { model, update } from "./model.js";
import { notify, report } from "./notices.js";
import { backEnd } from "./server.js";

async function start() {
  model.catalog = await backEnd.catalog();
  update(model.catalog.preferences);
  if (!(await look())) return;
  if (model.state.notes?.length) notify(model.state.notes.join(" "));
  update({ selected: model.catalog.cell ?? model.state.comparison?.cell ?? null });
  followAddress();
  backEnd.watch((revision) => revision !== model.state.revision && !busy() && look());
  resumeDownload();
}

start().catch(report);
