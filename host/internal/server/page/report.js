// The outcome of a spreadsheet job: counts by name, and each mention in its note.

import { cells, el, fill, folded, offer, table } from "./dom.js";
import { badge, certainties, certaintyLabel, isOfOthers, markFinding, namesOf, showAbout, showCode } from "./findings.js";
import { attributesOf, markedText, show } from "./spans.js";
import { named, number, t } from "./words.js";

// A browser's tab cannot hold every word of 60,000 notes.
const mostMentions = 1500000;

const fold = (text) => text.normalize("NFKC").toLowerCase();

/** The column of the counts that a mention belongs in. A relative's disease is not counted as the patient's. */
const columnOf = (span) => (isOfOthers(span) ? "others" : span.certainty);

/** Counts mentions by their code and standard name or, without one, by their words. */
function count(mentions) {
  const groups = new Map();
  for (const { key, name, span, doc } of mentions) {
    if (!groups.has(key)) groups.set(key, { key, name, total: 0, notes: 0, columns: new Map() });
    const group = groups.get(key);
    group.total++;
    group.columns.set(columnOf(span), (group.columns.get(columnOf(span)) ?? 0) + 1);
    if (group.lastDoc !== doc) group.notes++;
    group.lastDoc = doc;
  }
  return [...groups.values()].sort((a, b) => b.total - a.total);
}

/** Shows a span with the rest of its sentence, as far as a row has room. */
function inContext(doc, span) {
  const characters = Array.from(doc.text.slice(0, 2 * (span.end + 30)));
  const before = characters.slice(Math.max(0, span.start - 30), span.start).join("").split(/[。\n]/).at(-1);
  const after = characters.slice(span.end, span.end + 30).join("").match(/^[^。\n]*。?/)[0];
  return el("span", { lang: "ja" }, before, markFinding(span), after);
}

export class Report {
  notes = 0;
  listed = 0;
  failed = [];
  mentions = [];
  /** What the server left out or could not decode. */
  remarks = [];
  filter = { words: "", column: "", group: null };

  constructor(layer, download) {
    Object.assign(this, { layer, download, clinical: layer === "findings" });
  }

  add(doc) {
    this.notes++;
    if (doc.error) this.failed.push(doc);
    if (this.mentions.length > mostMentions) return;
    this.listed++;
    for (const span of doc[this.layer] ?? []) {
      for (const name of this.clinical ? namesOf(span) : [{ name: span.text }]) {
        this.mentions.push({ doc, span, name, key: fold(`${name.code ?? ""} ${name.standard || name.name}`) });
      }
    }
  }

  draw() {
    const button = (to, key, kind) => el(`button.${kind}`, { id: `download-${to}`, onclick: () => this.download(to) }, t(key));
    const tile = (label, n) => el("div.tile", {}, el("b", {}, number(n)), label);
    const tally = (column) => this.mentions.reduce((n, { span }) => n + (columnOf(span) === column), 0);
    this.columns = this.clinical ? [...certainties, "others"] : [];
    this.counts = el("div", { id: "counts" });
    this.list = el("div", { id: "mentions" });
    this.refilter({});
    return [
      el("section.card", {},
        el("div.controls", {}, el("h2.spacer", {}, t("results")), button("csv", "downloadCSV", ""), button("xlsx", "downloadXLSX", "primary")),
        el("div.tiles", {}, tile(t("notes"), this.notes), tile(named("layer", this.layer), this.mentions.length),
          this.columns.map((column) => tile(this.heading(column), tally(column)))),
        this.listed < this.notes && el("p.error", {}, t("partly", this.listed)),
        this.remarks.map((remark) => el("p.error", {}, remark)),
        this.failed.length > 0 && el("div.error", { id: "failed" }, folded(`${t("failedNotes")}: ${number(this.failed.length)}`,
          () => table([t("noteID"), t("reason")], this.failed, (doc) => el("tr", {}, cells(doc.id, doc.error)))))),
      el("section.card", {}, el("h2", {}, t("counts")), this.drawFilter(), this.counts),
      el("section.card", {}, this.list),
    ];
  }

  heading(column) {
    return column === "others" ? t("others") : badge(column);
  }

  drawFilter() {
    const search = el("input", {
      id: "search", type: "search", value: this.filter.words, spellcheck: "false", autocomplete: "off",
      oninput: () => this.refilter({ words: search.value, group: null }),
    });
    const column = el("select", { id: "certainty", onchange: () => this.refilter({ column: column.value }) });
    offer(column, [["", t("all")], ...this.columns.map((c) => [c, c === "others" ? t("others") : certaintyLabel(c)])], this.filter.column);
    return el("div.controls", {}, el("label", {}, el("span", {}, t("search")), search), this.clinical && el("label", {}, el("span", {}, t("certainty")), column));
  }

  refilter(change) {
    const { words, column } = Object.assign(this.filter, change);
    const wanted = fold(words.trim());
    this.matching = this.mentions.filter(({ doc, span, name, key }) =>
      (!column || columnOf(span) === column) && (!wanted || key.includes(wanted) || fold(name.name).includes(wanted) || fold(doc.id) === wanted));
    const pick = (group) => () => {
      this.drawList(group);
      this.list.querySelector("button").focus();
    };
    const row = (group) =>
      el("tr", {},
        cells(el("button.link", { lang: "ja", onclick: pick(group) }, group.name.standard || group.name.name), group.name.code && el("code", {}, group.name.code)),
        [...this.columns.map((c) => group.columns.get(c)), group.total, group.notes].map((n) => el("td.number", {}, n ? number(n) : "")));
    const headings = [t(this.clinical ? "finding" : "span"), this.clinical ? "ICD-10" : "", ...this.columns.map((c) => this.heading(c)), t("total"), t("notes")];
    fill(this.counts, table(headings, count(this.matching), row, 10));
    this.drawList(this.filter.group);
  }

  drawList(group) {
    this.filter.group = group;
    const mentions = group ? this.matching.filter(({ key }) => key === group.key) : this.matching;
    const wholeNote = (doc) => markedText(doc.text, doc[this.layer], (span) => markFinding(span));
    const particulars = ({ span, name }) =>
      this.clinical ? [span.cue, showCode(name) || null, showAbout(span)] : [attributesOf(span).map((key) => `${key}: ${show(span[key])}`).join(" · ")];
    const row = (mention) => el("tr", {}, cells(mention.doc.id, folded(inContext(mention.doc, mention.span), () => wholeNote(mention.doc)), ...particulars(mention)));
    const headings = ["noteID", "context", ...(this.clinical ? ["cue", "code", "about"] : ["about"])].map((key) => t(key));
    fill(this.list,
      el("div.controls", {}, el("h2", {}, named("layer", this.layer)), el("span.muted.spacer", { role: "status" }, t("matching", mentions.length)),
        group && el("button", { onclick: () => this.drawList(null) }, t("clear", group.name.standard || group.name.name))),
      table(headings, mentions, row));
  }
}
