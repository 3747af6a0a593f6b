// The findings of `check` or `link`, by library and cause, with their fixes.

import * as api from "../api.js";
import { button, copyButton, counted, fold, html } from "../dom.js";
import { filtered, menu, tryLine } from "../place.js";

/** @typedef {{cause: api.Finding, effects: api.Finding[]}} Group */

/** With more causes than this, libraries start folded. */
const FEW_CAUSES = 12;

/** @param {string[]} words */
const quoted = (words) =>
  words
    .map((word) => (/^[\w=+.,:/@%-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");

/** @type {(finding: api.Finding, effects?: api.Finding[]) => HTMLElement} */
function card({ severity, code, message, notes, from, chain = [], fix, add_args, origin }, effects = []) {
  const place = origin && `${origin.input}${origin.line ? `:${origin.line}` : ""}`;
  const callers = chain.slice(0, -1).reverse();
  const lines = [
    ...notes,
    ...(from ? [`at ${from}`] : []),
    ...callers.map((caller) => `called from ${caller}`),
  ];
  return html(
    "article",
    { class: `card ${severity}` },
    html("p", {}, html("span", { class: `badge ${severity}` }, severity), html("code", {}, code)),
    html("h3", {}, message),
    origin &&
      html("p", { class: "muted origin", title: origin.text }, `${place}: `, html("code", {}, origin.text)),
    lines.length > 0 &&
      html(
        "ul",
        {},
        lines.map((line) => html("li", {}, line)),
      ),
    fix &&
      html(
        "p",
        { class: "fix" },
        html("span", {}, html("b", {}, "Fix "), fix),
        copyButton(add_args ? quoted(add_args) : fix),
      ),
    effects.length > 0 &&
      fold(counted(effects.length, "effect"), false, () => effects.map((one) => card(one))),
  );
}

/** @param {api.Finding[]} findings */
function counts(findings) {
  const groups = Map.groupBy(findings, (finding) => finding.severity);
  return [...groups].map(([name, all]) => counted(all.length, name)).join(", ");
}

/**
 * @param {api.Finding[]} findings A cause comes before its effects.
 * @param {(text: string) => boolean} matches
 */
export function cards(findings, matches = () => true) {
  /** @type {Group[]} */
  const groups = [];
  for (const finding of findings) {
    const last = groups.at(-1);
    if (finding.caused_by && last) last.effects.push(finding);
    else groups.push({ cause: finding, effects: [] });
  }
  const text = (/** @type {api.Finding} */ one) =>
    [one.severity, one.code, one.subject, one.message, one.from, ...one.libraries, ...one.notes].join(" ");
  const kept = groups.filter(({ cause, effects }) => [cause, ...effects].some((one) => matches(text(one))));
  const libraries = Map.groupBy(kept, ({ cause }) => cause.libraries[0] ?? "The launch");
  return [...libraries].map(([name, own], index) =>
    fold(`${name}: ${counts(own.map(({ cause }) => cause))}`, kept.length <= FEW_CAUSES || index === 0, () =>
      own.map(({ cause, effects }) => card(cause, effects)),
    ),
  );
}

/** @type {(report: api.Report) => HTMLElement | false} */
function fixedLine({ fixed_args, fixed_masked_args, fixed_options }) {
  const words = fixed_args ?? fixed_masked_args;
  if (!words) return false;
  const line = `java ${quoted(words)}`;
  const change = (/** @type {{add?: string[], remove?: string[]}} */ { add, remove }) =>
    html(
      "p",
      { class: "origin" },
      html("code", { class: add ? "good" : "bad" }, `${add ? "+" : "−"} ${quoted(add ?? remove ?? [])}`),
    );
  return html(
    "div",
    { class: "card success" },
    html("h3", {}, "Changes that were tried, and work"),
    fixed_options?.map(change),
    html("pre", { id: "fixed" }, line),
    !fixed_args &&
      html("p", {}, "Put back the hidden values and the application's arguments before you run it."),
    html(
      "p",
      { class: "toolbar" },
      copyButton(line),
      button("Try this line", () => tryLine(line)),
    ),
  );
}

/**
 * @param {api.Report} report
 * @returns {(Node | false)[]}
 */
export function summary(report) {
  const verdict = html(
    "span",
    { class: report.starts ? "good" : "bad" },
    report.starts ? "Starts" : "Does not start",
  );
  const causes = report.findings.filter((finding) => !finding.caused_by);
  return [html("h2", {}, verdict, `, with ${counts(causes) || "no findings"}`), fixedLine(report)];
}

/** @param {import("../place.js").Place} place */
export async function findingsView(place) {
  const command = place.of === "link" ? "link" : "check";
  const { refused, refused_report } = await api.launch();
  const report = (command === "check" && refused_report) || (await api.report(command));
  const choice = menu("Problems", "of", command, [
    ["check", "at the start (check)"],
    ["link", "at run time (link)"],
  ]);
  const subject =
    report === refused_report ? "the refused change" : "the files as they were before the refused change";
  return html(
    "div",
    { class: "page" },
    choice,
    refused && html("p", { class: "card warning" }, `These are the findings of ${subject}.`),
    summary(report),
    report.findings.length > 0 && filtered("Filter findings", (matches) => cards(report.findings, matches)),
  );
}
