// The back end. Every request is made here, so that another back end can take this file's place.

import { byId, setText } from "./dom.js";

const WATCH_MS = 500;
const GONE =
  "The viewer’s server is not answering. If lifereplay view was stopped, it has saved any edits " +
  "as a replay and printed its name.";
const REPLACED =
  "The command that served this page has gone, and a different one now has its port. " +
  "Open the address that the new one printed.";

export class ServerGone extends Error {}

export class Refusal extends Error {
  constructor(message, needsConsent = false) {
    super(message);
    this.needsConsent = needsConsent;
  }
}

export const backEnd = {
  /** The families, and what the settings can be. */
  catalog: () => request("catalog", null, json),

  /** Takes `{action, sight, discard, revision}`, and gives the state that it leads to. */
  act: (wish) => request("act", wish, async (response) => stateIn(await response.arrayBuffer())),

  /** The timeline's counts, as far as they are known. */
  chart: () => request("chart", {}, json),

  /** Gives the whole `file` with its `name`, a `note` and the `receipt` to send back for it. */
  download: (kind, sight) =>
    request("download", { kind, sight }, async (response) => ({
      ...JSON.parse(response.headers.get("x-download")),
      file: await response.blob().catch(() => {
        throw new Refusal("The download was cut short, so nothing was saved; try again");
      }),
    })),

  /** Keeps telling `listener` the state's revision, which another window may raise. */
  async watch(listener) {
    // Asked afresh each time: a browser allows too few open requests for one in each of many tabs.
    await request("revision", null, json).then(listener, () => {});
    setTimeout(backEnd.watch, WATCH_MS, listener);
  },
};

const json = (response) => response.json();

async function request(name, body, read) {
  try {
    const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
    const response = await fetch(`api/${name}`, options);
    if ([403, 404].includes(response.status)) throw new ServerGone(REPLACED);
    byId("gone").hidden = true;
    if (!response.ok) throw await refusalIn(response);
    return await read(response);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    setText(byId("gone"), error instanceof ServerGone ? error.message : GONE);
    byId("gone").hidden = false;
    throw new ServerGone();
  }
}

async function refusalIn(response) {
  const explained = response.headers.get("content-type") === "application/json";
  if (!explained) return new Refusal("The server failed; its terminal shows why");
  return new Refusal((await response.json()).error, response.status === 409);
}

/** An answer is the JSON's length in four bytes, the JSON, then each pane's color codes. */
function stateIn(buffer) {
  const bytes = new Uint8Array(buffer);
  let offset = 4 + new DataView(buffer).getUint32(0);
  const state = JSON.parse(new TextDecoder().decode(bytes.subarray(4, offset)));
  for (const pane of state.panes) {
    pane.codes = bytes.subarray(offset, (offset += pane.width * pane.height));
  }
  return state;
}
