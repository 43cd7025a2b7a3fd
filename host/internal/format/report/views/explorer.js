// @ts-check
// The views of many notes, which the page shows after a run and the html report from disk:
// what they mention, ranked; and for what is chosen, its counts and the notes behind them.

import { Division, guessColumns, surveyColumns, unreadableDate } from "./columns.js";
import { cells, el, fill, folded, keepingFocus, picker, saveFile, searchBox, switcher, table } from "./dom.js";
import { cautionsOf } from "./layers.js";
import { mentionList, noteList, peopleList, wordingList } from "./lists.js";
import { explain } from "./messages.js";
import { filterControls, rankingTable, rankItems, searchRanking } from "./ranking.js";
import { csvFile, labelOf, percent, Selection } from "./selection.js";
import { Counter, countNotes, Tally, titleOf } from "./tally.js";
import { number, t } from "./words.js";

/**
 * @import { Note, Notes } from "./notes.js"
 * @import { NoteView } from "./noteview.js"
 * @import { Ranked } from "./ranking.js"
 * @import { Focus, Measure } from "./selection.js"
 * @import { Item, Question } from "./tally.js"
 */

const panes = { mentions: mentionList, people: peopleList, wordings: wordingList, notes: noteList };

/**
 * Returns a question for each layer, and one for each role that its links have.
 * @param {Notes} notes
 * @returns {Question[]}
 */
function questionsOf(notes) {
  const linked = new Set(notes.all.flatMap(({ links, spans }) => links.map(({ span, role }) => `${notes.types[spans[3 * span + 2]].layer}\n${role}`)));
  return notes.ordered.flatMap((layer) => {
    const roles = layer.covers ? [] : layer.roles.filter((role) => linked.has(`${layer.name}\n${role}`) || notes.layers.has(layer.targets.get(role) ?? ""));
    return ["", ...roles].map((role) => ({ layer, role, where: new Map(layer.where), ranges: new Map() }));
  });
}

/**
 * @param {string} label
 * @param {number} n
 * @param {number} [of]
 */
const tile = (label, n, of) =>
  el("div.tile", {}, label, " ", el("b", {}, number(n)), of ? [" ", el("small", {}, `/ ${number(of)} (${percent(n / of)})`)] : null);

export class Explorer {
  /** @type {Map<string, Item>} */
  chosen = new Map();
  /** @type {Focus} */
  focus = {};
  /** The search of the ranking, and that of the notes. */
  search = "";
  find = "";
  /** @type {keyof typeof panes} */
  #pane = "mentions";
  #series = 0;
  /** @type {Ranked[]} */
  #ranking = [];
  #parts = { ranking: el("div", { id: "ranking" }), counts: el("section.card", { id: "counts" }), lists: el("section.card"), list: el("div", { id: "list" }) };
  /** @type {Tally | undefined} */
  #tally;
  /** @type {Selection | undefined} */
  #selection;

  /**
   * @param {HTMLElement} root
   * @param {Notes} notes
   * @param {NoteView} noteView
   * @param {{idName?: string, top?: () => unknown, remarks?: () => unknown}} options the name of the ids' column, and more for the first card
   */
  constructor(root, notes, noteView, { idName = "", top = () => null, remarks = () => null } = {}) {
    this.root = root;
    this.notes = notes;
    this.noteView = noteView;
    this.idName = idName;
    this.top = top;
    this.remarks = remarks;
    this.questions = questionsOf(notes);
    this.question = this.questions[0];
    this.offered = surveyColumns(notes);
    const subjects = notes.ordered.flatMap(({ titles }) => [...titles.values()].flatMap((words) => words.get("#per") ?? []));
    this.columns = guessColumns(this.offered, subjects, idName);
    this.division = new Division(notes.all, this.columns);
    /** @type {Measure} */
    this.measure = { unit: this.columns.per === null ? "notes" : "people", share: false };
  }

  /** The word for those whom the notes are about. */
  get subjects() {
    return this.notes.ordered.map((layer) => layer.wordsFor("#per")).find(Boolean) ?? t("people");
  }

  /** @param {string} name */
  columnTitle(name) {
    return name || this.idName || "ID";
  }

