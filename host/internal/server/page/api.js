// Requests to the server. The token lives only as long as the page.

import { t } from "./words.js";

let token = "";

export function setToken(value) {
  token = value.trim();
}

/** Returns the response, after waiting out a busy server. A refusal is thrown, with its status and cause. */
export async function request(path, { body, signal } = {}) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  for (;;) {
    const response = await fetch(path, { method: body === undefined ? "GET" : "POST", body, headers, signal }).catch((error) => {
      throw signal?.aborted ? error : new Error(t("unreachable"));
    });
    if (response.ok) return response;
    const refusal = await response.json().catch(() => ({ error: response.statusText }));
    if (response.status !== 429) throw Object.assign(new Error(refusal.error), { status: response.status, cause: refusal.cause });
    await new Promise((wake) => setTimeout(wake, 1000 * (Number(response.headers.get("Retry-After")) || 1)));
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
