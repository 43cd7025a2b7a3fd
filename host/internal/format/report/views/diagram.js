// @ts-check
// A row of words or marks with arcs over them, wrapped to the width that it has.
// Two pipelines' rows are wrapped at the same places, so each line stands beside its counterpart.

import { el, fill } from "./dom.js";

/**
 * @import { Extent } from "./layers.js"
 * @import { Piece } from "./marks.js"
 * @typedef {Extent & {text: string}} End
 * @typedef {{from: End, to: End, label: string, title: string, classes: string}} Arc
 * @typedef {{pieces: Piece[], arcs: Arc[], name?: string}} Side The arcs are those with an end among the pieces.
 * @typedef {{arc: Arc, left: number, right: number, from: number, to: number, open: "" | "left" | "right", level: number}} Segment
 */

// In pixels, as results.css draws them.
const levelHeight = 19;
const openLabelWidth = 130;

/** @type {WeakMap<Element, () => () => void>} Each ruler's function measures, and returns the function that draws. */
const layouts = new WeakMap();

// All rows are measured before any is drawn, so that the browser lays the page out once and not once a row.
const rulers = new ResizeObserver((entries) => {
  for (const { target } of entries) if (!target.isConnected) rulers.unobserve(target);
  for (const draw of entries.filter(({ contentRect }) => contentRect.width > 0).map(({ target }) => layouts.get(target)?.())) draw?.();
});

/**
 * Returns the offset at which each line ends. A line ends where all sides have a boundary, if there is such a place.
 * @param {Piece[][]} sides
 * @param {Map<Piece, number>} widths
 * @param {number} room
 */
function lineEnds(sides, widths, room) {
  const ends = [];
  for (let rest = sides; rest.some((pieces) => pieces.length);) {
    const overflows = rest.map((pieces) => {
      let used = 0;
      return pieces.find((piece) => (used += widths.get(piece) ?? 0) > room && piece.start > pieces[0].start)?.start ?? Infinity;
    });
    const limit = Math.min(...overflows);
    const shared = rest[0].findLast(({ start }) => start <= limit && rest.every((pieces) => pieces.slice(1).some((piece) => piece.start === start)));
    const end = limit < Infinity && shared && shared.start > rest[0][0].start ? shared.start : limit;
    ends.push(end);
    rest = rest.map((pieces) => pieces.filter(({ start }) => start >= end));
  }
  return ends;
}

/**
 * Returns the parts of arcs that lie over one line, each on the lowest level above the shorter ones that it overlaps.
 * An arc to another line runs off the edge on that side.
 * @param {Piece[]} pieces
 * @param {Arc[]} arcs
 * @param {Map<Piece, number>} widths
 * @param {number} room
 */
function segmentsOver(pieces, arcs, widths, room) {
  let used = 0;
  const middles = pieces.map((piece) => (used += widths.get(piece) ?? 0) - (widths.get(piece) ?? 0) / 2);
  // Only the end that has the arrow is at the middle, so arcs that arrive at a word can be told from those that leave it.
  const place = (/** @type {End} */ { start }) =>
    (start < pieces[0].start ? -Infinity : middles[pieces.findIndex(({ end }) => end > start)] ?? Infinity);
  /** @type {Segment[]} */
  const segments = [];
  for (const arc of arcs) {
    const to = place(arc.to);
    const from = place(arc.from) + (to < place(arc.from) ? -7 : 7);
    if (!Number.isFinite(from) && !Number.isFinite(to)) continue;
    const [left, right] = [Math.min(from, to), Math.max(from, to)];
    const open = left === -Infinity ? "left" : right === Infinity ? "right" : "";
    segments.push({ arc, from, to, open, left: Math.max(0, left), right: open === "right" ? Math.min(room, Math.max(used, left + openLabelWidth + 10)) : right, level: 0 });
  }
  // A label takes room too, and at an open end it may be wider than its segment.
  const extent = (/** @type {Segment} */ { left, right, open, arc }) => {
    const half = 8 + 3.5 * arc.label.length;
    if (open) return open === "left" ? [0, Math.max(right, openLabelWidth)] : [Math.min(left, right - openLabelWidth), right];
    return [Math.min(left, (left + right) / 2 - half), Math.max(right, (left + right) / 2 + half)];
  };
  segments.sort((a, b) => Number(Boolean(a.open)) - Number(Boolean(b.open)) || a.right - a.left - (b.right - b.left));
  segments.forEach((segment, i) => {
    const [left, right] = extent(segment);
    const under = segments.slice(0, i).filter((other) => extent(other)[0] < right - 1 && left < extent(other)[1] - 1);
    segment.level = 1 + Math.max(0, ...under.map(({ level }) => level));
  });
  return segments;
}

