// @ts-check
// A text with some of its layers, a row at a time: marks in the text, or a box for each word, and an arc for each link.

import { diagramOf } from "./diagram.js";
import { el, paged } from "./dom.js";
import { byPlace, toneAt } from "./layers.js";
import { flag, markedPieces, plainPiece } from "./marks.js";

/**
 * @import { Arc } from "./diagram.js"
 * @import { Extent, Span } from "./layers.js"
 * @import { Marking, Piece } from "./marks.js"
 * @typedef {Marking & {spans: Span[], name?: string}} Reading one pipeline's spans of the layers to show
 */

/** A line without end is cut into rows that a browser can lay out. */
const longestRow = 400;
const rowsAtOnce = 60;

/**
 * Cuts a text into rows: at the offsets given and in very long lines, but inside no span that fits in a row.
 * @param {string} text
 * @param {number[]} wanted
 * @param {Span[]} spans
 */
function rowsOf(text, wanted, spans) {
  const inside = new Uint8Array(text.length + 1);
  for (const { start, end } of spans) if (end - start < longestRow) inside.fill(1, start + 1, end);
  for (const { index } of text.matchAll(/[^\0-\uffff]/gu)) inside[index + 1] = 1;
  const cuts = new Set(wanted);
  /** @type {Extent[]} */
  const rows = [];
  for (let start = 0, end = 1; end <= text.length; end++) {
    if (end < text.length && (inside[end] || (!cuts.has(end) && end - start < longestRow))) continue;
    rows.push({ start, end });
    start = end;
  }
  return rows;
}

/**
 * Sorts things into the rows that they touch.
 * @template T
 * @param {Extent[]} rows
 * @param {T[]} things
 * @param {(thing: T) => Extent[]} extents
 */
function byRow(rows, things, extents) {
  const rowAt = (/** @type {number} */ offset) => {
    let [low, high] = [0, rows.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      [low, high] = rows[middle].end > offset ? [low, middle] : [middle + 1, high];
    }
    return low;
  };
  /** @type {T[][]} */
  const sorted = rows.map(() => []);
  for (const thing of rows.length ? things : []) {
    for (const { start, end } of extents(thing)) {
      for (let i = rowAt(start), last = rowAt(Math.max(start, end - 1)); i <= last; i++) if (sorted[i].at(-1) !== thing) sorted[i].push(thing);
    }
  }
  return sorted;
}

/**
 * @param {Reading} reading
 * @returns {Arc[]}
 */
function arcsOf(reading) {
  return reading.spans.flatMap((span) => span.links.map((link) => {
    const { layer } = span;
    const inTree = layer.kind === "tree";
    const label = (inTree && layer.show(layer.label, span.attributes.get(layer.label))) || layer.title(link.role);
    const title = `${span.text}: ${label} → ${link.text}${link.score === undefined ? "" : ` (${link.score.toFixed(2)})`}`;
    const classes = `${inTree ? "" : toneAt(Math.max(0, layer.roles.indexOf(link.role)))}.${flag(reading, link) || (inTree ? flag(reading, span) : "")}`;
    // A tree's arrows run from the head, as in Universal Dependencies.
    return inTree ? { from: link, to: span, label, title, classes } : { from: span, to: link, label, title, classes };
  }));
}

/**
 * Returns a word's box, with its attributes under it and those of the frames that start in it.
 * @param {Span} word
 * @param {Span[]} frames those that it is part of
 * @param {Marking} marking
 * @returns {Piece}
 */
function wordPiece(word, frames, marking) {
  const { layer } = word;
  const own = frames.filter(({ start }) => start >= word.start);
  // A tree's label is on its arc, unless it has none.
  const names = [layer.label, ...layer.where.keys(), ...layer.attributes.map(({ name }) => name)]
    .filter((name) => !layer.evidence.includes(name) && !(layer.kind === "tree" && name === layer.label && word.links.length));
  const tags = [...new Set(names.map((name) => layer.show(name, word.attributes.get(name))))].filter((tag) => tag && tag !== word.text);
  const title = [word, ...frames].flatMap((span) => span.layer.particulars(span)).join("\n");
  const differs = [word, ...frames].map((span) => flag(marking, span)).find(Boolean) ?? "";
  const node = el(`div.word.${layer.kind}.${frames.length ? "frame" : ""}.${differs}`, { title, tabindex: own.length ? 0 : null },
    el("b", {}, word.text), own.flatMap((frame) => frame.layer.qualifiers(frame)).map((words) => el("em", {}, words)),
    tags.map((tag, i) => el(i ? "small" : "span", {}, tag)));
  marking.drawn?.(word, node);
  return { start: word.start, end: word.end, node };
}

