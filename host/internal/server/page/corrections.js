// @ts-check
// The notes that someone has checked or corrected. The server decides again what a corrected note's spans count under.

import { readAnalysis } from "./analysis.js";
import { analyse, request } from "./api.js";
import { byPlace, listOf, memberOf, toMap } from "./layers.js";

/**
 * @import { Pipeline } from "./analysis.js"
 * @import { Layer, Span, Value } from "./layers.js"
 * @import { Note, Notes } from "./notes.js"
 */

export class Corrections {
  /** @type {Map<Note, Pick<Note, "spans" | "evidence" | "links">[]>} For each checked note, what it had before each change. */
  #history = new Map();
  /** Grows with every change. */
  revision = 0;

  /**
   * @param {Notes} notes
   * @param {Pipeline} pipeline
   * @param {() => void} changed
   */
  constructor(notes, pipeline, changed) {
    this.notes = notes;
    this.pipeline = pipeline;
    this.changed = changed;
  }

  /** How many notes are checked. A corrected note is. */
  get size() {
    return this.#history.size;
  }

  /** @param {Note} note */
  isChecked(note) {
    return this.#history.has(note);
  }

  /** @param {Note} note */
  isCorrected(note) {
    return Boolean(this.#history.get(note)?.length);
  }

  /**
   * Marks a note with no corrections as read and right, or takes that back.
   * @param {Note} note
   * @param {boolean} checked
   */
  setChecked(note, checked) {
    if (checked) this.#history.set(note, []);
    else this.#history.delete(note);
    this.#tell();
  }

  #tell() {
    this.revision++;
    this.changed();
  }

  /**
   * Gives a note other spans.
   * @param {Note} note
   * @param {Span[]} spans of all its layers
   * @returns {Promise<Span[]>} the same spans, in the order that the note now has them
   */
  async correct(note, spans) {
    const ordered = [...this.notes.layers.values()].flatMap((layer) => spans.filter((span) => span.layer === layer).sort(byPlace));
    const response = await request(`page/recount?${new URLSearchParams({ layer: this.notes.main })}`, { body: JSON.stringify(this.#written(note, ordered)) });
    const sent = await response.json();
    this.#history.set(note, [...(this.#history.get(note) ?? []), { spans: note.spans, evidence: note.evidence, links: note.links }]);
    this.notes.replaceSpans(note, sent);
    this.#tell();
    return ordered;
  }

  /** @param {Note} note */
  undo(note) {
    Object.assign(note, this.#history.get(note)?.pop());
    if (!this.isCorrected(note)) this.#history.delete(note);
    this.#tell();
  }

  /**
   * Returns a note as corrections.go reads it.
   * @param {Note} note
   * @param {Span[]} spans
   */
  #written(note, spans) {
    const layers = [...this.notes.layers.values()].map((layer) => ({
      spec: layer.spec,
      spans: spans.filter((span) => span.layer === layer).map(({ start, end, attributes, links }) => ({ start, end, attributes: Object.fromEntries(attributes), links })),
    }));
    return { note: note.index, text: note.text, layers };
  }

  toJSON() {
    return [...this.#history.keys()].map((note) => this.#written(note, this.notes.spansOf(note)));
  }

  /**
   * Returns the attributes for words that are added to a layer. They are the usual values, and what the same words were found to be
   * elsewhere in the file or, failing that, are found to be when they are analysed alone.
   * @param {Layer} layer
   * @param {string} words
   */
  async attributesFor(layer, words) {
    const wording = words.normalize("NFKC").trim();
    const known = this.notes.types.findLast((type) => type.layer === layer.name && type.wording === wording);
    const found = known ? toMap(known.attributes) : await this.#analysedAlone(layer, words);
    /** @type {Map<string, Value>} */
    const attributes = new Map();
    for (const { name, type } of layer.attributes) {
      // A value from a short list depends on the sentence, unless the list is that of the kinds of thing.
      const usual = layer.open.includes(name) ? undefined : layer.values.get(name)?.[0];
      const naming = name === layer.label || layer.countBy.includes(name) || layer.codes.includes(name) || !layer.countBy.length || type === "list";
      const value = usual ?? (naming && !layer.evidence.includes(name) ? found?.get(name) : undefined) ?? layer.values.get(name)?.[0];
      if (value !== undefined && (type !== "list" || usual === undefined)) attributes.set(name, value);
    }
    return attributes;
  }

  /**
   * @param {Layer} layer
   * @param {string} words
   */
  async #analysedAlone(layer, words) {
    const { spans } = readAnalysis(await analyse(this.pipeline.name, words), this.pipeline);
    return spans.filter((span) => span.layer.name === layer.name).sort((a, b) => b.text.length - a.text.length)[0]?.attributes;
  }

  /**
   * Returns the attributes that make a span count under a name as others of that name do, with their broader names and codes.
   * @param {Layer} layer
   * @param {string} attribute the one that spans are counted by
   * @param {string} name
   */
  attributesNamed(layer, attribute, name) {
    const same = this.notes.types.filter((type) => type.layer === layer.name && listOf(memberOf(type.attributes, attribute))[0] === name);
    const size = (/** @type {(typeof same)[0]} */ type) => (type.wording === name ? 0 : type.counts[0].names.length);
    const plainest = same.reduce((best, type) => (size(type) < size(best) ? type : best), same[0]);
    return new Map([...toMap(plainest?.attributes)].filter(([key]) => layer.countBy.includes(key) || layer.codes.includes(key)));
  }
}
