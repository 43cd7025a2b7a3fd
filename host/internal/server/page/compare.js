// The differences between two results for one text. Scores are left out, since two models never share them.

import { cells, el, table } from "./dom.js";
import { attributesOf, layersOf, show, showLink } from "./spans.js";
import { named, t } from "./words.js";

const placeOf = (span) => `${span.start}-${span.end}`;
const linkKey = (link) => `${link.role} ${placeOf(link)}`;

/** Indexes spans by their place, and by their turn where several share one. */
function index(spans) {
  const turns = new Map();
  return new Map(spans.map((span) => {
    const place = placeOf(span);
    turns.set(place, (turns.get(place) ?? 0) + 1);
    return [`${place} ${turns.get(place)}`, span];
  }));
}

/** Says what a span has that its counterpart lacks, and adds such links to changed. */
function particulars(span, other, changed) {
  if (!span) return [];
  const theirs = new Set(other?.links?.map(linkKey));
  const links = (span.links ?? []).filter((link) => !theirs.has(linkKey(link)));
  for (const link of links) changed.add(link);
  const attributes = attributesOf(span).filter((name) => name !== "score" && JSON.stringify(span[name]) !== JSON.stringify(other?.[name]));
  return [...attributes.map((name) => `${name}: ${show(span[name])}`), ...links.map(showLink)];
}

/** Returns a row for each difference, and the set of the spans and links that differ. A layer that one side lacks is one difference. */
export function compare(a, b) {
  const changed = new Set();
  const rows = [];
  for (const layer of new Set([...layersOf(a), ...layersOf(b)])) {
    if (!a[layer] || !b[layer]) {
      rows.push({ layer, text: "", sides: [a, b].map((doc) => (doc[layer] ? "✓" : t("notMade"))) });
      continue;
    }
    const [ours, theirs] = [index(a[layer]), index(b[layer])];
    const found = [];
    for (const key of new Set([...ours.keys(), ...theirs.keys()])) {
      const pair = [ours.get(key), theirs.get(key)];
      const sides = [particulars(pair[0], pair[1], changed), particulars(pair[1], pair[0], changed)];
      if (pair.every(Boolean) && !sides.flat().length) continue;
      for (const span of pair) changed.add(span);
      const { start, text } = pair[0] ?? pair[1];
      found.push({ layer, start, text, sides: sides.map((side, i) => (pair[i] ? side.join(" · ") || "✓" : "—")) });
    }
    for (const row of found.sort((x, y) => x.start - y.start)) rows.push(row);
  }
  return { rows, changed };
}

export const differenceTable = (rows, names) =>
  table([t("layer"), t("span"), ...names], rows, (row) => el("tr", {}, cells(named("layer", row.layer), el("span.words", { lang: "ja" }, row.text), ...row.sides)), 20);
