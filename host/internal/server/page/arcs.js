// Words with their tags, and an arc from each predicate to its arguments.
// A sentence is a grid with two columns to a word, so an arc runs from the middle of one to
// the middle of another without anything being measured.

import { el, paged } from "./dom.js";
import { attributesOf, byPlace, flag, show, showLink } from "./spans.js";
import { named, t } from "./words.js";

const longestRow = 200;

/** Cuts the words into sentences, and a sentence without end into rows that a browser can lay out. */
function rowsOf(doc) {
  const starts = new Set(doc.sentences?.map((sentence) => sentence.start));
  const rows = [];
  for (const token of [...doc.tokens].sort(byPlace)) {
    if (!rows.length || starts.has(token.start) || rows.at(-1).length === longestRow) rows.push([]);
    rows.at(-1).push(token);
  }
  return rows;
}

/** Gives each arc the lowest level that is above every shorter arc that it crosses or spans. */
function stack(arcs) {
  arcs.sort((a, b) => a.right - a.left - (b.right - b.left));
  arcs.forEach((arc, i) => {
    const under = arcs.slice(0, i).filter((other) => other.left < arc.right && arc.left < other.right);
    arc.level = 1 + Math.max(0, ...under.map((other) => other.level));
  });
}

function drawArc({ predicate, link, left, right, level, leftward }, changed) {
  const role = ["ga", "wo", "ni"].includes(link.role) ? link.role : "";
  const title = `${predicate.text}: ${showLink(link)}${link.score === undefined ? "" : ` (${link.score.toFixed(2)})`}`;
  const style = { gridColumn: `${2 * left + 2} / ${2 * right + 2}`, height: `${4 + 19 * level}px` };
  return el(`div.arc.${role}.${leftward ? "leftward" : ""}${flag(changed, link)}`, { role: "img", "aria-label": title, style },
    el("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, el("path", { d: "M0 100C0 20 12 0 50 0S100 20 100 100" })),
    el("span", { title }, named("role", link.role)));
}

function drawWord(word, isPredicate, differs) {
  const title = attributesOf(word).map((name) => `${name}: ${show(word[name])}`).join("\n");
  const tag = (value) => (typeof value === "string" && value !== word.text ? el("small", {}, value) : null);
  return el(`div.word.${isPredicate ? "predicate" : ""}.${differs ? "differs" : ""}`, { title, lang: "ja", tabindex: isPredicate ? 0 : null },
    el("b", {}, word.text), word.pos && el("span", {}, word.pos), tag(word.subpos), tag(word.cform), tag(word.lemma), word.reading !== word.lemma && tag(word.reading));
}

function drawSentence(tokens, doc, changed) {
  const inside = (span) => span.start < tokens.at(-1).end && span.end > tokens[0].start;
  const predicates = (doc.predicates ?? []).filter(inside);
  const links = predicates.flatMap((predicate) => (predicate.links ?? []).map((link) => ({ predicate, link })));
  // An argument in another sentence stands beside this one.
  const guests = [...new Map(links.filter(({ link }) => !inside(link)).map(({ link }) => [link.start, link])).values()]
    .map(({ start, end, text }) => ({ start, end, text, pos: t("otherSentence") }));
  const words = [...guests, ...tokens].sort(byPlace);
  const placeOf = (span) => words.findIndex((word) => word.end > span.start);
  const arcs = links.map((arc) => {
    const [from, to] = [placeOf(arc.predicate), placeOf(arc.link)];
    return { ...arc, from, to, left: Math.min(from, to), right: Math.max(from, to), leftward: to < from };
  });
  stack(arcs);
  const arcNodes = arcs.map((arc) => drawArc(arc, changed));
  const wordNodes = words.map((word, i) => {
    const own = predicates.filter((predicate) => placeOf(predicate) === i);
    const node = drawWord(word, own.length > 0, changed.has(word) || own.some((predicate) => changed.has(predicate)));
    node.classList.toggle("guest", guests.includes(word));
    node.style.gridColumn = `${2 * i + 1} / span 2`;
    const focus = (on) => () => arcs.forEach((arc, k) => arcNodes[k].classList.toggle("faint", on && arc.from !== i));
    if (own.length) {
      for (const type of ["mouseenter", "focus"]) node.addEventListener(type, focus(true));
      for (const type of ["mouseleave", "blur"]) node.addEventListener(type, focus(false));
    }
    return node;
  });
  return el("div.scroll", { tabindex: 0 }, el("div.sentence", {}, wordNodes, arcNodes));
}

export function wordsLayer(doc, changed) {
  const list = el("div.sentences");
  return [list, paged(list, rowsOf(doc), (tokens) => drawSentence(tokens, doc, changed), 30)];
}
