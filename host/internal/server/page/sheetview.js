// The spreadsheet view: a file, and its columns chosen over a preview. job.js analyses it.

import { reasonOf, request } from "./api.js";
import { $, el, fill, offer, tell } from "./dom.js";
import { Job } from "./job.js";
import { Layer } from "./layers.js";
import { t } from "./words.js";

const largestUpload = 256 << 20;
// The choices of header row that are no row.
const noHeader = "-1";
const furtherDown = "more";

let pipelines;
let file = null; // its name, and its bytes as they were when it was chosen
let preview = null; // the server's, or {error}
let job = null;
let underWay = new AbortController();

export const hasSheetWork = () => job !== null;

/** Ends whatever is being read, and returns the signal of what starts now. */
function restart() {
  underWay.abort();
  underWay = new AbortController();
  return underWay.signal;
}

const field = (id) => $(id).closest("label");
const complain = (key) => tell($("sheet-status"), () => t(key), true);
const headerIndex = () => Number($("header-row").value);
const sheet = () => preview.sheets[$("sheet").value] ?? { rows: [] };
// A note of many lines is one row, so the lines of a CSV file are not the rows that Excel shows.
const rowLabel = (i) => String(sheet().name ? sheet().rows[i].line : i + 1);
const headerCells = () => sheet().rows[headerIndex()]?.cells.map((cell) => cell.trim()) ?? [];
const columnCount = () => sheet().rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
const letters = (column) => (column < 26 ? "" : letters(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));
const reading = () => ({ file: file.name, encoding: $("encoding").value });
const isGiven = () => Boolean(preview?.own) && $("given").checked;

/** Takes away the results, unless they have corrections that the user would rather keep. */
function dropJob() {
  if (job?.unsaved && !confirm(t("dropCorrections"))) return false;
  job?.end();
  job = null;
  tell($("sheet-status"), null);
  return true;
}

async function choose(files) {
  if (!files.length || !dropJob()) return;
  const signal = restart();
  file = preview = null;
  $("sheet-form").hidden = true;
  $("file-name").dataset.t = "dropFile";
  $("file-name").textContent = t("dropFile");
  if (files.length > 1) return complain("oneFile");
  const [chosen] = files;
  if (chosen.size > largestUpload) return complain("tooLarge");
  // A copy, because a browser refuses to read a file again once Excel has saved it.
  const bytes = await chosen.arrayBuffer().catch(() => null);
  if (signal.aborted) return;
  if (!bytes) return complain("unreadable");
  file = { name: chosen.name, bytes };
  delete $("file-name").dataset.t;
  $("file-name").textContent = file.name;
  $("encoding").value = "";
  await showFile();
}

/** Gets at least that many rows of each sheet, and reports whether they are still wanted. */
async function loadPreview(rows) {
  const signal = restart();
  $("start").disabled = true;
  tell($("sheet-status"), () => t("reading"));
  const loaded = await request(`page/preview?${new URLSearchParams({ ...reading(), rows })}`, { body: file.bytes, signal })
    .then((response) => response.json()).catch((error) => ({ error, sheets: [] }));
  if (signal.aborted) return false;
  preview = loaded;
  tell($("sheet-status"), null);
  return true;
}

async function showFile() {
  if (!(await loadPreview(100))) return;
  offer($("sheet"), preview.sheets.map(({ name }, i) => [i, name]), preview.likeliest);
  field("sheet").hidden = preview.sheets.length < 2;
  field("encoding").hidden = Boolean(sheet().name) || Boolean(preview.error && preview.error.cause !== "encoding" && !$("encoding").value);
  $("reading-choices").hidden = Boolean(preview.own);
  $("sheet-form").hidden = false;
  offerLayers();
  suggestLayout();
}

function suggestLayout() {
  offerHeaders(sheet().header);
  offerColumns(sheet().text, suggestedID(sheet().text));
}

function offerHeaders(chosen) {
  const { rows, total } = sheet();
  for (const id of ["header-row", "text-column", "id-column"]) field(id).hidden = !rows.length;
  $("start").disabled = !rows.length;
  const start = ({ cells }) => cells.filter((cell) => cell.trim()).join(" | ").match(/^[^]{0,24}/u)[0];
  const options = rows.map((row, i) => [i, `${rowLabel(i)}: ${start(row)}`]);
  offer($("header-row"), [[noHeader, t("noHeader")], ...options, ...(rows.length < total ? [[furtherDown, t("furtherDown")]] : [])], chosen);
}

async function changeHeader() {
  if ($("header-row").value === furtherDown) {
    const seen = sheet().rows.length;
    if (!(await loadPreview(5 * seen))) return;
    offerHeaders(Math.min(seen, sheet().rows.length - 1));
  }
  offerColumns($("text-column").value, suggestedID(Number($("text-column").value)));
}

/** Returns a column that is called an id, and of several the first with no value twice. */
function suggestedID(text) {
  const named = headerCells().flatMap((cell, i) => (i !== text && /id$|^no\.?$|番号/i.test(cell.normalize("NFKC")) ? [i] : []));
  const below = sheet().rows.slice(headerIndex() + 1);
  return named.find((i) => new Set(below.map(({ cells }) => cells[i])).size === below.length) ?? named[0];
}

function offerColumns(text, id) {
  const names = headerCells();
  const repeats = (name) => names.indexOf(name) !== names.lastIndexOf(name);
  const label = (i) => (!names[i] ? t("column", letters(i)) : repeats(names[i]) ? `${names[i]} (${letters(i)})` : names[i]);
  const options = Array.from({ length: columnCount() }, (_, i) => [i, label(i)]);
  offer($("text-column"), options, text);
  offer($("id-column"), [["", t("rowNumber")], ...options], id);
  drawPreview();
}

