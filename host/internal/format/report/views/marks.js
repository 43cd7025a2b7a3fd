// @ts-check
// Spans marked in their text, and as a table. Whatever has a colour also has words.

import { el, table } from "./dom.js";
import { byPlace, listOf, toneAt } from "./layers.js";
import { t } from "./words.js";

/** @import { Extent, Layer, Link, Span } from "./layers.js" */

/**
 * How to draw marks.
 * @typedef {object} Marking
 * @property {Layer[]} layers The first is coloured by its labels, and each other has one colour and its name.
 * @property {Set<Span | Link>} [changed] what differs from another pipeline's result
 * @property {(span: Span, mark: HTMLElement) => void} [drawn] is told of each mark
 * @typedef {Extent & {node: HTMLElement}} Piece
 * @typedef {Extent & {span: Span}} Part the part of a span that one mark covers
 */

/** Marks inside more marks than this could not be read, and are left to the table. */
const deepestMark = 6;

/**
 * Returns the class of whatever shows a span or link that another pipeline has otherwise.
 * @param {Marking} marking
 * @param {Span | Link} thing
 */
export const flag = ({ changed }, thing) => (changed?.has(thing) ? "differs" : "");

/**
 * Returns the words beside a marked span: its label, and whatever sets it apart.
 * @param {Span} span
 * @param {boolean} withLayer
 */
function caption(span, withLayer) {
  const { layer } = span;
  const label = layer.show(layer.label, span.attributes.get(layer.label));
  // A label from a short list, such as a status, says little without the layer's name. A free one is a name itself.
  const named = withLayer && (!label || layer.values.has(layer.label));
  return [[named && layer.title(), label].filter(Boolean).join(": "), ...layer.qualifiers(span)].filter(Boolean).join(" · ");
}

/**
 * Returns a span's mark around some content.
 * @param {Span} span
 * @param {Marking} marking
 * @param {unknown} content
 * @returns {HTMLElement}
 */
export function markOf(span, marking, content, isLastPart = true) {
  const { layer } = span;
  const turn = marking.layers.indexOf(layer);
  const tone = turn === 0 ? layer.tone(span) : toneAt(4 + ((turn + 3) % 4));
  const words = isLastPart && caption(span, turn !== 0);
  const title = [layer.title(), ...layer.particulars(span), ...span.links.map((link) => layer.showLink(link))].join("\n");
  const mark = el(`mark.${tone}.${layer.setsAside(span) ? "aside" : ""}.${flag(marking, span)}`, { title }, content, words && el("span.badge", {}, ` ${words}`));
  marking.drawn?.(span, mark);
  return mark;
}

/**
 * Returns plain text that knows its offset, so that a selection can be traced back.
 * @param {string} text
 * @param {number} start
 * @param {number} end
 * @returns {Piece}
 */
export const plainPiece = (text, start, end) => ({ start, end, node: el("span", { "data-start": start }, text.slice(start, end)) });

/**
 * Cuts a stretch of text into plain pieces and marks. A span inside another is marked inside it, and one that crosses the end of
 * another, or of the stretch, is marked in two parts.
 * @param {string} text
 * @param {Extent} stretch
 * @param {Span[]} spans those that touch the stretch
 * @param {Marking} marking
 */
export function markedPieces(text, stretch, spans, marking) {
  const parts = spans.map((span) => ({ span, start: Math.max(span.start, stretch.start), end: Math.min(span.end, stretch.end) }));
  return nestedPieces(text, stretch, parts, marking, 1);
}

/**
 * @param {string} text
 * @param {Extent} stretch
 * @param {Part[]} parts
 * @param {Marking} marking
 * @param {number} depth
 * @returns {Piece[]}
 */
