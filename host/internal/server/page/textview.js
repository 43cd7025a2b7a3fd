// The view for typed text: one pipeline's result, or two side by side.

import { analyse } from "./api.js";
import { wordsLayer } from "./arcs.js";
import { compare, differenceTable } from "./compare.js";
import { $, el, fill, folded, offer, tell } from "./dom.js";
import { findingsLayer } from "./findings.js";
import { anyLayer, layersOf, spanTable } from "./spans.js";
import { named, t } from "./words.js";

const examples = [
  "患者は昨夜から頭痛を訴え、鎮痛薬を飲んで寝た。発熱はない。肺炎の可能性は否定できない。",
  "太郎は図書館で本を借りて、花子に貸した。",
  "既往歴：高血圧、糖尿病。父が胃癌。\n嘔気（－）、腹痛（＋）。転倒リスクあり。",
];

// A longer text waits for the button, lest every key start an analysis of seconds.
const longestLive = 20000;

let shown = null;
let underWay = new AbortController();

/** Returns the parts of the view, each with a title and a function that draws it for a document that has it. */
function partsOf(docs, changed) {
  const layers = new Set(docs.flatMap(layersOf));
  const amongWords = layers.has("tokens") ? ["tokens", "sentences", "phrases", "predicates"] : [];
  const part = (layer, title, draw) => ({ layer, title, draw });
  return [
    part("findings", named("layer", "findings"), (doc) => findingsLayer(doc, changed)),
    part("tokens", layers.has("predicates") ? t("wordsAndArguments") : named("layer", "tokens"), (doc) => wordsLayer(doc, changed)),
    ...[...layers].filter((layer) => layer !== "findings" && !amongWords.includes(layer))
      .map((layer) => part(layer, named("layer", layer), (doc) => anyLayer(doc, layer, changed))),
  ].filter(({ layer }) => layers.has(layer));
}

const details = (doc, changed) => [
  layersOf(doc).map((layer) => folded(`${named("layer", layer)} (${doc[layer].length})`, () => spanTable(doc[layer], changed))),
  folded("JSON", () => el("pre", { tabindex: 0 }, JSON.stringify(doc, null, 2))),
];

function draw() {
  if (!shown) return fill($("analysis"));
  const { docs, names } = shown;
  const comparing = docs.length > 1;
  const { rows, changed } = comparing ? compare(...docs) : { rows: [], changed: new Set() };
  const card = (title, layer, side) =>
    el("section.card", { "data-layer": layer }, el("h2", {}, title),
      el("div.sides", {}, docs.map((doc, i) => el("div.side", {}, comparing && el("h3", {}, names[i]), side(doc)))));
  fill($("analysis"),
    partsOf(docs, changed).map(({ layer, title, draw }) => card(title, layer, (doc) => (doc[layer] ? draw(doc) : el("p.muted.differs", {}, t("notMade"))))),
    rows.length > 0 && el("section.card", { id: "differences" }, el("h2", {}, t("differences")), differenceTable(rows, names)),
    card(t("allLayers"), null, (doc) => details(doc, changed)));
  const verdict = rows.length ? t("different", rows.length) : t("same");
  tell($("text-status"), comparing ? verdict : t("analysed", Array.from(docs[0].text).length));
}

/** Takes away the result, and any on its way, since it is of another text or pipeline. */
function clear(message, isError) {
  underWay.abort();
  shown = null;
  draw();
  tell($("text-status"), message, isError);
}

async function run() {
  const text = $("text").value;
  if (!text.trim()) return clear("");
  underWay.abort();
  const { signal } = (underWay = new AbortController());
  const names = [$("pipeline").value, $("rival").value].filter(Boolean);
  tell($("text-status"), t("analysing"));
  try {
    const docs = await Promise.all(names.map((name) => analyse(name, text, signal)));
    if (signal.aborted) return;
    shown = { docs, names };
    draw();
  } catch (error) {
    if (!signal.aborted) clear(error.message, true);
  }
}

export function startTextView(pipelines) {
  const options = pipelines.map(({ name }) => [name, name]);
  const offerRivals = () => offer($("rival"), [["", t("none")], ...options], $("rival").value);
  offer($("pipeline"), options, "full");
  offerRivals();

  let pause;
  const typed = (event) => {
    clearTimeout(pause);
    if (event.isComposing) return;
    if ($("text").value.length > longestLive) clear(t("longText"));
    else pause = setTimeout(run, 250);
  };
  $("text").addEventListener("input", typed);
  $("text").addEventListener("compositionend", typed);
  $("text").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
  });
  $("text-form").addEventListener("submit", (event) => {
    event.preventDefault();
    run();
  });
  for (const id of ["pipeline", "rival"]) $(id).addEventListener("change", run);
  $("example").addEventListener("click", () => {
    $("text").value = examples[(examples.indexOf($("text").value) + 1) % examples.length];
    run();
  });
  document.addEventListener("translated", () => {
    offerRivals();
    draw();
  });
  $("text").focus();
}
