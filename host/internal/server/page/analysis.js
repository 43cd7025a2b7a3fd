// @ts-check
// A document of the API, as the views take it.

import { Layer, toMap } from "./layers.js";

/**
 * @import { Analysis, Span, Spec, Value } from "./layers.js"
 * @typedef {object} Pipeline as GET /v1/pipelines describes it
 * @property {string} name
 * @property {"codepoints" | "utf16" | "bytes"} offsets
 * @property {string[]} files
 * @property {string[]} examples
 * @property {Spec[]} specs
 * @typedef {{start: number, end: number, text?: string, links?: {role: string, start: number, end: number, score?: number}[]}} SentSpan
 */

/** How many of each unit a character takes. */
const sizes = {
  codepoints: () => 1,
  utf16: (/** @type {number} */ code) => (code < 0x10000 ? 1 : 2),
  bytes: (/** @type {number} */ code) => (code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4),
};

/**
 * Reads a pipeline's reply. Its offsetOf turns the spans' offsets, which count UTF-16 units, back into the server's.
 * @param {Record<string, unknown>} reply
 * @param {Pipeline} pipeline
 * @returns {Analysis & {reply: unknown, offsetOf: (offset: number) => number}}
 */
export function readAnalysis(reply, { offsets, specs }) {
  const text = String(reply.text ?? "");
  const [ours, theirs] = [new Int32Array(3 * text.length + 1), new Int32Array(text.length + 1)];
  let [at, served] = [0, 0];
  for (const character of text) {
    at += character.length;
    served += sizes[offsets](character.codePointAt(0) ?? 0);
    [ours[served], theirs[at]] = [at, served];
  }
  const extent = (/** @type {{start: number, end: number}} */ { start, end }) => ({ start: ours[start], end: ours[end], text: text.slice(ours[start], ours[end]) });
  const members = toMap(reply);
  const layers = specs.map((spec) => new Layer(spec));
  const spans = layers.flatMap((layer) => (/** @type {SentSpan[]} */ (members.get(layer.name) ?? [])).map((sent) => {
    const values = toMap(/** @type {Record<string, Value>} */ (/** @type {unknown} */ (sent)));
    for (const field of ["start", "end", "text", "links"]) values.delete(field);
    return /** @type {Span} */ ({ ...extent(sent), layer, attributes: values, links: (sent.links ?? []).map((link) => ({ ...link, ...extent(link) })) });
  }));
  return { text, layers, spans, reply, offsetOf: (offset) => theirs[offset] };
}