function nestedPieces(text, stretch, parts, marking, depth) {
  const waiting = depth > deepestMark ? [] : parts.sort(byPlace).reverse();
  const pieces = [];
  let at = stretch.start;
  for (let outer = waiting.pop(); outer; outer = waiting.pop()) {
    const { start, end, span } = outer;
    const inner = [];
    while (waiting.length && waiting[waiting.length - 1].start < end) inner.push(...waiting.splice(-1));
    const rests = inner.filter((part) => part.end > end).slice(0, deepestMark).map((part) => ({ ...part, start: end }));
    waiting.push(...rests.sort(byPlace).reverse());
    if (at < start) pieces.push(plainPiece(text, at, start));
    const content = nestedPieces(text, outer, inner.map((part) => ({ ...part, end: Math.min(part.end, end) })), marking, depth + 1);
    pieces.push({ start, end, node: markOf(span, marking, content.map(({ node }) => node), end === span.end) });
    at = end;
  }
  if (at < stretch.end) pieces.push(plainPiece(text, at, stretch.end));
  return pieces;
}

/**
 * Shows a span with the rest of its sentence, as far as a row has room.
 * @param {string} text
 * @param {Span} span
 * @param {Marking} marking
 */
export function inContext(text, span, marking) {
  const reach = 30;
  // A cut may fall inside a character of two units.
  const whole = (/** @type {string} */ part) => part.replace(/\p{Surrogate}/gu, "");
  const before = text.slice(Math.max(0, span.start - reach - 1), span.start).replace(/^[^]*[。\n]/, "");
  const after = text.slice(span.end, span.end + reach + 1).replace(/(。|(?=[\r\n]))[^]*/, "$1");
  const cut = (/** @type {string} */ part) => part.length > reach && "…";
  return el("span", { lang: "ja" }, cut(before), whole(before), markOf(span, marking, span.text), whole(after), cut(after));
}

/**
 * Returns a table of a layer's spans, with no column that would be empty.
 * @param {Layer} layer
 * @param {Span[]} spans
 * @param {Marking} marking
 * @param {(offset: number) => number} [offsetOf] shows offsets, in the unit that it returns
 */
export function spanTable(layer, spans, marking, offsetOf) {
  const rank = (/** @type {string} */ name) => (name === layer.label ? 0 : layer.evidence.includes(name) ? 2 : 1);
  // A span that names several things has lists, which share the columns of those that name one.
  const shared = layer.parts.slice(1).filter(({ one }) => layer.attributes.some(({ name }) => name === one));
  const valueOf = (/** @type {Span} */ { attributes }, /** @type {string} */ name) =>
    attributes.get(name) ?? attributes.get(shared.find(({ one }) => one === name)?.each ?? "");
  const names = layer.attributes.map(({ name }) => name)
    .filter((name) => !shared.some(({ each }) => each === name) && spans.some((span) => listOf(valueOf(span, name)).some(Boolean)));
  /** @type {(name: string) => [string, (span: Span) => unknown]} */
  const column = (name) => [layer.title(name), (span) => {
    const words = layer.show(name, valueOf(span, name));
    return words && el(layer.codes.includes(name) ? "code" : layer.evidence.includes(name) ? "span.muted" : "span", {}, words);
  }];
  /** @type {[string, (span: Span) => unknown][]} */
  const columns = [[layer.title(), (span) => el("span.words", { lang: "ja" }, span.text)]];
  if (offsetOf) columns.push([t("place"), (span) => el("span.muted", {}, `${offsetOf(span.start)}–${offsetOf(span.end)}`)]);
  if (spans.some((span) => span.links.length)) {
    columns.push([t("links"), (span) => span.links.map((link) => el("span.tag", {}, layer.showLink(link)))]);
  }
  columns.push(...names.sort((a, b) => rank(a) - rank(b)).map(column));
  const row = (/** @type {Span} */ span) =>
    el(`tr.${flag(marking, span)}`, {}, columns.map(([heading, cell]) => el("td", { "data-heading": heading }, cell(span) || null)));
  return el(`div.stacks.${columns.length > 7 ? "broad" : ""}`, { "data-table": layer.name }, table(columns.map(([heading]) => heading), spans, row));
}
