// The layers and loaders, and what the chosen loader holds.

import * as api from "../api.js";
import { facts, html, section } from "../dom.js";
import { neighbours, picture } from "../picture.js";
import { address, filtered, loaderLink, moduleLink } from "../place.js";

/** With more loaders than this, a picture has only those that bear on the chosen one. */
export const MOST_LOADERS = 30;

/** @type {(graph: api.Graph, shown: api.Graph, marks: import("../picture.js").Marks) => HTMLElement} */
export const loaderPicture = (graph, shown, marks) =>
  picture(graph, { ...shown, direction: shown.nodes.length > 14 ? "LR" : "BT", byLayer: true }, marks);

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
  const [graph, { loaders, layers, modules, bundles = [] }] = await Promise.all([
    api.graph("loaders"),
    api.resolution(),
  ]);
  const name = place.loader ?? "app";
  const [selected, loader] = [
    graph.nodes.find((node) => node.name === name),
    loaders.find((row) => row.name === name),
  ];
  const held = modules.filter((module) => module.loader === name);
  const bundle = bundles.find((row) => row.loader === name);
  const importers = bundles.filter((row) => [...Object.values(row.imports), ...row.requires].includes(name));
  const isLarge = graph.nodes.length > MOST_LOADERS;
  const shown = isLarge && selected ? neighbours(graph, selected) : graph;
  const all = (/** @type {(text: string) => boolean} */ matches) => [
    section(
      "All loaders",
      graph.nodes.filter((node) => matches(node.name)).map((node) => loaderLink(node.name)),
    ),
  ];
  const unresolved = bundles.filter((row) => row.reason).map((row) => loaderLink(row.loader));
  const details = [
    facts({
      Kind: loader?.kind ?? "There is no such loader.",
      Version: bundle?.version,
      "Not resolved": bundle?.reason && html("b", { class: "bad" }, bundle.reason),
      Parent: loader?.parent && loaderLink(loader.parent),
      Layer: selected?.layer,
      "Its parents": layers.find((layer) => layer.name === selected?.layer)?.parents.join(", "),
    }),
    section(
      "Imports",
      Object.entries(bundle?.imports ?? {}).map(([imported, from]) => [
        `${imported} from `,
        loaderLink(from),
      ]),
    ),
    section("Requires", bundle?.requires.map(loaderLink) ?? []),
    section(
      "Used by",
      importers.map((row) => loaderLink(row.loader)),
    ),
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
  const legend = `${shown === graph ? "" : `Of ${graph.nodes.length} loaders, those around ${name} are shown. `}Solid: has as its parent. Dashed: takes packages from.`;
  return html(
    "div",
    { class: "split" },
    html(
      "section",
      {},
      html("div", { class: "toolbar muted" }, legend),
      loaderPicture(graph, shown, { selected, link: (node) => address({ ...place, loader: node.name }) }),
    ),
    html(
      "aside",
      {},
      html("h2", {}, name),
      details,
      path && Object.assign(path, { open: true }),
      section("Bundles that do not resolve", unresolved),
      isLarge && filtered("Filter loaders", all),
    ),
  );
}
