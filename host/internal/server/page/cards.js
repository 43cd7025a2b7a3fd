// @ts-check
// The cards of the Text view. The schemas say which layers share one.

import { el, folded } from "./dom.js";
import { flag, spanTable } from "./marks.js";
import { cutsAfter, passageOf } from "./passage.js";
import { t } from "./words.js";

/**
 * @import { readAnalysis } from "./analysis.js"
 * @import { Layer, Link, Span } from "./layers.js"
 * @typedef {ReturnType<typeof readAnalysis> & {name: string}} Result
 */

/**
 * Returns the layer whose spans are rows, if there is one: a partition with nothing to show, which a finer one divides.
 * @param {Layer[]} layers
 */
const rowLayerOf = (layers) =>
  layers.find((layer, i) => layer.kind === "partition" && !layer.label && !layer.attributes.length && layers.slice(i + 1).some(({ covers }) => covers));

/**
 * Groups layers into cards, those that mark the text first. Frames join the words that they point to,
 * and marks join the marks that they point to or count with.
 * @param {Layer[]} layers
 */
function groupLayers(layers) {
  /** @type {Layer[][]} */
  const groups = [];
  for (const layer of layers) {
    const related = [...layer.targets.values(), layer.countsWith];
    const joined = groups.find((group) => !layer.covers && group.some(({ name }) => related.includes(name)) && group[0].covers === (layer.kind === "frames"));
    if (joined) joined.push(layer);
    else groups.push([layer]);
  }
  const rank = (/** @type {Layer[]} */ group) => (group[0].covers ? 2 : group[0].primary ? 0 : 1);
  return groups.sort((a, b) => rank(a) - rank(b));
}

/**
 * @param {string} title
 * @param {string | null} name
 * @param {Result[]} results
 * @param {unknown} content
 */
const card = (title, name, results, content) =>
  el("section.card", { "data-layer": name }, el("h2", {}, title),
    results.length > 1 && el("div.sides.names", {}, results.map((result) => el("div.side", {}, el("h3", {}, result.name)))), content);

/**
 * @param {Layer[]} group
 * @param {Result[]} results
 * @param {Set<Span | Link>} changed
 * @param {number[]} sentences
 */
function groupCard(group, results, changed, sentences) {
  const comparing = results.length > 1;
  const readings = results.map(({ layers, spans, name }) => {
    const own = group.flatMap((layer) => layers.filter((other) => other.name === layer.name));
    return { name: comparing ? name : undefined, layers: own, spans: spans.filter(({ layer }) => own.includes(layer)), changed };
  });
  const { text } = results[0];
  const lacking = readings.map(({ layers }) => group.filter(({ name }) => !layers.some((layer) => layer.name === name)));
  const isEmpty = readings.every(({ spans }) => !spans.length);
  const tables = group.filter(({ covers }) => !covers && !comparing).map((layer) => {
    const spans = readings[0].spans.filter((span) => span.layer === layer);
    return spans.length > 0 && spanTable(layer, spans, readings[0]);
  });
  // Words are easier to follow a sentence at a time, and so are two sides.
  const cuts = comparing || group[0].covers ? sentences : [];
  return card(group.map((layer) => layer.title()).join(t("and")), group[0].name, results, [
    lacking.some(({ length }) => length) && el("div.sides", {}, lacking.map((layers, i) => el("div.side", { "data-side": results[i].name },
      layers.map((layer) => el("p.muted.differs", {}, t("notMade", layer.title())))))),
    isEmpty ? el("p.muted", {}, t("nothing")) : passageOf(text, readings, [...cuts, ...cutsAfter(text, /\r\n?|\n/g)]),
    tables,
  ]);
}

/**
 * Returns a card for each group of layers that any of the results has.
 * @param {Result[]} results one, or two to compare
 * @param {Set<Span | Link>} changed
 */
export function layerCards(results, changed) {
  const all = results.flatMap(({ layers }) => layers);
  const layers = all.filter((layer, i) => all.findIndex(({ name }) => name === layer.name) === i);
  const rows = rowLayerOf(layers);
  const rowSpans = results.flatMap(({ spans }) => spans.filter(({ layer }) => layer.name === rows?.name));
  const sentences = rows ? rowSpans.map(({ start }) => start) : cutsAfter(results[0].text, /[。！？]+[」』）]*(?![\r\n])/g);
  const rowsAgree = !rowSpans.some((span) => flag({ layers, changed }, span)) && results.every((result) => result.layers.some(({ name }) => name === rows?.name));
  return groupLayers(layers.filter((layer) => layer !== rows || !rowsAgree)).map((group) => groupCard(group, results, changed, sentences));
}

/**
 * Returns the card with every layer's table, and the reply itself.
 * @param {Result[]} results
 * @param {Set<Span | Link>} changed
 */
export const detailsCard = (results, changed) =>
  card(t("allLayers"), null, results, el("div.sides", {}, results.map(({ name, layers, spans, reply, offsetOf }) =>
    el("div.side", { "data-side": results.length > 1 ? name : null },
      layers.map((layer) => {
        const own = spans.filter((span) => span.layer === layer);
        return folded(`${layer.title()} (${own.length})`, () => spanTable(layer, own, { layers, changed }, offsetOf));
      }),
      folded("JSON", () => el("pre", { tabindex: 0 }, JSON.stringify(reply, null, 2)))))));