/** @param {Segment} segment */
function drawSegment({ arc, from, to, left, right, open, level }) {
  const arrow = Number.isFinite(to) ? (to < from ? "to-left" : "to-right") : "";
  const far = Number.isFinite(to) ? arc.from : arc.to;
  const style = { left: `${left}px`, width: `${right - left}px`, height: `${levelHeight * level - 4}px` };
  return el(`div.arc.${arrow}.${open && `open-${open}`}.${arc.classes}`, { role: "img", "aria-label": arc.title, "data-from": arc.from.start, style },
    el("span", { title: arc.title }, arc.label, open && el("i", { lang: "ja" }, far.text)));
}

/**
 * @param {Piece[]} pieces
 * @param {Side} side
 * @param {Map<Piece, number>} widths
 * @param {number} room
 */
function drawLine(pieces, side, widths, room) {
  const segments = pieces.length ? segmentsOver(pieces, side.arcs, widths, room) : [];
  const height = `${levelHeight * Math.max(0, ...segments.map(({ level }) => level + 0.6))}px`;
  return el("div.side", { "data-side": side.name },
    el("div.arcs", { style: { height } }, segments.map(drawSegment)), el("div.line", { lang: "ja" }, pieces.map(({ node }) => node)));
}

/**
 * Fades every arc but those from the piece that the pointer or the keyboard is on, if it has any.
 * @param {HTMLElement} diagram
 * @param {Piece[]} pieces
 * @param {EventTarget | null} target
 */
function highlight(diagram, pieces, target) {
  const piece = pieces.find(({ node }) => target instanceof Node && node.contains(target));
  const arcs = [...diagram.querySelectorAll(".arc")];
  const isOwn = (/** @type {Element} */ arc) => piece && piece.start <= Number(arc.getAttribute("data-from")) && Number(arc.getAttribute("data-from")) < piece.end;
  const any = arcs.some(isOwn);
  for (const arc of arcs) arc.classList.toggle("faint", any && !isOwn(arc));
}

/**
 * Returns a diagram, which lays itself out when it is shown and whenever its width changes.
 * @param {Side[]} sides
 * @returns {HTMLElement}
 */
export function diagramOf(sides) {
  const all = sides.flatMap(({ pieces }) => pieces);
  const ruler = el("div");
  const lines = el("div", {}, el("div.line.unlaid", { lang: "ja" }, all.map(({ node }) => node)));
  /** @type {Map<Piece, number>} */
  const widths = new Map();
  layouts.set(ruler, () => {
    const room = ruler.getBoundingClientRect().width;
    if (!widths.size) for (const piece of all) widths.set(piece, piece.node.getBoundingClientRect().width);
    return () => {
      const fitted = new Map([...widths].map(([piece, width]) => [piece, Math.min(width, room)]));
      const focused = lines.querySelector(":focus");
      const ends = lineEnds(sides.map(({ pieces }) => pieces), fitted, room);
      fill(lines, ends.map((end, i) => el("div.sides", {}, sides.map((side) =>
        drawLine(side.pieces.filter(({ start }) => start >= (ends[i - 1] ?? 0) && start < end), side, fitted, room)))));
      focused?.focus();
    };
  });
  rulers.observe(ruler);
  const diagram = el("div.diagram", {}, el("div.sides.rulers", {}, sides.map((_, i) => el("div.side", {}, i === 0 && ruler))), lines);
  for (const type of ["mouseover", "focusin"]) diagram.addEventListener(type, (/** @type {Event} */ { target }) => highlight(diagram, all, target));
  for (const type of ["mouseleave", "focusout"]) diagram.addEventListener(type, () => highlight(diagram, all, null));
  return diagram;
}
