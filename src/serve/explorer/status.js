// The verdict in the header, and the banner below it.

import * as api from "./api.js";
import { counted, find, html } from "./dom.js";
import { address } from "./place.js";

/** @type {(tone: "good" | "bad", verdict: string, rest: string) => void} */
const say = (tone, verdict, rest) =>
  find("#status").replaceChildren(html("b", { class: tone }, verdict), rest);

/** @param {(Node | string)[]} parts */
function warn(...parts) {
  find("#banner").replaceChildren(...parts);
  find("#banner").hidden = parts.length === 0;
}

export function showServerDown() {
  say("bad", "no connection", "");
  warn("The server does not answer. This is what it last said.");
}

export async function showStatus() {
  const [{ generation, refused, refused_report }, { runtime, boots }] = await Promise.all([
    api.launch(),
    api.resolution(),
  ]);
  const { starts, findings } = refused_report ?? (await api.report("check"));
  const errors = findings.filter((finding) => finding.severity === "error");
  const where = ` on JDK ${runtime.version} · generation ${generation}`;
  if (refused) say("bad", "the last change broke it", where);
  else if (starts)
    say(errors.length > 0 ? "bad" : "good", errors.length > 0 ? "starts, with errors" : "starts", where);
  else if (boots && errors.length === 0) say("good", "boots, with no main class", where);
  else say("bad", "does not start", where);

  const link = html("a", { href: address({ view: "findings" }) }, "See the findings");
  if (refused)
    warn(`Generation ${generation} stays, though ${refused.changed[0]} changed: ${refused.error}. `, link);
  else if (errors[0]) warn(`${counted(errors.length, "error")}. The first: ${errors[0].message}. `, link);
  else warn();
  const serious = findings.filter((finding) => finding.severity !== "note");
  Object.assign(find("#count"), {
    textContent: serious.length || "",
    className: `badge ${serious[0]?.severity}`,
  });
}
