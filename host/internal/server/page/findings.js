// Findings. A certainty has a sign, a word and a kind of line, as well as a colour.

import { cells, el, table } from "./dom.js";
import { flag, markedText } from "./spans.js";
import { named, t } from "./words.js";

const signs = new Map([["positive", "+"], ["negative", "−"], ["suspected", "?"], ["general", "◇"]]);

export const certainties = [...signs.keys()];

const classOf = (certainty) => (signs.has(certainty) ? certainty : "other");

export const certaintyLabel = (certainty) => `${signs.get(certainty) ?? ""} ${named("certainty", certainty)}`.trim();

export const badge = (certainty) => certainty && el(`span.badge.${classOf(certainty)}`, {}, certaintyLabel(certainty));

export const markFinding = (span, extra = "") => el(`mark.${classOf(span.certainty)}${extra}`, {}, span.text, badge(span.certainty));

/** Returns what a finding names: one thing, or each of a coordinated mention's. */
export function namesOf(span) {
  if (!Array.isArray(span.names)) return [{ name: span.text, code: span.icd10, standard: span.standard_name, match: span.match }];
  return span.names.map((name, i) => ({ name, code: span.icd10s?.[i], standard: span.standard_names?.[i], match: span.matches?.[i] }));
}

export const isOfOthers = (span) => Boolean(span.subject) && span.subject !== "patient";

export const showCode = ({ code, standard, match }) =>
  (code || standard) && el("div", {}, code && el("code", {}, code), " ", standard, match === "approximate" && el("span.tag", {}, named("match", match)));

/** Says whose a finding is and when, where that is not the patient's and now, and its section. */
export const showAbout = (span) =>
  [isOfOthers(span) && named("subject", span.subject), span.time === "past" && named("time", span.time), span.section]
    .filter(Boolean).map((word) => el("span.tag", {}, word));

export function findingsLayer(doc, changed) {
  const text = markedText(doc.text, doc.findings, (span) => markFinding(span, flag(changed, span)));
  if (!doc.findings.length) return [text, el("p.muted", {}, t("nothing"))];
  const row = (span) =>
    el(`tr${flag(changed, span)}`, {}, cells(
      el("span.words", { lang: "ja" }, span.text),
      badge(span.certainty),
      span.cue,
      namesOf(span).map((name) => showCode(name) || null),
      showAbout(span),
      el("span.muted", {}, span.score?.toFixed?.(2)),
    ));
  return [text, table(["finding", "certainty", "cue", "code", "about", "score"].map((key) => t(key)), doc.findings, row)];
}