  /** Draws everything, as after a change of language. */
  draw() {
    keepingFocus(() => {
      const { ranking, counts, lists } = this.#parts;
      const titles = this.questions.map(({ layer, role }, i) => [i, role ? `${layer.title()} → ${layer.title(role)}` : layer.title()]);
      const ask = (/** @type {number} */ i) => {
        Object.assign(this, { question: this.questions[i], chosen: new Map(), focus: {}, search: "" });
        this.draw();
      };
      const search = (/** @type {string} */ text) => {
        this.search = text;
        this.#drawRanking();
      };
      fill(this.root, this.#summary(),
        this.question && [
          el("section.card", {}, switcher("question", titles, this.questions.indexOf(this.question), ask),
            filterControls(this.notes, this.question, () => this.recount())),
          el("div.explorer", {},
            el("section.card", {}, searchBox("search", t(this.question.layer.codes.length ? "searchCodes" : "searchNames"), this.search, search), ranking),
            el("div", {}, counts, lists)),
        ],
        el("p.caution", {}, cautionsOf(this.notes.ordered).join(" ")), this.noteView.dialog);
      if (this.question) this.recount();
    });
  }

  #summary() {
    const { division, columns } = this;
    const all = countNotes(division.analysed, division).get("") ?? new Counter();
    const options = this.offered.map(({ name }, i) => [i, this.columnTitle(name)]);
    const change = (/** @type {Partial<typeof columns>} */ picked) => {
      this.division = new Division(this.notes.all, Object.assign(columns, picked));
      if ("per" in picked) this.measure.unit = columns.per === null ? "notes" : "people";
      this.focus = {};
      this.draw();
    };
    const pick = (/** @type {"per" | "date" | "group"} */ which, /** @type {string} */ label) =>
      picker(`${which}-column`, label, [[-1, t("none")], ...options], this.offered.findIndex(({ name }) => name === columns[which]),
        (/** @type {string} */ i) => change({ [which]: this.offered[Number(i)]?.name ?? null }));
    /** @type {(key: string, test: (index: number) => boolean) => unknown} */
    const remark = (key, test) => {
      const { length } = division.analysed.filter(({ index }) => test(index));
      return length > 0 && el("p.remark", {}, t(key, length));
    };
    const failure = (/** @type {Note} */ note) => el("tr", {}, cells(note.cells[0].key, explain(note.error)));
    return el("section.card", { id: "summary" },
      el("div.controls", {}, el("div.tiles.spacer", {}, tile(t("notes"), all.notes), columns.per !== null && tile(this.subjects, all.people)), this.top()),
      el("div.controls", {}, pick("per", t("perColumn", this.subjects)), pick("date", t("dateColumn")),
        columns.date !== null && picker("period", t("period"), ["day", "week", "month", "year"].map((period) => [period, t(period)]), columns.period,
          (/** @type {string} */ period) => change({ period })),
        pick("group", t("groupColumn"))),
      this.remarks(),
      remark("unreadableDates", (i) => division.periods[i] === unreadableDate),
      columns.per !== null && remark("noPerson", (i) => !division.people[i]),
      division.failed.length > 0 && el("div.error", { id: "failed" }, folded(t("failedNotes", division.failed.length),
        () => table(["ID", t("reason")], division.failed.toSorted((a, b) => a.index - b.index), failure))));
  }

  /** Counts again, after a change to the question or to a note, and keeps the lists as long as they were. */
  recount() {
    this.#tally = new Tally(this.notes, this.division, this.question);
    this.#ranking = rankItems(this.#tally);
    keepingFocus(() => this.#drawRanking(true));
  }

  #drawRanking(keepLength = false) {
    const { ranking } = this.#parts;
    const matching = searchRanking(this.#ranking, this.question.layer, this.search);
    fill(ranking, rankingTable(this, matching, keepLength ? ranking.querySelectorAll("tbody tr").length : 0));
    this.#select(keepLength);
  }

  /**
   * @param {Item} item
   * @param {boolean} chosen
   */
  choose(item, chosen) {
    if (chosen) this.chosen.set(item.key, item);
    else this.chosen.delete(item.key);
    this.focus = {};
    this.#series = 0;
    this.#select();
  }

  /** Counts the chosen items or, with none, all that match the search. */
  #select(keepLength = false) {
    const { layer } = this.question;
    const current = new Map(this.chosen.size ? this.#ranking.map(({ item }) => [item.key, item]) : []);
    const items = this.chosen.size
      ? [...this.chosen].map(([key, item]) => current.get(key) ?? item)
      : searchRanking(this.#ranking, layer, this.search).map(({ item }) => item);
    this.#selection = new Selection(/** @type {Tally} */ (this.#tally), layer, items, this.chosen.size > 0);
    this.#drawCounts(this.#selection);
    this.#drawLists(keepLength);
  }

  /** @param {Selection} selection */
  #drawCounts(selection) {
    const { columns, division, measure } = this;
    const { layer, total } = selection;
    const all = countNotes(division.analysed, division).get("") ?? new Counter();
    const redraw = () => keepingFocus(() => this.#drawCounts(selection));
    const pick = (/** @type {Focus} */ focus) => this.narrow(focus);
    const set = (/** @type {keyof Measure} */ part) => (/** @type {unknown} */ value) => {
      Object.assign(measure, { [part]: value });
      redraw();
    };
    const drop = (/** @type {Item} */ item) => () => {
      this.chosen.delete(item.key);
      this.#series = 0;
      this.#drawRanking(true);
    };
    const series = [[0, t("anyOfThem")], ...selection.singled.map((item, i) => [i + 1, titleOf(item, layer)])];
    const showSeries = (/** @type {string} */ i) => {
      this.#series = Number(i);
      redraw();
    };
    const figure = (/** @type {string} */ id, /** @type {unknown} */ caption, /** @type {unknown} */ content) =>
      el("figure", { id }, el("figcaption", {}, caption), content);
    fill(this.#parts.counts,
      el("div.controls", {},
        el("h2.spacer", {}, selection.chosen
          ? selection.items.map((item) => el("button.chosen", { lang: "ja", title: t("remove"), onclick: drop(item) }, titleOf(item, layer)))
          : t(this.search.trim() ? "allMatching" : "allOf", layer.title(), this.search.trim())),
        el("button", { id: "save-counts", onclick: () => saveFile("counts.csv", csvFile(selection.countTable(columns))) }, t("saveCounts"))),
      !selection.chosen && el("p.muted", {}, t("chooseHint")),
      el("div.tiles", {}, columns.per !== null && tile(this.subjects, total.people, all.people), tile(t("notes"), total.notes, all.notes), tile(t("mentions"), total.mentions)),
      selection.distributions(),
      columns.date === null && columns.group === null ? el("p.muted", {}, t("columnsHint")) : el("div.controls", {},
        columns.per !== null && switcher("unit", [["people", this.subjects], ["notes", t("notes")]], measure.unit, set("unit")),
        switcher("share", [[false, t("asNumber")], [true, t("asShare")]], measure.share, set("share"))),
      columns.date !== null && figure("over-time", t("overTime"), selection.timeChart(measure, pick)),
      columns.group !== null && figure("by-group", t("byGroup", this.columnTitle(columns.group)), selection.groupChart(measure, pick)),
      columns.date !== null && figure("cross", [t("crossTable"), series.length > 1 && picker("series", "", series, this.#series, showSeries)],
        selection.crossTable(columns, measure, Math.min(this.#series, series.length - 1), pick)));
  }

  /**
   * Lists the mentions of one group, period, person or wording.
   * @param {Focus} focus
   */
  narrow(focus) {
    this.focus = focus;
    this.#pane = "mentions";
    this.#drawLists();
    this.#parts.lists.querySelector("button").focus({ preventScroll: true });
    this.#parts.lists.scrollIntoView({ block: "nearest" });
  }

  #drawLists(keepLength = false) {
    const { lists, list } = this.#parts;
    if (this.columns.per === null && this.#pane === "people") this.#pane = "mentions";
    const drawList = (first = 0) => fill(list, panes[this.#pane](this, /** @type {Selection} */ (this.#selection), first));
    const options = [["mentions", t("mentionList")], ...(this.columns.per === null ? [] : [["people", this.subjects]]), ["wordings", t("wordings")], ["notes", t("allNotes")]];
    const show = (/** @type {keyof typeof panes} */ pane) => {
      this.#pane = pane;
      delete this.focus.wording;
      keepingFocus(() => this.#drawLists());
    };
    const find = (/** @type {string} */ text) => {
      this.find = text;
      drawList();
    };
    const widen = (/** @type {string} */ part) => () => {
      delete this.focus[/** @type {keyof Focus} */ (part)];
      this.#drawLists();
    };
    drawList(keepLength ? list.querySelectorAll("tbody tr").length : 0);
    fill(lists,
      el("div.controls", {}, switcher("pane", options, this.#pane, show),
        Object.entries(this.focus).map(([part, key]) => el("button.chosen", { lang: "ja", title: t("remove"), onclick: widen(part) }, labelOf(key))),
        el("span.spacer"), searchBox("find", t("findNotes"), this.find, find)),
      list);
  }
}
