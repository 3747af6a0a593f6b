// The way of one look-up through the loaders, and the copies that lost.

import * as api from "../api.js";
import { facts, html, short } from "../dom.js";
import { address, loaderLink, menu, moduleLink } from "../place.js";
import { loaderPicture } from "./loaders.js";

/** @type {(kind: string, label: string, text: string) => HTMLElement} */
const step = (kind, label, text) => html("li", { class: kind }, html("b", {}, label), html("span", {}, text));

/** @param {import("../place.js").Place} place */
export async function whichView(place) {
  const { name = "", loader = "app", kind = "class" } = place;
  const [[row], graph, { cwd }] = await Promise.all([
    api.which(name, loader, kind),
    api.graph("loaders"),
    api.launch(),
  ]);
  if (!row) throw new Error("the server gave no row");
  const { steps = [], other_copies: losers = [] } = row;
  const visited = new Set([loader, ...steps.flatMap((step) => [step.loader, step.asks])]);
  const marks = {
    selected: graph.nodes.find((node) => node.name === row.loader),
    isOnWay: (/** @type {api.GraphNode} */ node) => visited.has(node.name),
    link: (/** @type {api.GraphNode} */ node) => address({ ...place, loader: node.name }),
  };
  const verdict = row.loader
    ? facts({
        From: row.location ? short(row.location, cwd) : "made by the JVM",
        Entry: row.entry,
        Loader: loaderLink(row.loader),
        Module: row.module ? moduleLink(row.module) : "unnamed",
      })
    : facts({ Result: html("b", { class: "bad" }, row.error ?? "not found"), Why: row.reason });
  const way = steps.map(({ found, loader, text }) => step(found ? "found" : "", loader, text));
  const details = html(
    "aside",
    {},
    html("h2", {}, name),
    html("div", { class: `card ${row.loader ? "success" : "error"}` }, verdict),
    way.length > 0 && [html("h3", {}, "The way"), html("ol", { class: "way" }, way)],
    losers.length > 0 && [
      html("h3", {}, "Copies that lost"),
      html(
        "ul",
        { class: "way" },
        losers.map(({ fate, text }) => step("lost", fate, text)),
      ),
    ],
  );
  const toolbar = html(
    "div",
    { class: "toolbar" },
    menu(
      "Ask",
      "loader",
      loader,
      graph.nodes.map((node) => [node.name, node.name]),
    ),
    menu("for a", "kind", kind, [
      ["class", "class"],
      ["resource", "resource"],
    ]),
  );
  return html(
    "div",
    { class: "split even" },
    html("section", {}, toolbar, loaderPicture(graph, marks)),
    details,
  );
}
