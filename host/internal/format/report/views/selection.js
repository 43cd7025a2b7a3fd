// @ts-check
// The counts of the items that are chosen in the ranking: over time, by group, and as the table that kaiseki count writes.

import { barRows, binsOf, columnChart, legendOf, quantileOf } from "./charts.js";
import { crossing, naturally, unreadableDate, withGaps } from "./columns.js";
import { el, paged, table } from "./dom.js";
import { memberOf } from "./layers.js";
import { Counter, countNotes, titleOf } from "./tally.js";
import { number, t } from "./words.js";

/**
 * @import { Figure } from "./charts.js"
 * @import { Columns } from "./columns.js"
 * @import { Layer } from "./layers.js"
 * @import { Item, Tally } from "./tally.js"
 * @typedef {{unit: "people" | "notes", share: boolean}} Measure
 * @typedef {{group?: string, period?: string, person?: string, wording?: string}} Focus what narrows the list of mentions
 */

/** More lines than this cannot be told apart. */
const mostSeries = 6;

const nothingCounted = new Counter();

/** @param {number} share */
export const percent = (share) => `${number(Math.round(1000 * share) / 10)}%`;

/** @param {string} key a group or a period */
export const labelOf = (key) => (key === unreadableDate ? t("unreadableDate") : key || t("blank"));

export class Selection {
  /**
   * @param {Tally} tally
   * @param {Layer} layer
   * @param {Item[]} items
   * @param {boolean} chosen whether they were picked one by one, so that each has a series of its own
   */
  constructor(tally, layer, items, chosen) {
    this.tally = tally;
    this.layer = layer;
    this.items = items;
    this.chosen = chosen;
    this.members = new Set(items);
    /** The items with a series. Series 0 is all the items together, and series i + 1 is singled[i]. */
    this.singled = chosen && items.length > 1 && items.length <= mostSeries ? items : [];
    /** The notes that mention any of the items, in the division's order. */
    this.notes = tally.division.analysed.filter((note) => {
      let found = false;
      tally.eachMention(note, (_, own) => (found ||= this.has(own)));
      return found;
    });
    this.total = this.#count().get("")?.get(0) ?? nothingCounted;
  }

  /**
   * Reports whether a mention with these items is selected.
   * @param {Item[]} items
   */
  has(items) {
    return items.some((item) => this.members.has(item));
  }

