// @ts-check
// The ranking of what the notes mention, and the choice of which mentions count.

import { naturally } from "./columns.js";
import { el, table } from "./dom.js";
import { toMap } from "./layers.js";
import { fold } from "./lists.js";
import { codesOf, titleOf } from "./tally.js";
import { number, t } from "./words.js";

/**
 * @import { Explorer } from "./explorer.js"
 * @import { Layer } from "./layers.js"
 * @import { Notes } from "./notes.js"
 * @import { Counter, Item, Question, Tally } from "./tally.js"
 * @typedef {{item: Item, counter: Counter}} Ranked
 */

/** An attribute with more values than this is no use as a row of buttons. */
const mostChoices = 24;

/**
 * Returns the items by people, then notes, then mentions.
 * @param {Tally} tally
 * @returns {Ranked[]}
 */
export const rankItems = (tally) =>
  [...tally.total(tally.division.analysed, (items) => items)].map(([item, counter]) => ({ item, counter }))
    .sort(({ item: x, counter: a }, { item: y, counter: b }) => b.people - a.people || b.notes - a.notes || b.mentions - a.mentions || (x.key < y.key ? -1 : 1));

/** @type {WeakMap<Item, string>} */
const searchedWords = new WeakMap();

/**
 * Returns the rows that match any word of a search: in a name or a wording, or at the start of a code, with or without its dot.
 * @param {Ranked[]} ranking
 * @param {Layer} layer
 * @param {string} search
 */
export function searchRanking(ranking, layer, search) {
  const wanted = fold(search).split(/[\s,、]+/).filter(Boolean);
  const bare = (/** @type {string} */ code) => fold(code).replaceAll(".", "");
  const wordsOf = (/** @type {Item} */ item) => {
    if (!searchedWords.has(item)) {
      const names = fold([titleOf(item, layer), item.name, ...new Set(item.ownTypes.map(({ wording }) => wording))].join("\n"));
      searchedWords.set(item, [names, ...codesOf(item, layer).map(bare)].join("\t"));
    }
    return /** @type {string} */ (searchedWords.get(item)).split("\t");
  };
  return !wanted.length ? ranking : ranking.filter(({ item }) => {
    const [names, ...codes] = wordsOf(item);
    return wanted.some((word) => names.includes(word) || (bare(word) && codes.some((code) => code.startsWith(bare(word)))));
  });
}

/**
 * @param {Explorer} explorer
 * @param {Ranked[]} ranking
 * @param {number} first how many rows to show at once
 */
export function rankingTable(explorer, ranking, first) {
  const { layer } = explorer.question;
  if (!ranking.length) return el("p.muted", {}, t("nothing"));
  const withPeople = explorer.columns.per !== null;
  const size = (/** @type {Counter} */ { people, notes }) => (withPeople ? people : notes);
  const row = (/** @type {Ranked} */ { item, counter }) => {
    const box = el("input", { type: "checkbox", checked: explorer.chosen.has(item.key) ? "" : null, onchange: () => explorer.choose(item, box.checked) });
    const [code] = codesOf(item, layer);
    return el("tr", {},
      el("td", {}, el("label", {}, box, el("span", { lang: "ja" }, titleOf(item, layer)), " ", code && el("code", {}, code)),
        el("span.meter", { style: { width: `${(100 * size(counter)) / size(ranking[0].counter) || 0}%` } })),
      [...(withPeople ? [counter.people] : []), counter.notes, counter.mentions].map((n) => el("td.number", {}, number(n))));
  };
  return table(["", ...(withPeople ? [explorer.subjects] : []), t("notes"), t("mentions")], ranking, row, matchMedia("(width < 60rem)").matches ? 10 : 25, first);
}

/**
 * Returns the values to choose from, for each attribute that has a few.
 * @param {Notes} notes
 * @param {Layer} layer
 */
function choicesOf(notes, layer) {
  const names = new Set([...layer.values.keys(), ...layer.where.keys(), ...layer.beside, ...(layer.countBy.length ? [layer.label] : [])]);
  const offered = layer.attributes.map(({ name }) => name).filter((name) => names.has(name) && !layer.unless.has(name));
  const seen = new Map(offered.map((name) => [name, /** @type {Set<string>} */ (new Set())]));
  for (const { counts } of notes.types) {
    for (const [name, values] of toMap(counts.find((counted) => counted.layer === layer.name)?.values)) for (const value of values) seen.get(name)?.add(value);
  }
  return [...seen].map(([name, values]) => ({ name, values: [...new Set([...(layer.values.get(name) ?? []), ...[...values].sort(naturally)])] }))
    .filter(({ values }) => values.length > 1 && values.length <= mostChoices);
}

/**
 * Returns the controls that say which mentions count. They change the question, and then call changed.
 * @param {Notes} notes
 * @param {Question} question
 * @param {() => void} changed
 */
export function filterControls(notes, { layer, where, ranges }, changed) {
  const choice = (/** @type {{name: string, values: string[]}} */ { name, values }) => {
    const onchange = () => {
      const ticked = values.filter((_, i) => boxes[i].checked);
      if (ticked.length === values.length) where.delete(name);
      else where.set(name, ticked);
      changed();
    };
    /** @type {HTMLInputElement[]} */
    const boxes = values.map((value) => el("input", { type: "checkbox", value, checked: (where.get(name) ?? values).includes(value) ? "" : null, onchange }));
    return el("div.choice", { role: "group", "aria-label": layer.title(name), "data-attribute": name },
      el("span", {}, layer.title(name)), values.map((value, i) => el("label.chip", {}, boxes[i], layer.show(name, value))));
  };
  const range = (/** @type {{name: string}} */ { name }) => {
    const oninput = () => {
      const [least, most] = ends.map(({ valueAsNumber }, i) => (Number.isNaN(valueAsNumber) ? [-Infinity, Infinity][i] : valueAsNumber));
      if (Number.isFinite(least) || Number.isFinite(most)) ranges.set(name, { least, most });
      else ranges.delete(name);
      changed();
    };
    /** @type {HTMLInputElement[]} */
    const ends = /** @type {const} */ (["least", "most"]).map((end) => {
      const value = ranges.get(name)?.[end];
      return el("input", { type: "number", step: "any", value: Number.isFinite(value) ? value : null, placeholder: t(end), "aria-label": t(end), oninput });
    });
    return el("div.choice", { role: "group", "aria-label": layer.title(name), "data-attribute": name }, el("span", {}, layer.title(name)), ends[0], "–", ends[1]);
  };
  const controls = [
    ...choicesOf(notes, layer).map(choice),
    ...layer.attributes.filter(({ name, type }) => type === "number" && !layer.evidence.includes(name)).map(range),
  ];
  return controls.length > 0 && el("div.controls", { id: "filters" }, el("b", {}, t("whatCounts")), controls);
}
