// Opening a pattern file, and downloading the run.

import { act, look, sight } from "./actions.js";
import { byId, element } from "./dom.js";
import { comparing, model } from "./model.js";
import { notify, report } from "./notices.js";
import { fetchJson } from "./server.js";

const SAVE_CHECK_MS = 500;

async function openPattern(file) {
  const limit = model.catalog.maxUpload;
  if (/\.(h5|hdf5)$/i.test(file.name)) {
    throw new Error(`${file.name} is a replay, not a pattern; open it with lifereplay view`);
  }
  if (file.size > limit) {
    const remedy = "open it with lifereplay view --pattern";
    throw new Error(`${file.name} is larger than ${limit / 1e6} MB; ${remedy}`);
  }
  await act({ type: "upload", name: file.name, data: await base64Of(file) });
}

function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(";base64,")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read; choose it again`));
    reader.readAsDataURL(file);
  });
}

async function download(button, kind) {
  if (button.ariaDisabled === "true") return;
  button.ariaDisabled = true;
  notify("Preparing the download…");
  try {
    await look(); // Edits that are still on their way belong in the file.
    const { url, note } = await fetchJson("api/download", { kind, sight: sight() });
    element("a", { href: url, download: "" }).click();
    notify(note);
    watchDelivery().catch(report);
  } catch (error) {
    report(error);
  }
  button.ariaDisabled = false;
}

/** Edits count as saved only once the server has sent the whole file. */
async function watchDelivery() {
  do {
    await new Promise((resolve) => setTimeout(resolve, SAVE_CHECK_MS));
  } while ((await look()) && model.state.sending);
}

const picker = byId("pattern-file");
byId("open-pattern").onclick = () => picker.click();
picker.onchange = () => {
  const [file] = picker.files;
  if (file) openPattern(file).catch(report);
  picker.value = ""; // Lets the same file be chosen again.
};

document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  const [file] = event.dataTransfer.files;
  if (!file) return;
  event.preventDefault();
  if (!model.state) return;
  if (comparing()) notify("A comparison cannot be edited.");
  else openPattern(file).catch(report);
});

for (const kind of ["replay", "gif"]) {
  const button = byId(`download-${kind}`);
  button.onclick = () => download(button, kind);
}