  /** @param {string[]} [groups] */
  #count(groups) {
    return this.tally.count(this.notes, (own) => (this.has(own) ? [0, ...this.singled.flatMap((item, i) => (own.includes(item) ? [i + 1] : []))] : []), groups);
  }

  /**
   * Counts the selection and its denominators by some groups.
   * @param {string[] | undefined} groups
   * @param {Measure} measure
   */
  #figures(groups, { unit, share }) {
    const { division } = this.tally;
    const [found, all] = [this.#count(groups), countNotes(division.analysed, division, groups)];
    /** @type {(key: string, series: number) => Figure & {share: number}} */
    const figure = (key, series) => {
      const [some, of] = [(found.get(key)?.get(series) ?? nothingCounted)[unit], (all.get(key) ?? nothingCounted)[unit]];
      if (!of) return { value: NaN, share: 0, text: "–" };
      return share
        ? { value: (100 * some) / of, share: some / of, text: percent(some / of), detail: ` (${number(some)} / ${number(of)})` }
        : { value: some, share: some / of, text: number(some), detail: ` / ${number(of)}` };
    };
    const keys = [...all.keys()].sort((a, b) => Number(a === unreadableDate) - Number(b === unreadableDate) || naturally(a, b));
    return { keys, figure };
  }

  /** The numbers of the series to chart, and their names. */
  get #series() {
    if (!this.singled.length) return { numbers: [0], names: [""] };
    return { numbers: this.singled.map((_, i) => i + 1), names: this.singled.map((item) => titleOf(item, this.layer)) };
  }

  /**
   * @param {Measure} measure
   * @param {(focus: Focus) => void} pick
   */
  timeChart(measure, pick) {
    const { keys, figure } = this.#figures(this.tally.division.periods, measure);
    const { numbers, names } = this.#series;
    const categories = withGaps(keys.filter((key) => key !== unreadableDate))
      .map((period) => ({ label: period, figures: numbers.map((series) => figure(period, series)), pick: () => pick({ period }) }));
    if (!categories.length) return el("p.muted", {}, t("noDates"));
    return [legendOf(names), columnChart(categories, names, (value) => `${number(value)}${measure.share ? "%" : ""}`)];
  }

  /**
   * @param {Measure} measure
   * @param {(focus: Focus) => void} pick
   */
  groupChart(measure, pick) {
    const { keys, figure } = this.#figures(this.tally.division.groups, measure);
    const { numbers, names } = this.#series;
    const categories = keys.map((group) => ({ label: labelOf(group), figures: numbers.map((series) => figure(group, series)), pick: () => pick({ group }) }));
    const rows = el("div");
    return [legendOf(names), rows, paged(rows, categories, barRows(categories, names), 20)];
  }

  /**
   * Returns a table of one series, with a row for each period and a column for each group.
   * @param {Columns} columns
   * @param {Measure} measure
   * @param {number} series
   * @param {(focus: Focus) => void} pick
   */
  crossTable(columns, measure, series, pick) {
    const { division } = this.tally;
    const [whole, periods, groups, both] = [undefined, division.periods, division.groups, division.cells].map((by) => this.#figures(by, measure));
    // The counts of a column with a value for every few notes are in the file that can be saved.
    const shown = columns.group === null || groups.keys.length > 60 ? [] : groups.keys;
    const darkest = (shown.length ? both : periods).keys.reduce((most, key) => Math.max(most, (shown.length ? both : periods).figure(key, series).share), 0) || 1;
    /** @type {(figure: Figure & {share: number}, focus: Focus, shaded: boolean) => HTMLElement} */
    const cell = ({ value, share, text, detail }, focus, shaded) =>
      el("td.number", { style: { background: shaded ? `rgb(47 111 237 / ${(0.35 * share) / darkest})` : "" } },
        value > 0 ? el("button.link", { onclick: () => pick(focus) }, text) : text, el("small", {}, detail));
    const row = (/** @type {string | null} */ period) => (period === null
      ? el("tr.total", {}, el("th", { scope: "row" }, t("all")),
        shown.map((group) => cell(groups.figure(group, series), { group }, false)), cell(whole.figure("", series), {}, false))
      : el("tr", {}, el("th", { scope: "row" }, labelOf(period)),
        shown.map((group) => cell(both.figure(crossing(group, period), series), { group, period }, true)),
        cell(periods.figure(period, series), { period }, !shown.length)));
    return table(["", ...shown.map(labelOf), t("all")], [null, ...periods.keys], row, 26);
  }

  /** Returns a histogram for each number attribute, if the selection is one item: the numbers of two need not be alike. */
  distributions() {
    const { layer, tally } = this;
    const attributes = this.items.length === 1 ? layer.attributes.filter(({ name, type }) => type === "number" && !layer.evidence.includes(name)) : [];
    return attributes.map(({ name }) => {
      const counts = tally.total(this.notes, (own, type) => {
        const value = memberOf(type.attributes, name);
        return this.has(own) && typeof value === "number" ? [value] : [];
      });
      const values = [...counts].map(([value, { mentions }]) => /** @type {[number, number]} */ ([value, mentions])).sort((a, b) => a[0] - b[0]);
      return values.length > 0 && el("figure.distribution", {},
        el("figcaption", {}, t("distribution", layer.title(name)), el("span.muted", {}, t("spread", ...[0, 0.5, 1].map((share) => quantileOf(values, share))))),
        columnChart(binsOf(values).map(({ label, times }) => ({ label, figures: [{ value: times, text: number(times) }] })), [""], number));
    });
  }

  /**
   * Returns the rows that kaiseki count writes for the same question, the header first.
   * @param {Columns} columns
   * @returns {(string | number)[][]}
   */
  countTable({ per, date, group }) {
    const { division, role } = this.tally;
    const found = this.tally.count(this.notes, (own) => own.filter((item) => this.members.has(item)), division.cells);
    const [all, failed] = [division.analysed, division.failed].map((notes) => countNotes(notes, division, division.cells));
    const rank = new Map(this.items.map((item, i) => [item, i]));
    const places = [...new Map(division.cells.map((key, i) => [key, { key, group: division.groups[i], period: division.periods[i] }])).values()]
      .sort((a, b) => naturally(a.group, b.group) || Number(a.period === unreadableDate) - Number(b.period === unreadableDate) || naturally(a.period, b.period));
    /** @type {(first: string, second: string, item: Pick<Item, "name" | "target" | "beside">, counts: (string | number)[]) => (string | number)[]} */
    const row = (first, second, { name, target, beside }, counts) =>
      [...(group === null ? [] : [first]), ...(date === null ? [] : [second]), ...(role ? [target] : []), name, ...beside, ...counts.slice(0, per === null ? 3 : 5)];
    const header = row(group || "id", date || "id", { name: "name", target: role, beside: this.layer.beside },
      ["mentions", "documents", "all_documents", "distinct", "all_distinct"]);
    return [header, ...places.flatMap((place) => {
      const [counts, of, lost] = [found.get(place.key), all.get(place.key) ?? nothingCounted, failed.get(place.key)];
      const items = this.chosen ? this.items : [...(counts?.keys() ?? [])].sort((a, b) => (rank.get(a) ?? 0) - (rank.get(b) ?? 0));
      const rows = items.map((item) => {
        const { mentions, notes, people } = counts?.get(item) ?? nothingCounted;
        return row(place.group, place.period, item, [mentions, notes, of.notes, people, of.people]);
      });
      const unnamed = { name: "(failed)", target: "", beside: this.layer.beside.map(() => "") };
      return lost ? [...rows, row(place.group, place.period, unnamed, [0, lost.notes, of.notes, lost.people, of.people])] : rows;
    })];
  }
}

/**
 * Returns rows as a CSV file for Excel, in which no cell is taken for a formula.
 * @param {(string | number)[][]} rows
 */
export function csvFile(rows) {
  const cell = (/** @type {string | number} */ value) =>
    (typeof value === "number" ? value : `"${value.replace(/^(?=\s*[=+\-@])/, "'").replaceAll('"', '""')}"`);
  return new Blob(["\uFEFF", ...rows.map((row) => `${row.map(cell).join(",")}\r\n`)], { type: "text/csv" });
}
