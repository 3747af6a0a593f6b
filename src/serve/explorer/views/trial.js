// Another command line, and how it differs from the one that is served.

import * as api from "../api.js";
import { button, failure, html, section } from "../dom.js";
import { address, go } from "../place.js";
import { cards, summary } from "./findings.js";

/**
 * What was typed and not yet tried, which a hot swap must not wipe out.
 * @type {{over: string | undefined, text: string} | undefined}
 */
let draft;

/** @type {<T>(these: T[], those: T[], key: (item: T) => string) => T[]} */
function without(these, those, key) {
  const known = new Set(those.map(key));
  return these.filter((item) => !known.has(key(item)));
}

/** @param {string} line */
async function comparison(line) {
  const [then, now, resolution] = await Promise.all([api.report("check"), api.trial(line), api.resolution()]);
  const key = (/** @type {api.Finding} */ { code, subject }) => `${code} ${subject}`;
  const [before, after] = [resolution.modules.map((module) => module.name), now.modules ?? []];
  const added = without(now.findings, then.findings, key);
  const changes = [
    section(
      "Findings that are gone",
      without(then.findings, now.findings, key).map((finding) => finding.message),
    ),
    section("Modules added", without(after, before, String)),
    section("Modules removed", without(before, after, String)),
    added.length > 0 && html("div", {}, html("h3", {}, "New findings"), cards(added)),
  ];
  const same = !changes.some(Boolean) && html("p", {}, "The modules and the findings are the same as now.");
  return [...summary(now), ...changes, same];
}

/** @param {import("../place.js").Place} place */
export async function trialView(place) {
  const result = place.line === undefined ? [] : await comparison(place.line).catch(failure);
  const { line } = await api.launch();
  const text = draft && draft.over === place.line ? draft.text : (place.line ?? line);
  const box = html(
    "textarea",
    { id: "line", spellcheck: "false", rows: Math.min(text.split("\n").length + 3, 16) },
    text,
  );
  const submit = () => go({ view: "try", line: box.value });
  box.addEventListener("input", () => {
    draft = { over: place.line, text: box.value };
  });
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit();
  });
  const reset = html("a", { href: address({ view: "try" }) }, "Reset");
  reset.addEventListener("click", () => {
    draft = undefined;
    box.value = line;
  });
  return html(
    "div",
    { class: "page" },
    html(
      "label",
      { for: "line" },
      "Edit the java command line, and see what would change. The server keeps its own.",
    ),
    box,
    html(
      "div",
      { class: "toolbar" },
      button("Try (Ctrl+Enter)", submit, { id: "submit", class: "primary" }),
      reset,
    ),
    result,
  );
}
