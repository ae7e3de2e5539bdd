// Keeps `#at=G&cell=X,Y` in the address, and goes where such an address says.

import { act } from "./actions.js";
import { camera } from "./camera.js";
import { model, onChange, update } from "./model.js";
import { notify } from "./notices.js";

// Browsers refuse a page that rewrites its address much more often.
const REWRITE_MS = 350;
let following = false;
let resting = false;

async function goToAddress(keepGeneration = false) {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const [at, cell] = [/^\d+$/.exec(wanted.get("at")), /^(\d+),(\d+)$/.exec(wanted.get("cell"))];
  following = false;
  if (at && !keepGeneration && Number(at[0]) !== model.state.generation) {
    await act({ type: "go", generation: Number(at[0]) });
  }
  if (cell) select(cell.slice(1).map(Number), keepGeneration ? model.tool : "inspect");
  following = true;
  rewrite();
}

function select(cell, tool) {
  if (!camera.holds(cell)) return notify(`Cell ${cell} is not on this board.`, "error");
  camera.reveal(cell);
  update({ selected: cell, playing: false, tool });
}

function rewrite() {
  const hash = `#at=${model.state.generation}${model.selected ? `&cell=${model.selected}` : ""}`;
  if (!following || resting || hash === location.hash) return;
  try {
    history.replaceState(null, "", hash);
  } catch {
    following = false; // A page inside a notebook has no address of its own.
  }
  resting = true;
  setTimeout(() => {
    resting = false;
    rewrite();
  }, REWRITE_MS);
}

export function followAddress() {
  addEventListener("hashchange", () => goToAddress());
  // After a reload, a back end that remembers where it stood knows better than the address.
  const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
  return goToAddress(reloaded && model.state.revision > 0);
}

onChange(rewrite);
