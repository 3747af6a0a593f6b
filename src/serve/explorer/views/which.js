// The way of one look-up through the loaders, and the copies that lost.

import * as api from "../api.js";
import { facts, html, short } from "../dom.js";
import { address, loaderLink, menu, moduleLink } from "../place.js";
import { loaderPicture, MOST_LOADERS } from "./loaders.js";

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
  const visited = new Set([loader, row.loader, ...steps.flatMap((step) => [step.loader, step.asks])]);
  const at = (/** @type {string} */ name) => graph.nodes.findIndex((node) => node.name === name);
  // A loader can ask one that is neither its parent nor wired to it, so the way has arrows of its own.
  const asked = steps.flatMap(({ loader, asks }) =>
    asks && asks !== loader ? [{ from: at(loader), to: at(asks), kind: "bound", implied: false }] : [],
  );
  const taken = { nodes: graph.nodes.filter((node) => visited.has(node.name)), edges: asked };
  const nodes = graph.nodes.length > MOST_LOADERS ? taken.nodes : graph.nodes;
  const between = [...asked, ...graph.edges].filter(({ from, to }) =>
    [from, to].every((end) => nodes.some((node) => node === graph.nodes[end])),
  );
  const edges = [...new Map(between.map((edge) => [`${edge.from} ${edge.to}`, edge])).values()];
  const marks = {
    selected: graph.nodes.find((node) => node.name === row.loader),
    way: taken,
    link: (/** @type {api.GraphNode} */ node) => address({ ...place, loader: node.name }),
  };
  const verdict = row.loader
    ? facts({
        From: row.location ? short(row.location, cwd) : "made by the JVM",
        Entry: row.entry,
        Loader: loaderLink(row.loader),
        Module: row.module ? moduleLink(row.module, marks.selected?.layer ?? undefined) : "unnamed",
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
    html("section", {}, toolbar, loaderPicture(graph, { nodes, edges }, marks)),
    details,
  );
}
