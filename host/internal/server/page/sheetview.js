// The spreadsheet job: a file, its columns chosen over a preview, and the analysis with its progress.

import { eachLine, request } from "./api.js";
import { $, el, fill, offer, tell } from "./dom.js";
import { Report } from "./report.js";
import { named, t } from "./words.js";

const largestUpload = 256 << 20;

let pipelines;
let file = null; // its name, and its bytes as they were when it was chosen
let preview = null; // the server's, or {error}
let report = null;
let underWay = new AbortController();

/** Ends whatever is under way, and returns the signal of what starts now. */
function restart() {
  underWay.abort();
  underWay = new AbortController();
  return underWay.signal;
}

const field = (id) => $(id).closest("label");
const headerIndex = () => Number($("header-row").value);
const sheet = () => preview.sheets[$("sheet").value] ?? { rows: [] };
// A note of many lines is one row, so the lines of a CSV file are not the rows that Excel shows.
const rowLabel = (i) => String(sheet().name ? sheet().rows[i].line : i + 1);
const headerCells = () => sheet().rows[headerIndex()].cells;
const reading = () => ({ file: file.name, encoding: $("encoding").value });

function forgetReport() {
  report = null;
  fill($("report"));
  tell($("sheet-status"), "");
}

async function choose(files) {
  if (!files.length) return;
  const signal = restart();
  forgetReport();
  file = preview = null;
  $("sheet-form").hidden = true;
  $("file-name").dataset.t = "dropFile";
  $("file-name").textContent = t("dropFile");
  if (files.length > 1) return tell($("sheet-status"), t("oneFile"), true);
  const [chosen] = files;
  if (chosen.size > largestUpload) return tell($("sheet-status"), t("tooLarge"), true);
  // A copy, because a browser refuses to read a file again once Excel has saved it.
  const bytes = await chosen.arrayBuffer().catch(() => null);
  if (signal.aborted) return;
  if (!bytes) return tell($("sheet-status"), t("unreadable"), true);
  file = { name: chosen.name, bytes };
  delete $("file-name").dataset.t;
  $("file-name").textContent = file.name;
  $("encoding").value = "";
  await loadPreview();
}

async function loadPreview() {
  const signal = restart();
  forgetReport();
  $("start").disabled = true;
  tell($("sheet-status"), t("reading"));
  const loaded = await request(`page/preview?${new URLSearchParams(reading())}`, { body: file.bytes, signal })
    .then((response) => response.json()).catch((error) => ({ error, sheets: [] }));
  if (signal.aborted) return;
  preview = loaded;
  tell($("sheet-status"), "");
  const totals = preview.sheets.map(({ total }) => total);
  offer($("sheet"), preview.sheets.map(({ name }, i) => [i, name]), totals.indexOf(Math.max(...totals)));
  field("sheet").hidden = field("all-sheets").hidden = totals.length < 2;
  field("encoding").hidden = Boolean(sheet().name);
  $("sheet-form").hidden = false;
  suggestHeader();
}

function suggestHeader() {
  const { rows } = sheet();
  const usable = rows.length > 0;
  for (const id of ["header-row", "text-column", "id-column"]) field(id).hidden = !usable;
  $("start").disabled = !usable;
  if (!usable) return drawPreview();
  // A title above the table fills fewer cells than the header does.
  const filled = rows.map((row) => row.cells.filter((cell) => cell.trim()).length);
  const widest = Math.max(...filled);
  offer($("header-row"), rows.map((_, i) => [i, rowLabel(i)]), filled.findIndex((n) => n >= Math.min(widest, Math.max(2, 0.75 * widest))));
  suggestColumns();
}

/** Suggests the column with the most Japanese in it as the text, and one that is called an id as the id. */
function suggestColumns() {
  const below = sheet().rows.slice(headerIndex() + 1);
  const amounts = headerCells().map((_, i) => below.map((row) => row.cells[i] ?? "").join("").replace(/[ -~]/g, "").length);
  const text = amounts.indexOf(Math.max(...amounts));
  offerColumns(text, headerCells().findIndex((cell, i) => i !== text && /id$|^no\.?$|番号/i.test(cell.normalize("NFKC").trim())));
}

function offerColumns(text, id) {
  const options = headerCells().map((cell, i) => [i, cell]).filter(([, cell]) => cell.trim());
  offer($("text-column"), options, text);
  offer($("id-column"), [["", t("rowNumber")], ...options], id);
  drawPreview();
}

