// The explorer: shows the view that the URL names, and again after each hot swap.

import * as api from "./api.js";
import { failure, find } from "./dom.js";
import { here } from "./place.js";
import { startSearch } from "./search.js";
import { showServerDown, showStatus } from "./status.js";
import { findingsView } from "./views/findings.js";
import { librariesView } from "./views/libraries.js";
import { loadersView } from "./views/loaders.js";
import { modulesView } from "./views/modules.js";
import { trialView } from "./views/trial.js";
import { whichView } from "./views/which.js";

const views = new Map([
  ["modules", modulesView],
  ["libraries", librariesView],
  ["loaders", loadersView],
  ["findings", findingsView],
  ["try", trialView],
  ["which", whichView],
]);

/** Counts renderings, so that a slow one does not replace a later one. */
let turn = 0;

/** The view with the most to show. */
async function firstView() {
  const { modules, loaders } = await api.resolution();
  if (modules.some((module) => !module.system)) return "modules";
  return loaders.some((loader) => loader.kind !== "built-in") ? "loaders" : "libraries";
}

/**
 * Shows for how long the server has been at work, until the result is called.
 * @param {number} mine
 */
function showProgress(mine) {
  const [start, line] = [Date.now(), find("#progress")];
  const timer = setInterval(() => {
    if (mine !== turn) return;
    line.hidden = false;
    find("#progress span").textContent =
      `Reading and linking classes: ${((Date.now() - start) / 1000).toFixed(1)} s`;
  }, 300);
  return () => {
    clearInterval(timer);
    if (mine === turn) line.hidden = true;
  };
}

async function render() {
  const [mine, place, main] = [++turn, here(), find("main")];
  main.setAttribute("aria-busy", "true");
  const hideProgress = showProgress(mine);
  const name = place.view ?? (await firstView().catch(() => "loaders"));
  const content = await (views.get(name) ?? modulesView)({ ...place, view: name }).catch(failure);
  hideProgress();
  if (mine !== turn) return;
  const focused = main.contains(document.activeElement) && document.activeElement?.id;
  content.dispatchEvent(new Event("shown"));
  main.replaceChildren(content);
  main.removeAttribute("aria-busy");
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  for (const link of find("nav").querySelectorAll("a"))
    link.ariaCurrent = link.dataset.view === name ? "page" : null;
  document.title = `${place.name ?? place.module ?? name} · bootlayer`;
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
  events.addEventListener("error", showServerDown);
  const whenHidden = () => {
    events.close();
    document.addEventListener("visibilitychange", listen, { once: true });
  };
  if (document.hidden) whenHidden();
  else document.addEventListener("visibilitychange", whenHidden, { once: true });
}

startTheme();
startSearch();
addEventListener("popstate", render);
listen();
