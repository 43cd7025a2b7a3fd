// @ts-check
// Correcting a note: changing or deleting what is marked in it, and adding the words that are selected.

import { reasonOf } from "./api.js";
import { el, folded, offer, picker, tell } from "./dom.js";
import { listOf, memberOf } from "./layers.js";
import { markOf } from "./marks.js";
import { NoteView } from "./noteview.js";
import { t } from "./words.js";

/**
 * @import { Corrections } from "./corrections.js"
 * @import { Attribute, Extent, Layer, Span, Value } from "./layers.js"
 * @import { Note, Notes } from "./notes.js"
 */

const mostSuggestions = 1000;

/**
 * Returns the stretch of the note that is selected, without the spaces around it, or null.
 * @param {HTMLElement} passage
 * @param {string} text
 * @returns {Extent | null}
 */
function selectedIn(passage, text) {
  const selection = getSelection();
  if (!selection?.rangeCount || selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const parts = [...passage.querySelectorAll("[data-start]")].filter((piece) => range.intersectsNode(piece)).map((piece) => {
    const at = Number(piece.getAttribute("data-start"));
    const start = range.startContainer === piece.firstChild ? range.startOffset : 0;
    const end = range.endContainer === piece.firstChild ? range.endOffset : range.endContainer === piece && !range.endOffset ? 0 : piece.textContent.length;
    return { start: at + start, end: at + end };
  }).filter(({ start, end }) => start < end);
  if (!parts.length) return null;
  const words = text.slice(parts[0].start, parts[parts.length - 1].end);
  const start = parts[0].start + words.length - words.trimStart().length;
  return words.trim() ? { start, end: start + words.trim().length } : null;
}

/**
 * Reads what was typed for an attribute. Nothing makes it absent.
 * @param {Attribute} attribute
 * @param {string} typed
 * @returns {Value | undefined}
 */
function valueOf({ type }, typed) {
  const items = typed.split(/[;；、]/).map((item) => item.trim()).filter(Boolean);
  if (!items.length) return undefined;
  return { string: typed.trim(), number: Number(typed), bool: typed === "true", list: items }[type];
}

export class NoteEditor extends NoteView {
  /** @type {Extent | null} */
  #selected = null;
  #trouble = el("p", { id: "note-trouble", role: "alert" });
  #words = el("input", { id: "new-words", lang: "ja", spellcheck: "false", autocomplete: "off" });
  /** @type {Layer | undefined} The layer that words are added to. */
  #layer;
  /** Changes wait their turn, so that each starts from the result of the one before. */
  #queue = Promise.resolve();
  /** Settles when no button is being pressed. */
  #released = Promise.resolve();

  /**
   * @param {Notes} notes
   * @param {Corrections} corrections
   */
  constructor(notes, corrections) {
    super(notes);
    this.corrections = corrections;
    this.isChecked = (/** @type {Note} */ note) => corrections.isChecked(note);
    const follow = () => {
      if (!this.dialog.isConnected) document.removeEventListener("selectionchange", follow);
      const selected = this.dialog.open && selectedIn(this.text, this.note.text);
      if (selected) [this.#selected, this.#words.value] = [selected, this.note.text.slice(selected.start, selected.end)];
    };
    document.addEventListener("selectionchange", follow);
    // Pressing a button ends the typing in a field, and drawing that change at once would take the button away before it is clicked.
    this.dialog.addEventListener("pointerdown", ({ target }) => {
      if (!(target instanceof Element && target.closest("button, [role=button]"))) return;
      this.#released = new Promise((done) => {
        for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => setTimeout(done), { once: true });
      });
    });
    this.#words.addEventListener("input", () => (this.#selected = null));
  }

  /** @type {NoteView["open"]} */
  open(layer, ...rest) {
    this.#layer = layer;
    super.open(layer, ...rest);
  }

  /** @type {NoteView["show"]} */
  show(note, span) {
    [this.#selected, this.#words.value] = [null, ""];
    tell(this.#trouble, null);
    super.show(note, span);
  }

  /**
   * Corrects the note. The change edits a copy of its spans, and returns the one to pick next.
   * @param {(spans: Span[], picked: Span) => Span | undefined | Promise<Span | undefined>} change
   */
  #change(change) {
    const [note, picked] = [this.note, this.spans[this.current]];
    this.#queue = this.#queue.then(async () => {
      const spans = this.notes.spansOf(note);
      const isPicked = (/** @type {Span} */ { layer, start, end }) => layer === picked?.layer && start === picked.start && end === picked.end;
      const again = spans[this.current] && isPicked(spans[this.current]) ? spans[this.current] : spans.find(isPicked);
      try {
        const next = await change(spans, again ?? picked);
        const ordered = await this.corrections.correct(note, spans);
        await this.#released;
        if (note === this.note) this.current = next ? ordered.indexOf(next) : -1;
        tell(this.#trouble, null);
      } catch (error) {
        tell(this.#trouble, () => [t("notCorrected"), reasonOf(error)()], true);
      }
      this.draw();
    });
  }

  /** @type {NoteView["panel"]} */
  panel(picked) {
    const { note, corrections } = this;
    const undo = () => {
      corrections.undo(note);
      this.current = -1;
      this.draw();
    };
    const checked = el("input", {
      id: "checked", type: "checkbox", checked: corrections.isChecked(note) ? "" : null, disabled: corrections.isCorrected(note) ? "" : null,
      onchange: () => corrections.setChecked(note, checked.checked),
    });
    return [
      this.#trouble,
      picked ? this.#spanForm(picked) : el("p.muted", {}, t("correctHint")),
      this.#layer && !this.#layer.covers && this.#addForm(this.#layer),
      el("div.controls", {}, el("label.spacer", {}, checked, t("noteChecked")),
        el("button", { id: "undo", disabled: corrections.isCorrected(note) ? null : "", onclick: undo }, t("undo"))),
    ];
  }

  /** @param {Span} span */
  #spanForm(span) {
    const { layer } = span;
    const editable = layer.attributes.filter(({ name }) => !layer.evidence.includes(name));
    const counted = layer.countBy.find((name) => editable.some((attribute) => attribute.name === name) && !layer.parts.some(({ each }) => each === name));
    const isMain = (/** @type {Attribute} */ { name, type }) =>
      name === layer.label || name === counted || layer.values.has(name) || type === "number" || type === "bool" || editable.length < 5;
    const field = (/** @type {Attribute} */ attribute) => this.#field(span, attribute, attribute.name === counted && layer.kind === "spans");
    const remove = () => this.#change((spans, picked) => {
      if (spans.includes(picked)) spans.splice(spans.indexOf(picked), 1);
      for (const other of spans) {
        other.links = other.links.filter(({ role, start, end }) => other.layer.targets.get(role) !== layer.name || start !== span.start || end !== span.end);
      }
      return undefined;
    });
    return el("div.form", { id: "span-form" },
      el("div.controls", {}, el("span.spacer", { lang: "ja" }, markOf(span, { layers: this.layers }, span.text)),
        !layer.covers && el("button", { id: "delete", onclick: remove }, t("delete"))),
      editable.filter(isMain).map(field),
      layer.roles.map((role) => this.#linkField(span, role)),
      !editable.every(isMain) && folded(t("otherAttributes"), () => el("div.form", {}, editable.filter((attribute) => !isMain(attribute)).map(field))),
      el("p.muted", {}, layer.particulars(span, editable.map(({ name }) => name)).join(" · ")));
  }

  /**
   * @param {Span} span
   * @param {Attribute} attribute
   * @param {boolean} counted whether it holds the names that the span counts under
   */
  #field({ layer, attributes }, attribute, counted) {
    const { name, type } = attribute;
    const [id, now] = [`attribute-${name}`, listOf(attributes.get(name)).join("; ")];
    const set = (/** @type {string} */ typed) => this.#change((_, span) => {
      const value = valueOf(attribute, typed);
      // The old name's code would be wrong for the new one.
      if (counted) for (const key of [...layer.countBy, ...layer.codes, ...layer.parts.flatMap(({ one, each }) => [one, each])]) span.attributes.delete(key);
      if (value === undefined) span.attributes.delete(name);
      else span.attributes.set(name, value);
      if (counted && listOf(value).length === 1) for (const [key, same] of this.corrections.attributesNamed(layer, name, listOf(value)[0])) span.attributes.set(key, same);
      return span;
    });
    const listed = type === "bool" ? ["true", "false"] : layer.values.get(name);
    if (listed && !layer.open.includes(name)) {
      return picker(id, layer.title(name), [...new Set([...listed, now])].map((value) => [value, layer.show(name, value) || t("none")]), now, set);
    }
    const suggested = new Set(listed);
    for (const other of counted || name === layer.label ? this.notes.types : []) {
      const [value] = other.layer === layer.name ? listOf(memberOf(other.attributes, name)) : [];
      if (value && suggested.size < mostSuggestions) suggested.add(value);
    }
    const input = el("input", {
      id, value: now, type: type === "number" ? "number" : "text", step: "any", list: `${id}-list`, lang: "ja", spellcheck: "false", autocomplete: "off",
      onchange: () => set(input.value),
    });
    return el("label", {}, el("span", {}, layer.title(name)), input, el("datalist", { id: `${id}-list` }, [...suggested].map((value) => el("option", { value }, layer.show(name, value)))));
  }

  /**
   * Returns a span's links of one role, each of which can be removed, and a list of the spans that it could link to.
   * @param {Span} span
   * @param {string} role
   */
  #linkField(span, role) {
    const { layer } = span;
    const links = span.links.filter((link) => link.role === role);
    const isTarget = (/** @type {Span} */ other) => other !== span && (layer.targets.get(role) ?? other.layer.name) === other.layer.name;
    const targets = this.spans.filter((other) => isTarget(other) && !links.some(({ start, end }) => start === other.start && end === other.end));
    const relink = (/** @type {(links: Span["links"]) => Span["links"]} */ edit) => this.#change((_, picked) => Object.assign(picked, { links: edit(picked.links) }));
    const adder = el("select", { id: `link-${role}`, "aria-label": layer.title(role) });
    offer(adder, [["", t("addLink")], ...targets.map(({ start, end }, i) => [i, `${targets[i].text}${this.note.text.slice(end).match(/^[^。\n]{0,8}/u)?.[0]}… (${start + 1})`])]);
    adder.addEventListener("change", () => {
      const { start, end, text } = targets[Number(adder.value)];
      relink((own) => [...own, { role, start, end, text }]);
    });
    return links.length + targets.length > 0 && el("div.field", {}, el("span", {}, layer.title(role)), el("div", {},
      links.map(({ start, end, text }) => el("button.chosen", {
        lang: "ja", title: t("remove"), onclick: () => relink((own) => own.filter((link) => link.role !== role || link.start !== start || link.end !== end)),
      }, text)),
      targets.length > 0 && adder));
  }

  /** @param {Layer} layer */
  #addForm(layer) {
    this.#words.placeholder = t("addHint");
    this.#words.setAttribute("aria-label", t("addHint"));
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.#add(/** @type {Layer} */ (this.#layer));
    };
    const layers = this.layers.map((each, i) => [i, each.title()]);
    return el("form.form", { id: "add-form", onsubmit }, el("h3", {}, t("addTitle")), this.#words,
      el("div.controls", {},
        layers.length > 1 && picker("new-layer", t("addAs"), layers, this.layers.indexOf(layer), (/** @type {string} */ i) => (this.#layer = this.layers[Number(i)])),
        el("span.spacer"), el("button.primary", { id: "add" }, t("add"))));
  }

  /**
   * Adds the selected words or, if they were typed, their first occurrence that is not marked yet.
   * @param {Layer} layer
   */
  #add(layer) {
    const [{ text }, words] = [this.note, this.#words.value.trim()];
    const marked = (/** @type {number} */ start) => this.spans.findIndex((span) => span.layer === layer && span.start === start && span.text === words);
    let start = this.#selected?.start ?? (words ? text.indexOf(words) : -1);
    while (!this.#selected && marked(start) >= 0 && text.includes(words, start + 1)) start = text.indexOf(words, start + 1);
    if (start < 0) {
      tell(this.#trouble, () => t("notInNote"), true);
      return;
    }
    getSelection()?.removeAllRanges();
    [this.#selected, this.#words.value] = [null, ""];
    if (marked(start) >= 0) {
      this.current = marked(start);
      this.draw();
      return;
    }
    this.#change(async (spans) => {
      spans.push({ layer, start, end: start + words.length, text: words, attributes: await this.corrections.attributesFor(layer, words), links: [] });
      return spans.at(-1);
    });
  }
}