function drawPreview() {
  const warning = (message, ...more) => el("p.error", { role: "alert" }, message, ...more);
  if (preview.error?.cause === "encoding") {
    const onclick = () => {
      $("encoding").value = "cp932";
      $("encoding").focus();
      loadPreview();
    };
    return fill($("preview"), warning(t("wrongEncoding"), el("button", { type: "button", onclick }, t("readAsShiftJIS"))));
  }
  const { rows, total } = sheet();
  if (!rows.length) return fill($("preview"), warning(preview.error?.message ?? t("emptySheet")));
  const columns = Array.from({ length: Math.max(...rows.map((row) => row.cells.length)) }, (_, i) => String(i));
  const roleOf = (column) => (column === $("text-column").value ? "text" : column === $("id-column").value ? "id" : "");
  const row = ({ cells }, i) =>
    el(`tr.${i < headerIndex() ? "above" : ""}`, {}, el("td.muted", {}, rowLabel(i)),
      columns.map((column) => el(`${i === headerIndex() ? "th" : "td"}.${i >= headerIndex() ? roleOf(column) : ""}`, {}, cells[column])));
  fill($("preview"),
    preview.undecoded > 0 && warning(t("undecoded", preview.undecoded)),
    el("div.scroll", { tabindex: 0 }, el("table.preview", { lang: "ja" }, rows.slice(0, headerIndex() + 6).map(row))),
    el("p.muted", {}, t("previewOf", total)));
}

function offerLayers() {
  const { layers, files } = pipelines.find(({ name }) => name === $("sheet-pipeline").value);
  offer($("layer"), layers.map((layer) => [layer, named("layer", layer)]), $("layer").value, "findings", layers.at(-1));
  field("layer").hidden = layers.length < 2;
  $("dictionary").textContent = files.length ? t("dictionary", files.join(", ")) : layers.includes("findings") ? t("noDictionary") : "";
}

/** Analyses the file, and gives each document to take. Returns the table in that format, or null after saying why there is none. */
async function analyseFile(to, take) {
  const signal = restart();
  const column = (id) => ($(id).value === "" ? "" : headerCells()[$(id).value]);
  const all = $("all-sheets").checked;
  const query = new URLSearchParams({
    ...reading(), sheet: all ? "" : sheet().name, text: column("text-column"), id: column("id-column"), layer: $("layer").value, to,
  });
  const rows = (all ? preview.sheets : [sheet()]).reduce((sum, { total }) => sum + total, 0);
  const pieces = [];
  let done = 0;
  let end = { error: t("cutShort") };
  const showProgress = () => {
    $("progress").value = done / rows;
    $("progress-text").textContent = t("progressOf", Math.floor((100 * done) / rows), done);
  };
  const setRunning = (running) => {
    $("running").hidden = !running;
    $("sheet-choices").disabled = $("report").inert = running;
  };
  const ticker = setInterval(showProgress, 200);
  showProgress();
  setRunning(true);
  $("cancel").focus();
  tell($("sheet-status"), t("analysing"));
  try {
    const response = await request(`page/table/${encodeURIComponent($("sheet-pipeline").value)}?${query}`, { body: file.bytes, signal });
    await eachLine(response, (event) => {
      if (event.document) {
        done++;
        take(event.document);
      } else if ("file" in event) {
        pieces.push(decode(event.file));
      } else {
        end = event;
      }
    });
  } catch (error) {
    if (error.status) end = { error: error.message };
  }
  clearInterval(ticker);
  setRunning(false);
  if (signal.aborted) return null;
  tell($("sheet-status"), end.error ?? t("finished"), Boolean(end.error));
  return end.error ? null : { table: new Blob(pieces), notes: end.notes };
}

function decode(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

async function start() {
  forgetReport();
  const layer = $("layer").value;
  const tables = {};
  // The first run makes the workbook. Few want the CSV as well, so it takes a run of its own.
  async function download(to) {
    tables[to] ??= (await analyseFile(to, () => {}))?.table;
    if (!tables[to]) return;
    const href = URL.createObjectURL(tables[to]);
    el("a", { href, download: `${file.name.replace(/\.\w+(\.gz)?$/i, "")}-${layer}.${to}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
    $(`download-${to}`).focus();
  }
  const growing = new Report(layer, download);
  const outcome = await analyseFile("xlsx", (doc) => growing.add(doc));
  if (!outcome) return $("start").focus();
  tables.xlsx = outcome.table;
  report = Object.assign(growing, { remarks: outcome.notes });
  fill($("report"), report.draw());
  $("download-xlsx").focus({ preventScroll: true });
  $("report").scrollIntoView();
}

export function startSheetView(served, show) {
  pipelines = served;
  const clinical = pipelines.find(({ layers }) => layers.includes("findings"));
  offer($("sheet-pipeline"), pipelines.map(({ name }) => [name, name]), "clinical", clinical?.name);
  offerLayers();

  const changes = {
    encoding: loadPreview, sheet: suggestHeader, "header-row": suggestColumns, "text-column": drawPreview, "id-column": drawPreview,
    "sheet-pipeline": offerLayers,
  };
  $("sheet-form").addEventListener("change", ({ target }) => {
    forgetReport();
    changes[target.id]?.();
  });
  $("sheet-form").addEventListener("submit", (event) => {
    event.preventDefault();
    start();
  });
  $("cancel").addEventListener("click", () => {
    restart();
    tell($("sheet-status"), t("cancelled"));
  });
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
    if (preview && sheet().rows.length) offerColumns($("text-column").value, $("id-column").value);
    else if (preview) drawPreview();
    if (!report) return;
    tell($("sheet-status"), t("finished"));
    fill($("report"), report.draw());
  });
}
