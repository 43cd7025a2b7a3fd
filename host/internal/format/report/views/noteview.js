// @ts-check
// One note, opened at a mention, with all that was found in it.

import { el, fill, keepingFocus } from "./dom.js";
import { spanTable } from "./marks.js";
import { cutsAfter, passageOf } from "./passage.js";
import { t } from "./words.js";

/**
 * @import { Layer, Span } from "./layers.js"
 * @import { Note, Notes } from "./notes.js"
 */

export class NoteView {
  /** @type {HTMLDialogElement} */
  dialog = el("dialog", { id: "note", "aria-labelledby": "note-title" });
  /** @type {HTMLElement} */
  text = el("div.note-text", { tabindex: 0 });
  /** @type {Layer[]} */
  layers = [];
  /** @type {Span[]} All the note's spans. */
  spans = [];
  /** The place among them of the one that is picked, or -1. */
  current = -1;
  /** @type {Note[]} */
  #list = [];
  /** @type {(note: Note) => number | undefined} */
  #firstIn = () => undefined;

  /** @param {Notes} notes */
  constructor(notes) {
    this.notes = notes;
    this.note = notes.all[0];
  }

  /**
   * @param {Layer} layer the one that is being counted
   * @param {Note[]} list the notes to step through
   * @param {Note} note
   * @param {number} [span]
   * @param {(note: Note) => number | undefined} [firstIn] gives the span to open another note at
   */
  open(layer, list, note, span = -1, firstIn = () => undefined) {
    this.layers = this.notes.shownWith(layer);
    this.#list = list;
    this.#firstIn = firstIn;
    // Corrections redraw the list, so the browser cannot give the keyboard back to the button that opened the note.
    const opener = document.activeElement?.id ?? "";
    this.dialog.onclose = () => document.getElementById(opener)?.focus({ preventScroll: true });
    this.dialog.showModal();
    this.show(note, span);
    this.text.focus({ preventScroll: true });
  }

  /**
   * @param {Note} note
   * @param {number} span
   */
  show(note, span) {
    this.note = note;
    this.current = span;
    this.draw();
    this.text.scrollTop = 0;
    // Rows with arcs take their height in the next frame.
    requestAnimationFrame(() => setTimeout(() => this.text.querySelector(".current")?.scrollIntoView({ block: "center" })));
  }

  draw() {
    const { note, layers } = this;
    this.spans = this.notes.spansOf(note);
    const picked = this.spans[this.current];
    const drawn = (/** @type {Span} */ span, /** @type {HTMLElement} */ mark) => {
      const pick = (/** @type {Event} */ event) => {
        event.stopPropagation();
        if (event.type === "click" && !getSelection()?.isCollapsed) return;
        this.current = this.spans.indexOf(span);
        this.draw();
      };
      Object.assign(mark, { id: `span-${this.spans.indexOf(span)}`, tabIndex: 0, role: "button" });
      mark.classList.toggle("current", span === picked);
      mark.addEventListener("click", pick);
      mark.addEventListener("keydown", (event) => event.key === "Enter" && pick(event));
    };
    const spans = this.spans.filter(({ layer }) => layers.includes(layer));
    const place = this.#list.indexOf(note);
    const step = (/** @type {string} */ key, /** @type {Note | undefined} */ other) =>
      el("button", { id: key, disabled: other ? null : "", onclick: () => other && this.show(other, this.#firstIn(other) ?? -1) }, t(key));
    const { scrollTop, scrollHeight } = this.text;
    keepingFocus(() => {
      const passage = passageOf(note.text, [{ layers, spans, drawn }], cutsAfter(note.text, /\r\n?|\n/g), picked?.start);
      fill(this.dialog,
        el("div.controls", {},
          el("h2", { id: "note-title" }, note.cells[0].key),
          el("p.muted.spacer", { lang: "ja" }, note.cells.slice(1).filter(({ key }) => key).map(({ column, key }) => el("span.tag", {}, `${column}: ${key}`))),
          el("div.controls", {}, step("previous", this.#list[place - 1]), el("span.muted", {}, `${place + 1} / ${this.#list.length}`), step("next", this.#list[place + 1]),
            el("button", { id: "close", onclick: () => this.dialog.close() }, t("close")))),
        el("div.note-body", {}, fill(this.text, passage), el("aside", {}, this.panel(picked))));
      // Until the rows are laid out the text is shorter, and would lose its place.
      passage[0].style.minHeight = scrollTop ? `${scrollHeight}px` : "";
      this.text.scrollTop = scrollTop;
      requestAnimationFrame(() => setTimeout(() => passage[0].style.removeProperty("min-height")));
    });
  }

  /**
   * Returns what stands beside the text.
   * @param {Span | undefined} picked
   * @returns {unknown}
   */
  panel(picked) {
    return picked ? spanTable(picked.layer, [picked], { layers: this.layers }) : el("p.muted", {}, t("pickHint"));
  }

  /**
   * Reports whether someone has checked a note, which cannot be done here.
   * @type {(note: Note) => boolean}
   */
  isChecked = () => false;
}
