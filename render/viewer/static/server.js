// Requests to the server, and the forms that its answers take.

import { byId } from "./dom.js";

export class ServerGone extends Error {}

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.needsConsent = status === 409;
  }
}

async function request(url, body) {
  const options = body && { method: "POST", body: JSON.stringify(body) };
  let response, bytes;
  try {
    response = await fetch(url, options);
    bytes = new Uint8Array(await response.arrayBuffer());
  } catch {
    byId("gone").hidden = false;
    throw new ServerGone();
  }
  byId("gone").hidden = true;
  if (response.ok) return bytes;
  const explained = response.headers.get("content-type") === "application/json";
  const unexplained = "the server failed; its terminal shows why";
  throw new Refusal(explained ? parse(bytes).error : unexplained, response.status);
}

const parse = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

export const fetchJson = async (url, body) => parse(await request(url, body));

/** The answer is the JSON's length in four bytes, the JSON, then each pane's color codes. */
export async function fetchState(body) {
  const bytes = await request("api/act", body);
  let offset = 4 + new DataView(bytes.buffer).getUint32(0);
  const state = parse(bytes.subarray(4, offset));
  for (const pane of state.panes) {
    pane.codes = bytes.subarray(offset, (offset += pane.width * pane.height));
  }
  return state;
}
