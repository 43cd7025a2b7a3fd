// @ts-check
// The analysis of a file, with its progress, its results and its downloads.

import { eachLine, reasonOf, request } from "./api.js";
import { Corrections } from "./corrections.js";
import { $, el, fill, saveFile, tell } from "./dom.js";
import { NoteEditor } from "./editor.js";
import { Explorer } from "./explorer.js";
import { explain } from "./messages.js";
import { Notes } from "./notes.js";
import { t } from "./words.js";

/**
 * @import { Pipeline } from "./analysis.js"
 * @import { Sent } from "./notes.js"
 * @typedef {{remarks: string[]}} Ending
 * @typedef {{note: Sent} | {done: number} | {file: string} | {error: string} | Ending} JobEvent as job.go sends it
 */

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ ($(id));

/** @param {string} base64 */
function decode(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

export class Job {
  #notes = new Notes();
  #underWay = new AbortController();
  /** @type {Explorer | undefined} */
  #explorer;
  /** @type {Blob | undefined} The workbook of the first run, which serves until there is a correction. */
  #workbook;
  #downloads = el("div.controls", { id: "downloads" });
  #savedRevision = 0;

  /**
   * @param {{name: string, bytes: ArrayBuffer}} file
   * @param {Pipeline} pipeline
   * @param {Record<string, string>} query how to read the file
   * @param {number} rows about how many notes it has
   */
  constructor(file, pipeline, query, rows) {
    this.file = file;
    this.pipeline = pipeline;
    this.query = query;
    this.rows = rows;
    this.corrections = new Corrections(this.#notes, pipeline, () => {
      this.#drawDownloads();
      this.#explorer?.recount();
    });
  }

  /** Whether there are corrections that no workbook has. */
  get unsaved() {
    return this.corrections.size > 0 && this.corrections.revision !== this.#savedRevision;
  }

  /** Analyses the file and shows the results, and reports whether there are any. */
  async start() {
    const outcome = await this.#run({ to: "xlsx", notes: "" }, this.rows);
    if (!outcome) return false;
    this.#workbook = outcome.file;
    const remarks = () => outcome.ending.remarks.map((remark) => el("div.remark", {}, explain(remark)));
    const editor = new NoteEditor(this.#notes, this.corrections);
    this.#explorer = new Explorer(part("report"), this.#notes, editor, { idName: this.query.id, top: () => this.#drawDownloads(), remarks });
    this.draw();
    part("download-xlsx").focus({ preventScroll: true });
    part("report").scrollIntoView();
    return true;
  }

  draw() {
    this.#explorer?.draw();
  }

  cancel() {
    this.#underWay.abort();
    tell(part("sheet-status"), () => t("cancelled"));
  }

  /** Stops the job and takes its results off the page. */
  end() {
    this.#underWay.abort();
    fill(part("report"));
  }

  #drawDownloads() {
    const { size } = this.corrections;
    const button = (/** @type {string} */ id, /** @type {string} */ label, /** @type {() => void} */ onclick) =>
      el(`button.${id === "xlsx" ? "primary" : ""}`, { id: `download-${id}`, onclick }, label);
    return fill(this.#downloads,
      button("html", t("downloadHTML"), () => this.#download("html")),
      button("csv", t("downloadCSV"), () => this.#download("csv")),
      size > 0 && button("checked", t("downloadChecked", size), () => this.#download("xlsx", true)),
      button("xlsx", t(size ? "downloadCorrected" : "downloadXLSX"), () => this.#download("xlsx")));
  }

  /**
   * @param {string} to
   * @param {boolean} checkedOnly
   */
  async #download(to, checkedOnly = false) {
    const { size, revision } = this.corrections;
    const id = document.activeElement?.id;
    const file = to === "xlsx" && !size ? this.#workbook
      : (await this.#run(checkedOnly ? { to, checked: "" } : { to }, checkedOnly ? size : this.#notes.all.length))?.file;
    if (id) $(id)?.focus();
    if (!file) return;
    if (to === "xlsx") this.#savedRevision = revision;
    saveFile(`${this.file.name.replace(/\.\w+(\.gz)?$/i, "")}-${checkedOnly ? "checked" : size ? "corrected" : this.#notes.main}.${to}`, file);
  }

  /**
   * Sends the file with its corrections, and returns the output; or null, after saying why there is none.
   * @param {Record<string, string>} asked
   * @param {number} expected how many notes
   */
  async #run(asked, expected) {
    const { signal } = (this.#underWay = new AbortController());
    const corrections = new TextEncoder().encode(this.corrections.size ? JSON.stringify(this.corrections) : "");
    const body = new Uint8Array(corrections.length + this.file.bytes.byteLength);
    body.set(corrections);
    body.set(new Uint8Array(this.file.bytes), corrections.length);
    const query = new URLSearchParams({ ...this.query, ...asked, corrections: String(corrections.length) });
    /** @type {Uint8Array<ArrayBuffer>[]} */
    const pieces = [];
    /** @type {{ending?: Ending, trouble: () => unknown}} */
    const outcome = { trouble: () => t("cutShort") };
    let done = 0;
    const take = (/** @type {JobEvent} */ event) => {
      if ("note" in event) {
        this.#notes.add(event.note);
        done++;
      } else if ("done" in event) {
        done = event.done;
      } else if ("file" in event) {
        pieces.push(decode(event.file));
      } else if ("error" in event) {
        outcome.trouble = () => explain(event.error);
      } else {
        outcome.ending = event;
      }
    };
    const stopProgress = showProgress(() => done, expected);
    try {
      await eachLine(await request(`page/table/${encodeURIComponent(this.pipeline.name)}?${query}`, { body, signal }), take);
    } catch (error) {
      outcome.trouble = reasonOf(error);
    }
    stopProgress();
    if (signal.aborted) return null;
    const { ending, trouble } = outcome;
    tell(part("sheet-status"), ending ? () => t("finished") : trouble, !ending);
    if (!ending) part("sheet-status").scrollIntoView({ block: "nearest" });
    return ending ? { file: new Blob(pieces), ending } : null;
  }
}

/**
 * Shows the progress bar, with the choices and results locked, until the function that it returns is called.
 * @param {() => number} done
 * @param {number} expected
 */
function showProgress(done, expected) {
  const draw = () => {
    const share = Math.min(1, done() / expected);
    part("progress").setAttribute("value", String(share));
    part("progress-text").textContent = t("progressOf", Math.floor(100 * share), done());
  };
  const setRunning = (/** @type {boolean} */ running) => {
    part("running").hidden = !running;
    part("sheet-choices").toggleAttribute("disabled", running);
    part("report").inert = running;
  };
  const ticker = setInterval(draw, 200);
  draw();
  setRunning(true);
  part("cancel").focus();
  tell(part("sheet-status"), () => t("analysing"));
  return () => {
    clearInterval(ticker);
    setRunning(false);
  };
}
