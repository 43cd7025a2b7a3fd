// Every element of the page is made here, and a string only ever becomes a text node.

import { t } from "./words.js";

export const $ = (id) => document.getElementById(id);

/** Makes an element. The tag may carry classes, as "p.muted"; children that are null or false are left out. */
export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = ["svg", "path"].includes(name)
    ? document.createElementNS("http://www.w3.org/2000/svg", name)
    : document.createElement(name);
  node.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (key === "style") Object.assign(node.style, value);
    else if (value != null) node.setAttribute(key, value);
  }
  return fill(node, children);
}

/** Replaces a node's children. */
export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child != null && child !== false) node.append(child);
  return node;
}

/** Sets a select's options, each [value, label], and chooses the first of wanted that is among them. */
export function offer(select, options, ...wanted) {
  fill(select, options.map(([value, label]) => el("option", { value }, label)));
  select.value = [...wanted, options[0]?.[0]].find((w) => options.some(([value]) => String(value) === String(w)));
}

/** Fills parent with the first of the items, and returns a button that adds the next. */
export function paged(parent, items, render, size, first = size) {
  let shown = 0;
  const more = el("button.more", { type: "button", onclick: () => add(size) });
  function add(count) {
    for (const item of items.slice(shown, shown + count)) parent.append(render(item));
    shown += count;
    more.hidden = shown >= items.length;
    more.textContent = t("showMore", items.length - shown);
  }
  add(Math.max(first, size));
  return more;
}

/** Makes a table that shows its rows a page at a time. */
export function table(headings, items, row, size = 50, first = size) {
  const body = el("tbody");
  const more = paged(body, items, row, size, first);
  const head = el("thead", {}, el("tr", {}, headings.map((heading) => el("th", { scope: "col" }, heading))));
  return [el("div.scroll", { tabindex: 0 }, el("table", {}, head, body)), more];
}

export const cells = (...contents) => contents.map((content) => el("td", {}, content));

/** Makes a details element whose content is built when it is first opened. */
export function folded(summary, build) {
  const details = el("details", {}, el("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(el("div", {}, build())), { once: true });
  return details;
}

/** Makes a labelled select, which calls choose with the value that is picked. */
export function picker(id, label, options, value, choose) {
  const select = el("select", { id, onchange: () => choose(select.value) });
  offer(select, options, value);
  return el("label", {}, el("span", {}, label), select);
}

/** Makes a labelled search box, which calls search with its text. */
export function searchBox(id, label, value, search) {
  const input = el("input", { id, value, type: "search", placeholder: label, "aria-label": label, spellcheck: "false", autocomplete: "off" });
  input.addEventListener("input", () => search(input.value));
  return input;
}

/** Makes buttons of which one is pressed. Each option is [value, label]. */
export const switcher = (id, options, chosen, choose) =>
  el("div.switcher", { id }, options.map(([value, label], i) =>
    el("button", { type: "button", id: `${id}-${i}`, "aria-pressed": value === chosen, onclick: () => choose(value) }, label)));

/** Runs redraw, and gives the keyboard back to the element that takes the place of the one that had it. */
export function keepingFocus(redraw) {
  const id = document.activeElement?.id;
  redraw();
  if (id) $(id)?.focus({ preventScroll: true });
}

/** Hands the browser a file to save. */
export function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

const news = new Map();

/** Shows news in a status line. The message is a function, so that it can be said again in the other language; null clears it. */
export function tell(node, message, isError = false) {
  news.set(node, message);
  fill(node, message?.()).classList.toggle("error", isError);
}

document.addEventListener("translated", () => {
  for (const [node, message] of news) fill(node, message?.());
});
