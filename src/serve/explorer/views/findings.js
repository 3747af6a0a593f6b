// The findings of `check` or `link`, with their fixes.

import * as api from "../api.js";
import { copyButton, counted, html } from "../dom.js";
import { menu } from "../place.js";

/** A browser is slow with many more cards than this. */
const MOST_CARDS = 300;

/** @param {string} word */
const quoted = (word) => (/^[\w=+.,:/@%-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** @param {api.Finding} finding */
function card({ severity, code, message, notes, from, chain = [], fix, origin, caused_by }) {
  const place = origin && `${origin.input}${origin.line ? `:${origin.line}` : ""}`;
  const option = /^add (-.*?)(?:, or |; and |$)/.exec(fix)?.[1];
  return html(
    "article",
    { class: `card ${severity}` },
    html(
      "p",
      {},
      html("span", { class: `badge ${severity}` }, severity),
      html("code", {}, code),
      caused_by && html("span", { class: "muted" }, ` follows from ${caused_by}`),
    ),
    html("h3", {}, message),
    origin &&
      html("p", { class: "muted origin", title: origin.text }, `${place}: `, html("code", {}, origin.text)),
    notes.length > 0 &&
      html(
        "ul",
        {},
        notes.map((note) => html("li", {}, note)),
        from && html("li", {}, `at ${from}`),
        chain
          .slice(0, -1)
          .reverse()
          .map((caller) => html("li", {}, `called from ${caller}`)),
      ),
    fix &&
      html("p", { class: "fix" }, html("span", {}, html("b", {}, "Fix "), fix), copyButton(option ?? fix)),
  );
}

/** @param {api.Finding[]} findings */
export function cards(findings) {
  const rest = findings.length - MOST_CARDS;
  return [
    ...findings.slice(0, MOST_CARDS).map(card),
    rest > 0 && html("p", {}, `And ${rest} more, which the JSON lists.`),
  ];
}

/** @param {api.Report} report */
export function summary({ starts, findings, fixed_options }) {
  const counts = [...Map.groupBy(findings, (finding) => finding.severity)].map(([name, all]) =>
    counted(all.length, name),
  );
  const change = (/** @type {{add?: string[], remove?: string[]}} */ { add, remove }) => {
    const words = (add ?? remove ?? []).map(quoted).join(" ");
    const text = html("code", { class: add ? "good" : "bad" }, `${add ? "+" : "−"} ${words}`);
    return html("p", { class: "fix" }, text, add && copyButton(words));
  };
  const verdict = html("span", { class: starts ? "good" : "bad" }, starts ? "Starts" : "Does not start");
  return [
    html("h2", {}, verdict, `, with ${counts.join(", ") || "no findings"}`),
    fixed_options &&
      html(
        "div",
        { class: "card success" },
        html("h3", {}, "Changes that were tried, and work"),
        fixed_options.map(change),
      ),
  ];
}

/** @param {import("../place.js").Place} place */
export async function findingsView(place) {
  const command = place.of === "link" ? "link" : "check";
  const report = await api.report(command);
  const choice = menu("Problems", "of", command, [
    ["check", "at the start (check)"],
    ["link", "at run time (link)"],
  ]);
  return html("div", { class: "page" }, choice, summary(report), cards(report.findings));
}
