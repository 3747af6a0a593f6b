// Another command line, and how it differs from the one that is served.

import * as api from "../api.js";
import { button, counted, failure, html, section, short } from "../dom.js";
import { triedLine, tryLine } from "../place.js";
import { cards, summary } from "./findings.js";

/** A list of classes is cut here, since a changed library moves thousands. */
const MOST_CLASSES = 500;

/** One box serves every rendering, so that a hot swap keeps what was typed, and the caret. */
const box = html("textarea", { id: "line", spellcheck: "false", rows: 10 });
box.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) tryLine(box.value);
});

/**
 * The try that the box was last filled for.
 * @type {number | undefined | null}
 */
let filledFor = null;

/** @type {(line: string, cwd: string) => Promise<(Node | false)[]>} */
async function comparison(line, cwd) {
  const report = await api.trial(line);
  const { findings, modules, classes, libraries } = report.diff;
  const from = (/** @type {{location: string} | null} */ copy) =>
    copy ? short(copy.location, cwd) : "nowhere";
  const moved = classes.map(({ name, before, after }) => `${name}: ${from(before)} → ${from(after)}`);
  /** @type {(Node | false)[]} */
  const changes = [
    findings.added.length > 0 && html("div", {}, html("h3", {}, "New findings"), cards(findings.added)),
    section(
      "Findings that are gone",
      findings.removed.map((finding) => finding.message),
    ),
    section(
      "Libraries that change",
      libraries.map(({ before, after }) => `${before?.file ?? "none"} → ${after?.file ?? "none"}`),
    ),
    section("Modules added", modules.added),
    section("Modules removed", modules.removed),
    section(
      "Modules that change",
      modules.changed.map((module) => module.name),
    ),
    section("Classes that come from elsewhere", moved.slice(0, MOST_CLASSES)),
    moved.length > MOST_CLASSES &&
      html("p", {}, `And ${counted(moved.length - MOST_CLASSES, "other")}, which bootlayer diff lists.`),
  ];
  const otherJava = `This was tried on the server's JDK, and not on ${report.other_java}. For that, run bootlayer diff --other-jdk.`;
  return [
    Boolean(report.other_java) && html("p", { class: "card warning" }, otherJava),
    ...summary(report),
    ...changes,
    !changes.some(Boolean) && html("p", {}, "The modules, the classes and the findings are the same as now."),
  ];
}

export async function trialView() {
  const [tried, { line, cwd }] = [triedLine(), await api.launch()];
  if (filledFor !== tried?.at) [filledFor, box.value] = [tried?.at, tried?.line ?? line];
  const result = tried ? await comparison(tried.line, cwd).catch(failure) : [];
  const reset = () => {
    filledFor = null;
    tryLine(undefined);
  };
  const page = html(
    "div",
    { class: "page" },
    html(
      "label",
      { for: "line" },
      "Edit the java command line, and see what would change. Hidden values and the application's arguments are left out on both sides. The server keeps its own line.",
    ),
    html("slot"),
    html(
      "div",
      { class: "toolbar" },
      button("Try (Ctrl+Enter)", () => tryLine(box.value), { id: "submit", class: "primary" }),
      button("Reset", reset),
    ),
    result,
  );
  // The box stays where it is until this page is shown, since a later rendering may overtake this one.
  page.addEventListener("shown", () => page.querySelector("slot")?.replaceWith(box));
  return page;
}