/**
 * Cuts the plain text between marks into pieces at which a line may end, and underlines those that a link points to.
 * @param {string} text
 * @param {Piece[]} pieces
 * @param {Arc[]} arcs
 */
function breakable(text, pieces, arcs) {
  return pieces.flatMap((piece) => {
    if (piece.node.localName === "mark") return [piece];
    const parts = [];
    for (let at = piece.start; at < piece.end; at = parts[parts.length - 1].end) {
      const target = arcs.find(({ to }) => to.start === at && to.end > at)?.to;
      const next = Math.min(piece.end, ...arcs.map(({ to }) => to.start).filter((start) => start > at));
      const length = text.slice(at, next).match(/^(?:[\w.]{1,12}|[^])[\p{M}、。，）」』]*/u)?.[0].length ?? 1;
      parts.push(plainPiece(text, at, target ? Math.min(target.end, piece.end) : at + length));
      parts[parts.length - 1].node.classList.toggle("target", Boolean(target));
    }
    // The row itself ends the line.
    return parts.filter(({ start, end }) => /[^\r\n]/.test(text.slice(start, end)));
  });
}

/**
 * Shows a text as one or two pipelines read it.
 * @param {string} text
 * @param {Reading[]} readings If the first layer of one covers the text, the others are frames over its spans.
 * @param {number[]} cuts the offsets at which rows should start
 * @param {number} [reach] an offset whose row must be drawn at once
 * @returns {HTMLElement[]}
 */
export function passageOf(text, readings, cuts, reach = 0) {
  const rows = rowsOf(text, cuts, readings.flatMap(({ spans }) => spans));
  const spans = readings.map((reading) => byRow(rows, [...reading.spans].sort(byPlace), (span) => [span]));
  const arcs = readings.map((reading) => byRow(rows, arcsOf(reading), ({ from, to }) => [from, to].map(({ start }) => ({ start, end: start }))));
  const boxed = readings.some(({ layers }) => layers[0]?.covers);

  const drawRow = (/** @type {number} */ i) => {
    const laidOut = boxed || arcs.some((ofSide) => ofSide[i].length);
    const sides = readings.map((reading, side) => {
      const here = spans[side][i];
      const frames = here.filter(({ layer }) => !layer.covers);
      const pieces = boxed
        ? here.filter(({ layer, start }) => layer.covers && start >= rows[i].start)
          .map((word) => wordPiece(word, frames.filter(({ start, end }) => start < word.end && end > word.start), reading))
        : markedPieces(text, rows[i], here, reading);
      return { name: reading.name, arcs: arcs[side][i], pieces: laidOut && !boxed ? breakable(text, pieces, arcs[side][i]) : pieces };
    });
    if (laidOut) return diagramOf(sides);
    return el("div.sides", {}, sides.map(({ name, pieces }) => el("div.side", { "data-side": name }, el("p", { lang: "ja" }, pieces.map(({ node }) => node)))));
  };
  const passage = el(`div.passage.${boxed ? "boxed" : ""}`);
  const isWorthARow = (/** @type {number} */ i) =>
    spans.some((ofSide) => ofSide[i].length) || (!boxed && (readings.length === 1 || text.slice(rows[i].start, rows[i].end).trim()));
  const drawn = rows.map((_, i) => i).filter(isWorthARow);
  return [passage, paged(passage, drawn, drawRow, rowsAtOnce, rows.findIndex(({ end }) => end > reach) + rowsAtOnce)];
}

/**
 * Returns the offsets that follow each match of a pattern.
 * @param {string} text
 * @param {RegExp} pattern
 */
export const cutsAfter = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match.index + match[0].length);
