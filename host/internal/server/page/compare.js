// The differences between two results for one text. Evidence, such as a score, is left out, since two models never share it.

import { cells, el, table } from "./dom.js";
import { t } from "./words.js";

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
  const theirs = new Set(other?.links.map(linkKey));
  const links = span.links.filter((link) => !theirs.has(linkKey(link)));
  for (const link of links) changed.add(link);
  const same = [...span.attributes].filter(([name, value]) => JSON.stringify(value) === JSON.stringify(other?.attributes.get(name))).map(([name]) => name);
  return [...span.layer.particulars(span, [...same, ...span.layer.evidence]), ...links.map((link) => span.layer.showLink(link))];
}

/** Returns a row for each difference, and the set of the spans and links that differ. A layer that one side lacks is one difference. */
export function compare(...results) {
  const changed = new Set();
  const rows = [];
  for (const name of new Set(results.flatMap(({ layers }) => layers.map(({ name }) => name)))) {
    const layers = results.map((result) => result.layers.find((layer) => layer.name === name));
    const title = layers.find(Boolean).title();
    if (!layers.every(Boolean)) {
      rows.push({ title, text: "", sides: layers.map((layer) => (layer ? "✓" : t("notMade", title))) });
      continue;
    }
    const [ours, theirs] = results.map(({ spans }) => index(spans.filter(({ layer }) => layer.name === name)));
    const found = [];
    for (const key of new Set([...ours.keys(), ...theirs.keys()])) {
      const pair = [ours.get(key), theirs.get(key)];
      const sides = [particulars(pair[0], pair[1], changed), particulars(pair[1], pair[0], changed)];
      if (pair.every(Boolean) && !sides.flat().length) continue;
      for (const span of pair) changed.add(span);
      const { start, text } = pair[0] ?? pair[1];
      found.push({ title, start, text, sides: sides.map((side, i) => (pair[i] ? side.join(" · ") || "✓" : "—")) });
    }
    for (const row of found.sort((x, y) => x.start - y.start)) rows.push(row);
  }
  return { rows, changed };
}

export const differenceTable = (rows, names) =>
  table([t("layer"), t("span"), ...names], rows, (row) => el("tr", {}, cells(row.title, el("span.words", { lang: "ja" }, row.text), ...row.sides)), 20);
