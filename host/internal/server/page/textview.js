// The view for typed text: one pipeline's result, or two side by side.

import { readAnalysis } from "./analysis.js";
import { analyse, reasonOf } from "./api.js";
import { detailsCard, layerCards } from "./cards.js";
import { compare, differenceTable } from "./compare.js";
import { $, el, fill, offer, tell } from "./dom.js";
import { cautionsOf } from "./layers.js";
import { t } from "./words.js";

// For a pipeline that has no examples of its own.
const plainExample = "太郎は図書館で本を借りて、花子に貸した。";

// A longer text waits for the button, lest every key start an analysis of seconds.
const longestLive = 20000;

let pipelines = [];
let shown = null;
let underWay = new AbortController();
// The example that is in the box, and the user's own text that it took the place of.
let example = "";
let setAside = "";

export const hasTypedText = () => Boolean(setAside.trim() || ($("text").value !== example && $("text").value.trim()));

const pipelineNamed = (name) => pipelines.find((pipeline) => pipeline.name === name);

function draw() {
  if (!shown) return fill($("analysis"));
  const { rows, changed } = shown.length > 1 ? compare(...shown) : { rows: [], changed: new Set() };
  fill($("analysis"),
    layerCards(shown, changed),
    rows.length > 0 && el("section.card", { id: "differences" }, el("h2", {}, t("differences")), differenceTable(rows, shown.map(({ name }) => name))),
    detailsCard(shown, changed),
    el("p.caution", {}, cautionsOf(shown.flatMap(({ layers }) => layers)).join(" ")));
  return rows.length;
}

/** Greys out the result, which is no longer that of the text and pipeline above it, or shows it as current again. */
function setStale(stale) {
  $("analysis").classList.toggle("stale", stale);
  $("analysis").setAttribute("aria-busy", stale);
  $("analysis").inert = stale;
}

function outdate() {
  underWay.abort();
  setStale(true);
  tell($("text-status"), () => t("analysing"));
}

/** Takes away the result, and any on its way, since it is of another text or pipeline. */
function clear(message, isError) {
  underWay.abort();
  shown = null;
  draw();
  setStale(false);
  tell($("text-status"), message, isError);
}

async function run() {
  const text = $("text").value;
  if (!text.trim()) return clear(null);
  outdate();
  const { signal } = (underWay = new AbortController());
  const chosen = [$("pipeline").value, $("rival").value].filter(Boolean).map(pipelineNamed);
  let replies;
  try {
    replies = await Promise.all(chosen.map(({ name }) => analyse(name, text, signal)));
  } catch (error) {
    if (!signal.aborted) clear(reasonOf(error), true);
    return;
  }
  if (signal.aborted) return;
  shown = chosen.map((pipeline, i) => ({ ...readAnalysis(replies[i], pipeline), name: pipeline.name }));
  const differences = draw();
  setStale(false);
  tell($("text-status"), () => (chosen.length === 1 ? t("analysed", Array.from(text).length) : t(differences ? "different" : "same", differences)));
}

/** Puts text in the box as typing would, so that the browser's own undo works too. */
function replaceText(text, button) {
  $("text").focus();
  $("text").select();
  if (!document.execCommand("insertText", false, text)) $("text").value = text;
  button.focus();
}

function showExample() {
  const { examples } = pipelineNamed($("pipeline").value);
  if ($("text").value !== example && $("text").value.trim()) {
    // An example that was edited must not push out what it replaced.
    setAside = [setAside, $("text").value].filter(Boolean).join("\n");
  }
  example = examples[(examples.indexOf(example) + 1) % examples.length] ?? plainExample;
  $("restore").hidden = !setAside;
  replaceText(example, $("example"));
  example = $("text").value;
}

function restoreText() {
  replaceText([setAside, $("text").value !== example && $("text").value].filter(Boolean).join("\n"), $("text"));
  setAside = "";
  $("restore").hidden = true;
}

const offerRivals = () => offer($("rival"), [["", t("none")], ...pipelines.map(({ name }) => [name, name])], $("rival").value);

export function offerTextPipelines(served) {
  const changed = pipelines.length > 0 && JSON.stringify(served) !== JSON.stringify(pipelines);
  pipelines = served;
  const fullest = pipelines.reduce((best, pipeline) => (pipeline.specs.length > best.specs.length ? pipeline : best));
  offer($("pipeline"), pipelines.map(({ name }) => [name, name]), $("pipeline").value, fullest.name);
  offerRivals();
  if (changed) run();
}

export function startTextView() {
  let pause;
  const typed = (event) => {
    clearTimeout(pause);
    if ($("text").value === setAside) [setAside, $("restore").hidden] = ["", true];
    if ($("text").value.length > longestLive) return clear(() => t("longText"));
    outdate();
    if (!event.isComposing) pause = setTimeout(run, 250);
  };
  const runNow = () => {
    clearTimeout(pause);
    run();
  };
  $("text").addEventListener("input", typed);
  $("text").addEventListener("compositionend", typed);
  $("text").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) runNow();
  });
  $("text-form").addEventListener("submit", (event) => {
    event.preventDefault();
    runNow();
  });
  for (const id of ["pipeline", "rival"]) $(id).addEventListener("change", runNow);
  for (const [id, replace] of [["example", showExample], ["restore", restoreText]]) {
    $(id).addEventListener("click", () => {
      replace();
      runNow();
    });
  }
  document.addEventListener("translated", () => {
    offerRivals();
    draw();
  });
  $("text").focus();
}
