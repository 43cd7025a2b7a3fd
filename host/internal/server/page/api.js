// Requests to the server. The token lives only as long as the page.

import { explain } from "./messages.js";
import { t } from "./words.js";

let token = "";
let tokenHasWorked = false;
let askForToken;

/** Sets the function that gets a token from the user, when the server refuses the page's. It is given the key of the words that say why, if any. */
export function onRefusedToken(ask) {
  askForToken = ask;
}

/** Returns an error that say() puts in the page's language. */
const failure = (say, more) => Object.assign(new Error("the request failed"), { say, ...more });

/** Returns the function that says what went wrong. */
export const reasonOf = (error) => error.say ?? (() => t("cutShort"));

/** Returns the response, after waiting out a busy server or for a token. A refusal is thrown, with its cause. */
export async function request(path, { body, signal } = {}) {
  for (;;) {
    // A header holds ASCII only. An input method's wide letters mean the narrow ones, and any other character is just a wrong one.
    const sent = token;
    const headers = sent ? { Authorization: `Bearer ${sent.normalize("NFKC").trim().replace(/[^!-~]/g, "?")}` } : {};
    const response = await fetch(path, { method: body === undefined ? "GET" : "POST", body, headers, signal }).catch((error) => {
      throw signal?.aborted ? error : failure(() => t("unreachable"));
    });
    if (response.ok) {
      tokenHasWorked = true;
      return response;
    }
    const refusal = await response.json().catch(() => ({ error: response.statusText }));
    if (response.status === 429) {
      await new Promise((wake) => setTimeout(wake, 1000 * (Number(response.headers.get("Retry-After")) || 1)));
    } else if (response.status !== 401) {
      throw failure(() => explain(refusal.error), { cause: refusal.cause });
    } else if (sent === token) {
      token = await askForToken(tokenHasWorked ? "newToken" : sent && "wrongToken");
      tokenHasWorked = false;
    }
  }
}

export async function analyse(pipeline, text, signal) {
  const response = await request(`v1/pipelines/${encodeURIComponent(pipeline)}`, { body: JSON.stringify({ text }), signal });
  return response.json();
}

/** Calls take with each line of a reply in JSON Lines, as it arrives. */
export async function eachLine(response, take) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = piece.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    for (const line of lines) take(JSON.parse(line));
  }
}
