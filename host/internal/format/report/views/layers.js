// @ts-check
// What the views know of a layer, which is all in its schema (sdk/schema.go).

import { language, t } from "./words.js";

/**
 * @typedef {string | number | boolean | string[]} Value
 * @typedef {Record<string, string[]>} ValueLists
 * @typedef {{by?: string[], beside?: string[], where?: ValueLists, unless?: ValueLists, with?: string}} Counting
 * @typedef {object} Schema
 * @property {"partition" | "tree" | "frames"} [kind] absent for spans that mark parts of the text
 * @property {string} [label]
 * @property {boolean} [primary]
 * @property {ValueLists} [values]
 * @property {string[]} [open]
 * @property {{one: string, each: string}[]} [parts]
 * @property {string[]} [evidence]
 * @property {string[]} [codes]
 * @property {Record<string, string>} [targets]
 * @property {Counting} [count]
 * @property {Record<string, Record<string, string>>} [titles]
 * @typedef {{name: string, type: "string" | "number" | "bool" | "list"}} Attribute
 * @typedef {{name: string, attributes: Attribute[], roles: string[], schema: Schema}} Spec
 * @typedef {{start: number, end: number}} Extent offsets in UTF-16 units
 * @typedef {Extent & {role: string, text: string, score?: number}} Link
 * @typedef {Extent & {layer: Layer, text: string, attributes: Map<string, Value>, links: Link[]}} Span
 * @typedef {{text: string, layers: Layer[], spans: Span[]}} Analysis
 */

/** How many colours results.css has. */
const tones = 8;

/**
 * Returns an object's members as a map, in which a name such as "constructor" is like any other.
 * @template T
 * @param {Record<string, T> | undefined} object
 */
export const toMap = (object) => new Map(Object.entries(object ?? {}));

/**
 * Is toMap(object).get(name), for where that would be done many times.
 * @template T
 * @param {Record<string, T> | undefined} object
 * @param {string} name
 */
export const memberOf = (object, name) => (object && Object.hasOwn(object, name) ? object[name] : undefined);

/**
 * Spells a value of any type as a list of strings.
 * @param {Value | undefined} value
 * @returns {string[]}
 */
export const listOf = (value) => (value === undefined ? [] : Array.isArray(value) ? value : [String(value)]);

/** @type {(a: Extent, b: Extent) => number} */
export const byPlace = (a, b) => a.start - b.start || b.end - a.end;

/** @param {number} turn */
export const toneAt = (turn) => `tone${turn % tones}`;

export class Layer {
  /** @param {Spec} spec */
  constructor(spec) {
    const { name, attributes, roles, schema } = spec;
    this.spec = spec;
    this.name = name;
    this.attributes = attributes;
    this.roles = roles;
    this.kind = schema.kind ?? "spans";
    this.label = schema.label ?? "";
    this.values = toMap(schema.values);
    this.open = schema.open ?? [];
    this.parts = schema.parts ?? [];
    this.primary = Boolean(schema.primary);
    this.evidence = schema.evidence ?? [];
    this.codes = schema.codes ?? [];
    this.targets = toMap(schema.targets);
    this.countBy = schema.count?.by ?? [];
    this.beside = schema.count?.beside ?? [];
    this.where = toMap(schema.count?.where);
    this.unless = toMap(schema.count?.unless);
    this.countsWith = schema.count?.with;
    this.titles = new Map([...toMap(schema.titles)].map(([tongue, words]) => [tongue, toMap(words)]));
  }

  /** Whether the spans cover the text, as words do. */
  get covers() {
    return this.kind === "partition" || this.kind === "tree";
  }

  /**
   * Returns the schema's words for a key, if it has any in the page's language.
   * @param {string} key
   */
  wordsFor(key) {
    return this.titles.get(language)?.get(key);
  }

  /** Returns what people call the layer, or one of its attributes or roles. */
  title(name = this.name) {
    return this.wordsFor(name) ?? name;
  }

  /**
   * Returns what people call a value of an attribute.
   * @param {string} attribute
   * @param {Value | undefined} value
   * @returns {string}
   */
  show(attribute, value) {
    if (typeof value === "number") return this.evidence.includes(attribute) && value <= 1 ? value.toFixed(2) : String(Number(value.toPrecision(12)));
    const isBool = this.attributes.some(({ name, type }) => name === attribute && type === "bool");
    return listOf(value).filter(Boolean).map((item) => this.wordsFor(`${attribute}=${item}`) ?? (isBool && item ? t(item === "true" ? "yes" : "no") : item)).join(", ");
  }

  /**
   * Returns the class that colours a span, by its label.
   * @param {Span} span
   */
  tone(span) {
    const label = listOf(span.attributes.get(this.label)).join();
    const listed = this.values.get(this.label)?.indexOf(label) ?? -1;
    return toneAt(listed >= 0 ? listed : Array.from(label || this.name).reduce((sum, c) => (31 * sum + c.charCodeAt(0)) % 9973, 0));
  }

  /**
   * Returns the words for what sets a span apart from the usual one of its layer: a flag, or a listed value other than the usual one.
   * A list, and an attribute whose values are open, have no usual value.
   * @param {Span} span
   */
  qualifiers(span) {
    return this.attributes.filter(({ name }) => name !== this.label && !this.evidence.includes(name)).flatMap(({ name, type }) => {
      const value = span.attributes.get(name);
      if (value === true) return [this.title(name)];
      const usual = this.where.get(name) ?? (this.open.includes(name) ? [] : this.values.get(name)?.slice(0, type === "list" ? 0 : 1));
      if (!usual || listOf(value).every((item) => usual.includes(item))) return [];
      return [usual.length ? this.show(name, value) : `${this.title(name)}: ${this.show(name, value)}`];
    });
  }

  /**
   * Reports whether a span has a value that keeps it out of the default counts, so that its mark can be fainter.
   * @param {Span} span
   */
  setsAside(span) {
    return [...this.where].some(([name, wanted]) => span.attributes.has(name) && !listOf(span.attributes.get(name)).some((item) => wanted.includes(item)));
  }

  /**
   * Returns each attribute of a span as "name: value", but for those named.
   * @param {Span} span
   * @param {string[]} except
   */
  particulars(span, except = []) {
    return this.attributes.filter(({ name }) => span.attributes.has(name) && !except.includes(name))
      .map(({ name }) => `${this.title(name)}: ${this.show(name, span.attributes.get(name))}`);
  }

  /** @param {Link} link */
  showLink(link) {
    return `${this.title(link.role)} → ${link.text}`;
  }
}

/**
 * Returns the cautions of some layers, each once.
 * @param {Iterable<Layer>} layers
 */
export const cautionsOf = (layers) => [...new Set([...layers].flatMap((layer) => layer.wordsFor("#caution") ?? []))];