function drawPreview() {
  field("all-sheets").hidden = preview.sheets.length < 2 || !clearName($("text-column").value);
  const warning = (message, ...more) => el("p.error", { role: "alert" }, message, ...more);
  if (preview.error?.cause === "encoding") {
    const onclick = () => {
      $("encoding").value = "cp932";
      $("encoding").focus();
      showFile();
    };
    return fill($("preview"), warning(t("wrongEncoding"), el("button", { type: "button", onclick }, t("readAsShiftJIS"))));
  }
  if (preview.own) return fill($("preview"), el("p", {}, t("ownWorkbook")));
  const { rows, total } = sheet();
  if (!rows.length) return fill($("preview"), warning(preview.error ? reasonOf(preview.error)() : t("emptySheet")));
  const header = headerIndex();
  const columns = Array.from({ length: columnCount() }, (_, i) => String(i));
  const roleOf = (column) => (column === $("text-column").value ? "text" : column === $("id-column").value ? "id" : "");
  const row = ({ cells }, i) =>
    el(`tr.${i < header ? "above" : ""}`, {}, el("td.muted", {}, rowLabel(i)),
      columns.map((column) => el(`${i === header ? "th" : "td"}.${i >= header ? roleOf(column) : ""}`, {}, cells[column])));
  fill($("preview"),
    preview.undecoded > 0 && warning(t("undecoded", preview.undecoded)),
    el("div.scroll", { tabindex: 0 }, el("table.preview", { lang: "ja" }, rows.slice(0, header + 6).map(row).slice(Math.max(0, header - 3)))),
    el("p.muted", {}, t("previewOf", total - header - 1)));
}

function offerLayers() {
  const { specs, files } = pipelines.find(({ name }) => name === $("sheet-pipeline").value);
  offer($("layer"), [["", t("usualLayers")], ...specs.map((spec) => [spec.name, new Layer(spec).title()])], $("layer").value);
  field("given").hidden = !preview?.own;
  field("sheet-pipeline").hidden = isGiven();
  field("layer").hidden = specs.length < 2 || isGiven();
  $("dictionary").textContent = files.length && !isGiven() ? t("dictionary", files.join(", ")) : "";
}

/** Returns a column's name if it is whole and leaves no doubt. Other sheets may have the column in another place, and only a name finds it there. */
function clearName(column) {
  const names = headerCells();
  const fold = (name) => name.normalize("NFKC").toLowerCase().replace(/[\s_-]/g, "");
  const name = names[column] ?? "";
  return name.length < 50 && names.filter((other) => fold(other) === fold(name)).length === 1 ? name : "";
}

/** Returns what the server needs to read the file as the preview shows it. */
function readingQuery() {
  if (preview.own) return reading();
  const column = (id) => $(id).value && (clearName($(id).value) || `column ${letters(Number($(id).value))}`);
  return {
    ...reading(), text: column("text-column"), id: column("id-column"),
    sheet: $("all-sheets").checked && !field("all-sheets").hidden ? "" : sheet().name,
    header: headerIndex() < 0 ? "none" : sheet().rows[headerIndex()].line,
  };
}

async function start() {
  if (!dropJob()) return;
  const query = { ...readingQuery(), ...(isGiven() ? { given: "" } : { layer: $("layer").value }) };
  const rows = (query.sheet || preview.own ? [sheet()] : preview.sheets).reduce((sum, { total }) => sum + total, 0);
  const started = (job = new Job(file, pipelines.find(({ name }) => name === $("sheet-pipeline").value), query, rows));
  if ((await started.start()) || job !== started) return;
  job = null;
  $("start").focus();
}

export function offerSheetPipelines(served) {
  pipelines = served;
  // The best pipeline for a table makes only layers that mark the text, and the most of them.
  const marks = ({ specs }) => specs.filter(({ schema }) => !schema.kind).length;
  const merit = (pipeline) => marks(pipeline) + (marks(pipeline) === pipeline.specs.length ? 1000 : 0);
  const best = pipelines.reduce((a, b) => (merit(b) > merit(a) ? b : a));
  offer($("sheet-pipeline"), pipelines.map(({ name }) => [name, name]), $("sheet-pipeline").value, best.name);
  offerLayers();
}

export function startSheetView(show) {
  const changes = {
    encoding: showFile, sheet: suggestLayout, "header-row": changeHeader, "text-column": drawPreview, "id-column": drawPreview,
    "sheet-pipeline": offerLayers, given: offerLayers,
  };
  $("sheet-form").addEventListener("change", ({ target }) => {
    // Corrections stay on the page until Start asks about them.
    if (!job?.unsaved) dropJob();
    changes[target.id]?.();
  });
  $("sheet-form").addEventListener("submit", (event) => {
    event.preventDefault();
    start();
  });
  $("cancel").addEventListener("click", () => job.cancel());
  $("file").addEventListener("change", ({ target }) => {
    choose([...target.files]);
    target.value = ""; // so that the same file, mended, can be chosen again
  });

  // A file that misses the box would otherwise be opened by the browser, in the page's place.
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      show();
      $("drop").classList.toggle("over", type === "dragover");
      if (type === "drop") choose([...event.dataTransfer.files]);
    });
  }
  document.addEventListener("translated", () => {
    offerLayers();
    if (preview) {
      offerHeaders($("header-row").value);
      offerColumns($("text-column").value, $("id-column").value);
    }
    job?.draw();
  });
}
