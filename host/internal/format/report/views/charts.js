// @ts-check
// Charts, made of plain elements so that they fit any width and print. Each bar tells its figures in words too.

import { el } from "./dom.js";
import { toneAt } from "./layers.js";

/**
 * @typedef {{value: number, text: string, detail?: string}} Figure The value is NaN where there is nothing to count.
 * @typedef {{label: string, figures: Figure[], pick?: () => void}} Category with a figure for each series
 */

/**
 * Returns a round number that no figure is above.
 * @param {Category[]} categories
 */
function ceilingOf(categories) {
  const most = categories.flatMap(({ figures }) => figures).reduce((top, { value }) => (value > top ? value : top), 0) || 1;
  // An even number of units, so that the line across the middle is at a round number too.
  const unit = 10 ** (Math.ceil(Math.log10(most)) - 1);
  return most === 1 ? 2 : Math.ceil(most / unit / 2) * 2 * unit;
}

/**
 * @param {Category} category
 * @param {string[]} series
 */
const describe = ({ label, figures }, series) =>
  `${label}: ${figures.map(({ text, detail }, i) => `${series.length > 1 ? `${series[i]} ` : ""}${text}${detail ?? ""}`).join(", ")}`;

/** @param {string[]} series */
const classesOf = (series) => series.map((_, i) => (series.length > 1 ? toneAt(i) : "only"));

/** @param {string[]} series */
export const legendOf = (series) =>
  series.length > 1 && el("div.legend", {}, series.map((name, i) => el(`span.${toneAt(i)}`, { lang: "ja" }, name)));

/**
 * Returns a chart with the categories along its foot: bars for one series, and lines for several.
 * @param {Category[]} categories
 * @param {string[]} series
 * @param {(value: number) => string} showValue
 */
export function columnChart(categories, series, showValue) {
  const ceiling = ceilingOf(categories);
  const classes = classesOf(series);
  const height = (/** @type {Figure} */ { value }) => (100 * value) / ceiling;
  const line = (/** @type {number} */ i) => categories.map(({ figures }, x) =>
    (Number.isNaN(figures[i].value) ? "" : `${x && !Number.isNaN(categories[x - 1].figures[i].value) ? "L" : "M"}${x + 0.5} ${100 - height(figures[i])}`)).join("");
  const [wide, narrow] = [8, 4].map((most) => Math.ceil(categories.length / most));
  const column = (/** @type {Category} */ category, /** @type {number} */ x) => {
    const words = describe(category, series);
    return el(category.pick ? "button.column" : "div.column", { title: words, "aria-label": words, ...(category.pick ? { onclick: category.pick } : { role: "img" }) },
      category.figures.map((figure, i) => !Number.isNaN(figure.value) &&
        el(`span.${classes[i]}.${series.length > 1 ? "dot" : "bar"}`, { style: { height: `${height(figure)}%` } },
          series.length === 1 && categories.length <= 16 && el("b", {}, figure.text))),
      el(`small.${x % wide ? "" : "wide"}.${x % narrow ? "" : "narrow"}`, {}, category.label));
  };
  return el("div.columns", {},
    el("div.axis", { "aria-hidden": true }, [ceiling, ceiling / 2, 0].map((value) => el("span", {}, showValue(value)))),
    el("div.plot", {},
      series.length > 1 && el("svg", { viewBox: `0 0 ${categories.length} 100`, preserveAspectRatio: "none" },
        series.map((_, i) => el(`path.${classes[i]}`, { d: line(i) }))),
      categories.map(column)));
}

/**
 * Returns a function that draws one of the categories as a row with a bar for each series.
 * @param {Category[]} categories
 * @param {string[]} series
 */
export function barRows(categories, series) {
  const ceiling = ceilingOf(categories);
  const classes = classesOf(series);
  return (/** @type {Category} */ category) =>
    el("button.bar-row", { "aria-label": describe(category, series), onclick: category.pick },
      el("span", { lang: "ja" }, category.label),
      el("div", {}, category.figures.map(({ value, text, detail }, i) =>
        el("div", {}, el(`span.bar.${classes[i]}`, { style: { width: `${(70 * value) / ceiling || 0}%` } }), el("b", {}, text), el("small", {}, detail)))));
}

/**
 * Sorts numbers into about a dozen bins of a round width. The rare values at either end share the end's bin.
 * @param {[number, number][]} values each with how often it occurs, in order
 * @returns {{label: string, times: number}[]}
 */
export function binsOf(values) {
  const [low, high] = [quantileOf(values, 0.01), quantileOf(values, 0.99)];
  const unit = 10 ** Math.floor(Math.log10((high - low) / 12 || 1));
  const round = [1, 2, 5, 10, 20].map((times) => times * unit).find((step) => (high - low) / step <= 14) ?? unit;
  const width = values.every(([value]) => Number.isInteger(value)) ? Math.max(1, round) : round;
  const binAt = (/** @type {number} */ value) => Math.floor(value / width + 1e-9);
  const first = binAt(low);
  const bins = Array.from({ length: binAt(high) - first + 1 }, (_, i) => ({ label: `${Number(((first + i) * width).toPrecision(10))}–`, times: 0 }));
  for (const [value, times] of values) bins[Math.max(0, Math.min(bins.length - 1, binAt(value) - first))].times += times;
  if (binAt(values[0][0]) < first) bins[0].label = `<${Number(((first + 1) * width).toPrecision(10))}`;
  return bins;
}

/**
 * Returns the least value that a share of all are at or below.
 * @param {[number, number][]} values each with how often it occurs, in order
 * @param {number} share
 */
export function quantileOf(values, share) {
  let left = share * values.reduce((sum, [, times]) => sum + times, 0);
  return (values.find(([, times]) => (left -= times) <= 0) ?? values[values.length - 1])[0];
}
