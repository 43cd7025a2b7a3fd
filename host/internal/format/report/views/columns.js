// @ts-check
// The columns that notes are counted by: whom each is about, its date and its group.

import { cellIn } from "./notes.js";

/**
 * @import { Note, Notes } from "./notes.js"
 * @typedef {{per: string | null, date: string | null, period: string, group: string | null}} Columns null for none; "" is the id
 * @typedef {{name: string, filled: number, distinct: number, dates: number, spelledDates: number}} ColumnFacts
 */

/** The period of a note whose date is missing or cannot be read, as kaiseki count spells it. */
export const unreadableDate = "(unreadable date)";

/** Ward 2 comes before ward 10. */
export const naturally = new Intl.Collator("ja", { numeric: true }).compare;

/**
 * Describes each column, the ids first.
 * @param {Notes} notes
 */
export function surveyColumns(notes) {
  /** @type {Map<string, ColumnFacts>} */
  const columns = new Map();
  const seen = new Set();
  for (const cell of notes.all.flatMap(({ cells }) => cells)) {
    const facts = columns.get(cell.column) ?? { name: cell.column, filled: 0, distinct: 0, dates: 0, spelledDates: 0 };
    columns.set(cell.column, facts);
    if (!cell.key) continue;
    facts.filled++;
    if (!seen.has(cell)) facts.distinct++;
    seen.add(cell);
    if (cell.periods?.month) facts.dates++;
    if (cell.periods?.month && !/^[\d.]{5,6}$/.test(cell.key)) facts.spelledDates++;
  }
  return [...columns.values()];
}

/**
 * Guesses the columns from their names and cells.
 * @param {ColumnFacts[]} columns
 * @param {string[]} subjects the words for those whom the notes are about
 * @param {string} idName the name of the column of ids, if it is known
 * @returns {Columns}
 */
export function guessColumns(columns, subjects, idName) {
  const nameOf = (/** @type {ColumnFacts} */ { name }) => (name || idName).normalize("NFKC").toLowerCase();
  const isNumbering = (/** @type {ColumnFacts} */ column) => /id$|no\.?$|番号|コード/.test(nameOf(column));
  // A number of five digits may be Excel's date or anybody's id, so it takes a name that says which.
  const datesIn = (/** @type {ColumnFacts} */ column) => (/日|年月|date|time/.test(nameOf(column)) ? column.dates : column.spelledDates);
  const dated = columns.filter((column) => column.name && !isNumbering(column) && datesIn(column) > column.filled / 2);
  const date = dated.find((column) => !/生年|birth/.test(nameOf(column)));
  const rest = columns.filter((column) => !dated.includes(column));
  const named = rest.filter((column) => subjects.some((word) => nameOf(column).includes(word.toLowerCase().replace(/s$/, ""))));
  const per = named.find(isNumbering) ?? named.toSorted((a, b) => b.distinct - a.distinct)[0]
    ?? rest.find((column) => isNumbering(column) && column.distinct < column.filled);
  const group = rest.find((column) =>
    column.name && column !== per && !named.includes(column) && column.distinct > 1 && column.distinct <= Math.min(40, column.filled - 1));
  return { per: per?.name ?? null, date: date?.name ?? null, period: "month", group: group?.name ?? null };
}

/** The notes as some columns divide them. */
export class Division {
  /**
   * @param {Note[]} notes
   * @param {Columns} columns
   */
  constructor(notes, { per, date, period, group }) {
    this.people = notes.map((note) => cellIn(note, per)?.key ?? "");
    this.groups = notes.map((note) => cellIn(note, group)?.key ?? "");
    this.periods = notes.map((note) => (date === null ? "" : cellIn(note, date)?.periods?.[period] ?? unreadableDate));
    this.cells = notes.map((_, i) => crossing(this.groups[i], this.periods[i]));
    /** @type {Map<string, Note[]>} */
    const byPerson = new Map();
    for (const note of notes) {
      const own = byPerson.get(this.people[note.index]) ?? [];
      byPerson.set(this.people[note.index], own);
      own.push(note);
    }
    // With each person's notes together, a count of people needs no set of them.
    const ordered = [...byPerson.values()].flat();
    this.analysed = ordered.filter(({ error }) => !error);
    this.failed = ordered.filter(({ error }) => error);
  }
}

/**
 * Returns the key of a group in a period.
 * @param {string} group
 * @param {string} period
 */
export const crossing = (group, period) => `${period}\n${group}`;

/**
 * Returns the periods from the first of those given to the last, so that one with no notes shows as a gap.
 * If that would be too many to draw, it returns only those given.
 * @param {string[]} given in order
 */
export function withGaps(given) {
  const two = (/** @type {number} */ n) => String(n).padStart(2, "0");
  const after = (/** @type {string} */ period) => {
    const [year, part, day] = period.split(/-W?/).map(Number);
    if (day) return new Date(Date.UTC(year, part - 1, day + 1)).toISOString().slice(0, 10);
    if (period.includes("W")) return part < 52 || given.includes(`${year}-W${part + 1}`) ? `${year}-W${two(part + 1)}` : `${year + 1}-W01`;
    if (part) return part < 12 ? `${year}-${two(part + 1)}` : `${year + 1}-01`;
    return String(year + 1);
  };
  const all = given.slice(0, 1);
  while (all.length && all[all.length - 1] < given[given.length - 1]) {
    if (all.push(after(all[all.length - 1])) > 400) return given;
  }
  return all;
}
