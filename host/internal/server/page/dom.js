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
export function paged(parent, items, render, size) {
  let shown = 0;
  const more = el("button.more", { type: "button", onclick: add });
  function add() {
    parent.append(...items.slice(shown, shown + size).map(render));
    shown += size;
    more.hidden = shown >= items.length;
    more.textContent = t("showMore", items.length - shown);
  }
  add();
  return more;
}

/** Makes a table that shows its rows a page at a time. */
export function table(headings, items, row, size = 50) {
  const body = el("tbody");
  const more = paged(body, items, row, size);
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

/** Shows news in a status line. */
export function tell(node, message, isError = false) {
  node.textContent = message;
  node.classList.toggle("error", isError);
}
