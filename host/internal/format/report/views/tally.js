// @ts-check
// Adding up mentions, notes and people. What a span counts under was decided by package count, and comes with the notes.

import { listOf, memberOf } from "./layers.js";

/**
 * @import { Division } from "./columns.js"
 * @import { Layer } from "./layers.js"
 * @import { Counted, Note, Notes, SpanType } from "./notes.js"
 * @typedef {object} Question
 * @property {Layer} layer
 * @property {string} role if not "", spans are counted with each target of their links in this role
 * @property {Map<string, string[]>} where the values that count, for each attribute that does not take any
 * @property {Map<string, {least: number, most: number}>} ranges for number attributes
 */

/**
 * A row of the ranking.
 * @typedef {object} Item
 * @property {string} key
 * @property {string} name
 * @property {string} target
 * @property {string[]} beside the values of the schema's attributes beside the name
 * @property {SpanType[]} ownTypes those whose most specific name this is
 */

export class Counter {
  mentions = 0;
  notes = 0;
  people = 0;
  #note = -1;
  #person = "";

  /**
   * Counts a mention. Each person's notes must come together.
   * @param {number} note
   * @param {string} person "" for nobody
   */
  add(note, person) {
    this.mentions++;
    if (note === this.#note) return;
    this.notes++;
    if (person && person !== this.#person) this.people++;
    this.#note = note;
    this.#person = person;
  }
}

/**
 * Returns a map's value, which it makes first if there is none.
 * @template K, V
 * @param {Map<K, V>} map
 * @param {K} key
 * @param {() => V} make
 */
function entryOf(map, key, make) {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

const newCounter = () => new Counter();

/**
 * Counts notes and people, whatever they mention.
 * @param {Note[]} notes in a division's order
 * @param {Division} division
 * @param {string[]} [groups] each note's group; without it, all are in the group ""
 */
export function countNotes(notes, division, groups) {
  /** @type {Map<string, Counter>} */
  const counters = new Map();
  for (const { index } of notes) entryOf(counters, groups?.[index] ?? "", newCounter).add(index, division.people[index]);
  return counters;
}

/**
 * @param {SpanType} type
 * @param {Counted} counted
 * @param {Question} question
 */
function passes(type, counted, { layer, where, ranges }) {
  const meets = (/** @type {[string, string[]]} */ [attribute, listed]) => Boolean(memberOf(counted.values, attribute)?.some((value) => listed.includes(value)));
  return [...where].every(meets) && ![...layer.unless].some(meets) && [...ranges].every(([attribute, { least, most }]) => {
    const value = memberOf(type.attributes, attribute);
    return typeof value === "number" && least <= value && value <= most;
  });
}

/** The mentions that a question asks about. */
export class Tally {
  /** @type {Map<string, Item>} */
  #items = new Map();

  /**
   * @param {Notes} notes
   * @param {Division} division
   * @param {Question} question
   */
  constructor(notes, division, question) {
    this.types = notes.types;
    this.division = division;
    this.role = question.role;
    this.itemsOfType = notes.types.map((type) => {
      const counted = type.counts.find(({ layer }) => layer === question.layer.name);
      if (!counted || !passes(type, counted, question)) return [];
      const besides = question.layer.beside.reduce(
        (lists, attribute) => lists.flatMap((list) => (memberOf(counted.values, attribute) ?? [""]).map((value) => [...list, value])),
        /** @type {string[][]} */ ([[]]));
      const items = counted.names.flatMap((name) => besides.map((beside) => this.#item(name, "", beside)));
      for (const item of items) if (item.name === counted.names[0]) item.ownTypes.push(type);
      return items;
    });
  }

  /**
   * @param {string} name
   * @param {string} target
   * @param {string[]} beside
   * @param {SpanType[]} ownTypes
   */
  #item(name, target, beside, ownTypes = []) {
    const key = [name, target, ...beside].join("\n");
    return entryOf(this.#items, key, () => ({ key, name, target, beside, ownTypes }));
  }

  /**
   * Calls visit for each span of a note that counts, with its place in the note, its items and the number of its type.
   * @param {Note} note
   * @param {(span: number, items: Item[], type: number) => void} visit
   */
  eachMention({ spans, links }, visit) {
    if (!this.role) {
      for (let i = 2; i < spans.length; i += 3) if (this.itemsOfType[spans[i]].length) visit((i - 2) / 3, this.itemsOfType[spans[i]], spans[i]);
      return;
    }
    for (const { span, role, names = [] } of links) {
      const type = spans[3 * span + 2];
      const pairs = role !== this.role ? [] : this.itemsOfType[type].flatMap(({ name, beside, ownTypes }) =>
        names.map((target) => this.#item(name, target, beside, ownTypes)));
      if (pairs.length) visit(span, pairs, type);
    }
  }

  /**
   * Counts the mentions of some notes, by group and then under each key that keysOf gives a mention.
   * @template K
   * @param {Note[]} notes in the division's order
   * @param {(items: Item[], type: SpanType) => K[]} keysOf
   * @param {string[]} [groups] each note's group; without it, all are in the group ""
   */
  count(notes, keysOf, groups) {
    /** @type {Map<string, Map<K, Counter>>} */
    const counters = new Map();
    /** @type {K[][]} */
    const known = new Array(this.types.length);
    for (const note of notes) {
      const person = this.division.people[note.index];
      const ofGroup = entryOf(counters, groups?.[note.index] ?? "", () => new Map());
      this.eachMention(note, (_, items, type) => {
        const keys = this.role ? keysOf(items, this.types[type]) : (known[type] ??= keysOf(items, this.types[type]));
        for (const key of keys) entryOf(ofGroup, key, newCounter).add(note.index, person);
      });
    }
    return counters;
  }

  /**
   * Is count for all the notes as one group.
   * @template K
   * @param {Note[]} notes
   * @param {(items: Item[], type: SpanType) => K[]} keysOf
   * @returns {Map<K, Counter>}
   */
  total(notes, keysOf) {
    return this.count(notes, keysOf).get("") ?? new Map();
  }
}

/**
 * Returns the codes that an item's own mentions have, the commonest first.
 * A span that names several things has a code for each, of which only the first is this item's.
 * @param {Item} item
 * @param {Layer} layer
 */
export function codesOf({ ownTypes }, layer) {
  /** @type {Map<string, number>} */
  const times = new Map();
  for (const { attributes } of layer.codes.length ? ownTypes : []) {
    const code = layer.codes.map((name) => listOf(memberOf(attributes, name))[0]).find(Boolean);
    if (code) times.set(code, (times.get(code) ?? 0) + 1);
  }
  return [...times].sort((a, b) => b[1] - a[1]).map(([code]) => code);
}

/**
 * Returns what people call an item.
 * @param {Item} item
 * @param {Layer} layer
 */
export function titleOf({ name, target, beside }, layer) {
  const own = name === layer.name ? layer.title() : layer.show(layer.countBy[0] ?? layer.label, name);
  const others = beside.map((value, i) => (value === "true" ? layer.title(layer.beside[i]) : value === "false" ? "" : layer.show(layer.beside[i], value)));
  return `${own}${others.some(Boolean) ? ` (${others.filter(Boolean).join(", ")})` : ""}${target && ` → ${target}`}`;
}
