// Any layer: its spans marked in the text, and as a table. Offsets count code points.

import { cells, el, paged, table } from "./dom.js";
import { named, t } from "./words.js";

export const layersOf = (doc) => Object.keys(doc).filter((key) => Array.isArray(doc[key]));

export const attributesOf = (span) => Object.keys(span).filter((key) => !["start", "end", "text", "links"].includes(key));

export const byPlace = (a, b) => a.start - b.start || b.end - a.end;

export function show(value) {
  if (typeof value === "number") return String(Number.isInteger(value) ? value : Number(value.toPrecision(4)));
  return Array.isArray(value) ? value.join(", ") : String(value ?? "");
}

export const showLink = (link) => `${named("role", link.role)} → ${link.text}`;

/** The class of whatever shows a span or link that the other pipeline lacks or has otherwise. */
export const flag = (changed, thing) => (changed.has(thing) ? ".differs" : "");

/** Shows the text with mark(span) in the place of each span. Of spans that overlap, only the first is marked. */
export function markedText(text, spans, mark) {
  const characters = Array.from(text);
  const longestRun = 200;
  const pieces = [];
  let at = 0;
  const plainUpTo = (end) => {
    for (; at < end; at = Math.min(end, at + longestRun)) pieces.push(characters.slice(at, Math.min(end, at + longestRun)).join(""));
  };
  for (const span of [...spans].sort(byPlace)) {
    if (span.start < at) continue;
    plainUpTo(span.start);
    pieces.push(span);
    at = span.end;
  }
  plainUpTo(characters.length);
  const passage = el("p.passage", { lang: "ja" });
  return [passage, paged(passage, pieces, (piece) => (typeof piece === "string" ? piece : mark(piece)), 400)];
}

export function spanTable(spans, changed) {
  const attributes = [...new Set(spans.flatMap(attributesOf))];
  const linked = spans.some((span) => span.links?.length);
  const row = (span) =>
    el(`tr${flag(changed, span)}`, {}, cells(
      el("span.words", { lang: "ja" }, span.text),
      el("span.muted", {}, `${span.start}–${span.end}`),
      ...attributes.map((name) => (Object.hasOwn(span, name) ? show(span[name]) : "")),
      ...(linked ? [span.links?.map(showLink).join(", ")] : []),
    ));
  return table([t("span"), t("place"), ...attributes, ...(linked ? [t("links")] : [])], spans, row);
}

/** Shows a layer that the page knows nothing about. */
export function anyLayer(doc, name, changed) {
  const mark = (span) => {
    const label = attributesOf(span).map((key) => span[key]).find((value) => typeof value === "string");
    return el(`mark.other${flag(changed, span)}`, {}, span.text, label && el("span.badge", {}, label));
  };
  return [markedText(doc.text, doc[name], mark), doc[name].length ? spanTable(doc[name], changed) : el("p.muted", {}, t("nothing"))];
}
