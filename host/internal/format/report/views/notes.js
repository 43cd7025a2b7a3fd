// @ts-check
// The analysed notes, as digest.go sends them.

import { Layer, toMap } from "./layers.js";

/**
 * @import { Span, Spec, Value } from "./layers.js"
 * @typedef {{layer: string, names: string[], values?: Record<string, string[]>}} Counted
 * @typedef {{layer: string, wording: string, attributes: Record<string, Value>, counts: Counted[]}} SpanType
 * @typedef {{column: string, key: string, periods?: Record<string, string>}} Cell
 * @typedef {{span: number, role: string, start: number, end: number, score?: number, names?: string[]}} NoteLink
 * @typedef {object} Sent
 * @property {string} [main]
 * @property {Spec[]} [layers]
 * @property {SpanType[]} [newTypes]
 * @property {Record<string, Value>[]} [newEvidence]
 * @property {Cell[]} [newCells]
 * @property {string} text
 * @property {string} [error]
 * @property {number[]} cells
 * @property {number[]} [spans]
 * @property {number[]} [evidence]
 * @property {NoteLink[]} [links]
 * @typedef {object} Note
 * @property {number} index its place in the input, from 0
 * @property {string} text
 * @property {string} [error]
 * @property {Cell[]} cells the id, and then the other columns
 * @property {number[]} spans the start, the end and the type of each
 * @property {number[]} evidence that of each span
 * @property {NoteLink[]} links
 */

/**
 * Returns a note's cell in a column. The column "" is that of the ids.
 * @param {Note} note
 * @param {string | null} column
 */
export const cellIn = (note, column) => note.cells.find((cell) => cell.column === column);

export class Notes {
  /** @type {Note[]} */
  all = [];
  /** @type {Map<string, Layer>} */
  layers = new Map();
  /** @type {SpanType[]} */
  types = [];
  /** @type {Record<string, Value>[]} */
  evidence = [];
  /** @type {Cell[]} */
  cells = [];
  /** The layer to show first. */
  main = "";

  /**
   * Adds the next note of a digest.
   * @param {Sent} sent
   */
  add(sent) {
    this.main ||= sent.main ?? "";
    for (const spec of sent.layers ?? []) this.layers.set(spec.name, new Layer(spec));
    this.#learn(sent);
    for (const cell of sent.newCells ?? []) this.cells.push(cell);
    const { text, error, spans = [], evidence = [], links = [] } = sent;
    this.all.push({ index: this.all.length, text, error, spans, evidence, links, cells: sent.cells.map((number) => this.cells[number]) });
  }

  /**
   * Gives a note the spans of a digest that has only its corrected form.
   * @param {Note} note
   * @param {Sent} sent
   */
  replaceSpans(note, sent) {
    note.spans = (sent.spans ?? []).map((number, i) => (i % 3 === 2 ? number + this.types.length : number));
    note.evidence = (sent.evidence ?? []).map((number) => number + this.evidence.length);
    note.links = sent.links ?? [];
    this.#learn(sent);
  }

  /** @param {Sent} sent */
  #learn({ newTypes = [], newEvidence = [] }) {
    for (const type of newTypes) this.types.push(type);
    for (const values of newEvidence) this.evidence.push(values);
  }

  /** Returns the layers, the main one first. */
  get ordered() {
    return [...this.layers.values()].sort((a, b) => Number(b.name === this.main) - Number(a.name === this.main));
  }

  /**
   * Returns the layers that are shown in a note along with one.
   * @param {Layer} layer
   */
  shownWith(layer) {
    return layer.kind === "spans" ? this.ordered.filter(({ kind }) => kind === "spans") : [layer];
  }

  /**
   * Returns all the spans of a note, in the digest's order.
   * @param {Note} note
   * @returns {Span[]}
   */
  spansOf({ text, spans, evidence, links }) {
    const made = Array.from({ length: spans.length / 3 }, (_, i) => {
      const [start, end, number] = spans.slice(3 * i, 3 * i + 3);
      const type = this.types[number];
      const layer = /** @type {Layer} */ (this.layers.get(type.layer));
      const attributes = toMap({ ...type.attributes, ...this.evidence[evidence[i]] });
      return /** @type {Span} */ ({ layer, start, end, text: text.slice(start, end), attributes, links: [] });
    });
    for (const { span, role, start, end, score } of links) made[span].links.push({ role, start, end, score, text: text.slice(start, end) });
    return made;
  }
}
