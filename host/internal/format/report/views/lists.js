// @ts-check
// What lies behind a count: each mention in its sentence, the people, the wordings that were merged, and all the notes.

import { naturally, unreadableDate } from "./columns.js";
import { cells, el, table } from "./dom.js";
import { inContext } from "./marks.js";
import { cellIn } from "./notes.js";
import { number, t } from "./words.js";

/**
 * @import { Explorer } from "./explorer.js"
 * @import { Note } from "./notes.js"
 * @import { Selection } from "./selection.js"
 * @import { Counter } from "./tally.js"
 */

/** The rest of a note's mentions are seen by opening it. */
const mostInRow = 3;
const rowsOfList = 20;

/**
 * Returns text without the differences that people overlook when they search.
 * @param {string} text
 */
export const fold = (text) => text.normalize("NFKC").toLowerCase().trim();

/** @param {number[]} counts */
const numberCells = (...counts) => counts.map((n) => el("td.number", {}, number(n)));

/**
 * Returns those of some notes that the explorer's focus and its search of the notes leave, in the input's order.
 * @param {Explorer} explorer
 * @param {Note[]} notes
 */
function narrowed({ focus, division, find }, notes) {
  const wanted = fold(find);
  const fits = (/** @type {string | undefined} */ value, /** @type {string} */ own) => value === undefined || value === own;
  return notes.filter(({ index, cells: own, text }) =>
    fits(focus.group, division.groups[index]) && fits(focus.period, division.periods[index]) && fits(focus.person, division.people[index])
    && (!wanted || text.includes(find.trim()) || text.includes(wanted) || own.some(({ key }) => key.toLowerCase() === wanted)))
    .sort((a, b) => a.index - b.index);
}

/**
 * Returns a table of notes, each with its id, its columns and what content gives.
 * @param {Explorer} explorer
 * @param {Note[]} notes
 * @param {(note: Note) => unknown} content
 * @param {number} first how many rows to show at once
 */
function noteTable(explorer, notes, content, first) {
  const { per, date, group } = explorer.columns;
  const names = [...new Set(["", per, date, group])].filter((name) => name !== null);
  const row = (/** @type {Note} */ note) => el(`tr.${explorer.noteView.isChecked(note) ? "checked" : ""}`, {},
    names.map((name) => {
      const cell = cellIn(note, name);
      return el("td.short", {}, (name === date && cell?.periods?.day) || cell?.key);
    }),
    el("td.context", {}, content(note)));
  return [
    el("p.muted", { id: "listed", role: "status" }, t("listed", notes.length)),
    el("div.notes", {}, table([...names.map((name) => explorer.columnTitle(name)), t("context")], notes, row, rowsOfList, first)),
  ];
}

/**
 * @param {Explorer} explorer
 * @param {Selection} selection
 * @param {number} first
 */
export function mentionList(explorer, selection, first) {
  const { wording } = explorer.focus;
  const mentionsIn = (/** @type {Note} */ note) => {
    /** @type {number[]} */
    const found = [];
    selection.tally.eachMention(note, (span, items, type) => {
      if (selection.has(items) && (wording === undefined || explorer.notes.types[type].wording === wording)) found.push(span);
    });
    return found.sort((a, b) => note.spans[3 * a] - note.spans[3 * b]);
  };
  const notes = narrowed(explorer, selection.notes).filter((note) => wording === undefined || mentionsIn(note).length);
  const marking = { layers: explorer.notes.shownWith(selection.layer) };
  const open = (/** @type {Note} */ note, /** @type {number} */ span) => () =>
    explorer.noteView.open(selection.layer, notes, note, span, (other) => mentionsIn(other)[0]);
  return noteTable(explorer, notes, (note) => {
    const [spans, found] = [explorer.notes.spansOf(note), mentionsIn(note)];
    return [
      found.slice(0, mostInRow).map((i) => el("button.mention", { id: `mention-${note.index}-${i}`, onclick: open(note, i) }, inContext(note.text, spans[i], marking),
        spans[i].links.filter(({ role }) => role === selection.tally.role).map((link) => el("span.tag", {}, spans[i].layer.showLink(link))))),
      found.length > mostInRow && el("button.link", { onclick: open(note, found[mostInRow]) }, t("moreMentions", found.length - mostInRow)),
    ];
  }, first);
}

