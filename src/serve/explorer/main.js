// The explorer: shows the view that the URL names, and again after each hot swap.

import * as api from "./api.js";
import { failure, find, html } from "./dom.js";
import { here } from "./place.js";
import { startSearch } from "./search.js";
import { findingsView } from "./views/findings.js";
import { loadersView } from "./views/loaders.js";
import { modulesView } from "./views/modules.js";
import { trialView } from "./views/trial.js";
import { whichView } from "./views/which.js";

const views = new Map([
  ["modules", modulesView],
  ["loaders", loadersView],
  ["findings", findingsView],
  ["try", trialView],
  ["which", whichView],
]);

/** Counts renderings, so that a slow one does not replace a later one. */
let turn = 0;

/** A launch with no modules of its own has more to show in its loaders. */
async function firstView() {
  const { modules } = await api.resolution();
  return modules.some((module) => !module.system) ? "modules" : "loaders";
}

async function render() {
  const [mine, place, main] = [++turn, here(), find("main")];
  main.setAttribute("aria-busy", "true");
  const name = place.view ?? (await firstView().catch(() => "loaders"));
  const content = await (views.get(name) ?? modulesView)({ ...place, view: name }).catch(failure);
  if (mine !== turn) return;
  const focused = main.contains(document.activeElement) && document.activeElement?.id;
  main.replaceChildren(content);
  main.removeAttribute("aria-busy");
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  for (const link of find("nav").querySelectorAll("a"))
    link.ariaCurrent = link.dataset.view === name ? "page" : null;
  document.title = `${place.name ?? place.module ?? name} · bootlayer`;
}

/** @param {string | undefined} text */
function warn(text) {
  Object.assign(find("#banner"), { textContent: text ?? "", hidden: !text });
}

async function showStatus() {
  const [{ generation, refused }, { runtime, boots, errors }] = await Promise.all([
    api.launch(),
    api.resolution(),
  ]);
  const verdict = html("b", { class: boots ? "good" : "bad" }, boots ? "boots" : "does not boot");
  find("#status").replaceChildren(verdict, ` on JDK ${runtime.version} · generation ${generation}`);
  const stays =
    refused && `Generation ${generation} stays, though ${refused.changed[0]} changed: ${refused.error}`;
  warn(stays ?? (errors[0] && [errors[0].exception, errors[0].message].filter(Boolean).join(": ")));
  const { findings } = await api.report("check");
  const serious = findings.filter((finding) => finding.severity !== "note");
  Object.assign(find("#count"), {
    textContent: serious.length || "",
    className: `badge ${serious[0]?.severity}`,
  });
}

function refresh() {
  api.forget();
  // The view reports what fails.
  showStatus().catch(() => find("#count").replaceChildren());
  render();
}

function startTheme() {
  const root = document.documentElement;
  root.dataset.theme = localStorage.getItem("theme") ?? "";
  find("#theme").addEventListener("click", () => {
    const isDark = root.dataset.theme
      ? root.dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = isDark ? "light" : "dark";
    localStorage.setItem("theme", root.dataset.theme);
  });
}

/** A browser has six connections to a server, so a tab that is out of sight gives up its own. */
function listen() {
  const events = new EventSource("api/events");
  for (const name of ["open", "reload", "refused"]) events.addEventListener(name, refresh);
  events.addEventListener("error", () => warn("The server does not answer. This is what it last said."));
  const whenHidden = () => {
    events.close();
    document.addEventListener("visibilitychange", listen, { once: true });
  };
  if (document.hidden) whenHidden();
  else document.addEventListener("visibilitychange", whenHidden, { once: true });
}

startTheme();
startSearch();
addEventListener("hashchange", render);
listen();
