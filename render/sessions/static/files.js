// Opening a pattern file, and downloading the run.

import { act, look, sight } from "./actions.js";
import { byId, element } from "./dom.js";
import { model, offered } from "./model.js";
import { recall, remember } from "./memory.js";
import { notify, report } from "./notices.js";
import { backEnd } from "./server.js";

const KINDS = ["replay", "gif"];
const KEEP_FILE_MS = 60_000;
let leaving = false;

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

async function download(kind) {
  const button = byId(`download-${kind}`);
  if (button.ariaDisabled === "true") return;
  button.ariaDisabled = true;
  notify("Preparing the download…");
  remember(button.id, true);
  try {
    await look(); // Edits that are still on their way belong in the file.
    const { file, name, note, receipt } = await backEnd.download(kind, sight());
    save(file, name);
    notify(note);
    if (receipt !== null) act({ type: "received", receipt });
  } catch (error) {
    report(error);
  }
  // Leaving the page cuts the request, and a reload must still find the download wanted.
  if (!leaving) remember(button.id, false);
  button.ariaDisabled = false;
}

function save(file, name) {
  const href = URL.createObjectURL(file);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
}

/** Asks again for whatever a reload cut short. */
export const resumeDownload = () => KINDS.filter((kind) => recall(`download-${kind}`)).forEach(download);

addEventListener("beforeunload", () => void (leaving = true));

const picker = byId("pattern-file");
byId("open-pattern").onclick = () => picker.click();
picker.onchange = () => {
  const [file] = picker.files;
  if (file) openPattern(file).catch(report);
  picker.value = ""; // Lets the same file be chosen again.
};

document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  const { files } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault();
  if (!model.state) return;
  if (!offered("files")) notify("This run cannot be edited, so it takes no pattern.", "error");
  else if (files.length > 1) notify(`${files.length} files were dropped; drop one at a time.`, "error");
  else openPattern(files[0]).catch(report);
});

for (const kind of KINDS) byId(`download-${kind}`).onclick = () => download(kind);