/**
 * Lists notes whatever they mention, since what the model missed is in no list of mentions.
 * @param {Explorer} explorer
 * @param {Selection} selection
 * @param {number} first
 */
export function noteList(explorer, selection, first) {
  const notes = narrowed(explorer, explorer.division.analysed);
  return noteTable(explorer, notes, (note) =>
    el("button.mention", { id: `note-${note.index}`, lang: "ja", onclick: () => explorer.noteView.open(selection.layer, notes, note) },
      note.text.match(/^[^]{0,80}/u)?.[0].trim() || t("blank")), first);
}

/**
 * @param {Explorer} explorer
 * @param {Selection} selection
 * @param {number} first
 */
export function peopleList(explorer, selection, first) {
  const { division, columns } = explorer;
  const notes = narrowed(explorer, selection.notes);
  const counts = selection.tally.count(notes, (items) => (selection.has(items) ? [0] : []), division.people);
  /** @type {Map<string, {person: string, counter: Counter, dates: string[], groups: Set<string>}>} */
  const people = new Map();
  for (const note of notes) {
    const person = division.people[note.index];
    const own = people.get(person) ?? { person, counter: /** @type {Counter} */ (counts.get(person)?.get(0)), dates: [], groups: new Set() };
    if (person) people.set(person, own);
    own.dates.push(cellIn(note, columns.date)?.periods?.day ?? division.periods[note.index]);
    own.groups.add(division.groups[note.index]);
  }
  const ranked = [...people.values()].sort((a, b) => b.counter.notes - a.counter.notes || naturally(a.person, b.person));
  const row = (/** @type {(typeof ranked)[0]} */ { person, counter, dates, groups }) => {
    const known = dates.filter((date) => date !== unreadableDate).sort();
    return el("tr", {}, cells(el("button.link", { onclick: () => explorer.narrow({ ...explorer.focus, person }) }, person)),
      columns.group !== null && cells([...groups].sort(naturally).join(", ")),
      columns.date !== null && cells(known[0], known.at(-1)), numberCells(counter.notes, counter.mentions));
  };
  const headings = [explorer.columnTitle(columns.per ?? ""), ...(columns.group === null ? [] : [explorer.columnTitle(columns.group)]),
    ...(columns.date === null ? [] : [t("first"), t("last")]), t("notes"), t("mentions")];
  return [
    el("p.muted", { id: "listed", role: "status" }, `${explorer.subjects}: ${number(ranked.length)}`),
    el("div.two-counts", {}, table(headings, ranked, row, rowsOfList, first)),
  ];
}

/**
 * @param {Explorer} explorer
 * @param {Selection} selection
 * @param {number} first
 */
export function wordingList(explorer, selection, first) {
  const counts = selection.tally.total(narrowed(explorer, selection.notes), (items, type) => (selection.has(items) ? [type.wording] : []));
  const ranked = [...counts].sort((a, b) => b[1].mentions - a[1].mentions || naturally(a[0], b[0]));
  const row = (/** @type {[string, Counter]} */ [wording, { notes, mentions }]) =>
    el("tr", {}, cells(el("button.link", { lang: "ja", onclick: () => explorer.narrow({ ...explorer.focus, wording }) }, wording || t("blank"))), numberCells(notes, mentions));
  return [
    el("p.muted", { id: "listed", role: "status" }, t("merged", ranked.length)),
    el("div.two-counts", {}, table([t("wordings"), t("notes"), t("mentions")], ranked, row, rowsOfList, first)),
  ];
}
