// The layers and loaders, and what the chosen loader holds.

import * as api from "../api.js";
import { facts, html, section } from "../dom.js";
import { picture } from "../picture.js";
import { address, loaderLink, moduleLink } from "../place.js";

/**
 * @param {import("../api.js").Graph} graph
 * @param {import("../picture.js").Marks} marks
 */
export function loaderPicture(graph, marks) {
  // The wiring of a large framework would bury its loaders.
  const edges = graph.edges.filter((edge) => edge.kind === "direct" || graph.edges.length < 200);
  return picture(
    graph,
    { nodes: graph.nodes, edges, direction: graph.nodes.length > 14 ? "LR" : "BT", byLayer: true },
    marks,
  );
}

/**
 * A long path has many files from one directory, which is named only where it changes.
 * @param {string[]} path
 */
function pathItems(path) {
  const directories = path.map((element) => element.slice(0, element.lastIndexOf("/") + 1));
  return directories.map((directory, index) => [
    directory !== directories[index - 1] && html("div", { class: "muted" }, directory || "./"),
    path[index]?.slice(directory.length),
  ]);
}

/** @param {import("../place.js").Place} place */
export async function loadersView(place) {
  const [graph, { loaders, layers, modules }] = await Promise.all([api.graph("loaders"), api.resolution()]);
  const name = place.loader ?? "app";
  const [selected, loader] = [
    graph.nodes.find((node) => node.name === name),
    loaders.find((row) => row.name === name),
  ];
  const held = modules.filter((module) => module.loader === name);
  const details = [
    facts({
      Kind: loader?.kind ?? "There is no such loader.",
      Parent: loader?.parent && loaderLink(loader.parent),
      Layer: selected?.layer,
      "Its parents": layers.find((layer) => layer.name === selected?.layer)?.parents.join(", "),
    }),
    section(
      "Children",
      loaders.filter((row) => row.parent === name).map((row) => loaderLink(row.name)),
    ),
    section(
      "Modules",
      held.map((module) => moduleLink(module.name, module.layer)),
    ),
  ];
  const path = section("Path, in the order of search", pathItems(selected?.path ?? []));
  const legend = "Solid: has as its parent. Dashed: takes packages from.";
  return html(
    "div",
    { class: "split" },
    html(
      "section",
      {},
      html("div", { class: "toolbar muted" }, legend),
      loaderPicture(graph, { selected, link: (node) => address({ ...place, loader: node.name }) }),
    ),
    html("aside", {}, html("h2", {}, name), details, path && Object.assign(path, { open: true })),
  );
}
