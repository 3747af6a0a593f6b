// The module graph, with a list to choose from and what is known of the chosen module.

import * as api from "../api.js";
import { counted, facts, html, section, short } from "../dom.js";
import { neighbours, picture } from "../picture.js";
import { address, filtered, loaderLink, menu, moduleLink } from "../place.js";

/**
 * @import {Graph, GraphNode, Grants, Module, Patch} from "../api.js"
 * @import {Place} from "../place.js"
 */

/** With more edges than this, the picture starts with one module's neighbours. */
const MOST_EDGES = 250;
/** With more edges than this, those that a longer way implies are left out. */
const FEW_EDGES = 16;

/** @param {Place} place */
export async function modulesView(place) {
  const [{ modules, runtime }, { cwd }] = await Promise.all([api.resolution(), api.launch()]);
  if (runtime.release < 9) return html("p", { class: "page" }, "JDK 8 has no modules. Look at its loaders.");
  const isChosen = (/** @type {Module | GraphNode} */ { name, layer }) =>
    name === place.module && (place.layer ?? layer) === layer;
  const chosen = modules.find(isChosen);
  const jdk = chosen?.system && chosen.patches.length === 0 ? "all" : (place.jdk ?? "folded");
  const graph = await api.graph("modules", jdk);
  const selected = graph.nodes.find(isChosen);
  // Every module needs the JDK, so in a large graph those arrows only hide the others.
  const tells = (/** @type {api.GraphEdge} */ edge) =>
    !edge.implied && graph.nodes[edge.to]?.kind !== "folded";
  const essential = graph.edges.length <= FEW_EDGES ? graph.edges : graph.edges.filter(tells);
  const scope =
    place.scope ?? (essential.length > MOST_EDGES || (jdk === "all" && !place.jdk) ? "near" : "all");
  const centre = selected ?? busiest(graph);
  const shown =
    scope === "near" && centre ? neighbours(graph, centre) : { nodes: graph.nodes, edges: essential };
  const direction = shown.nodes.length > 12 ? "LR" : "TB";

  /** @param {GraphNode} node */
  const link = (node) => {
    if (node.kind === "folded") return address({ ...place, jdk: "all" });
    if (node.kind === "class-path") return address({ view: "libraries" });
    if (node.kind === "missing") return address({ view: "findings", filter: node.name });
    return address({ ...place, module: node.name, layer: node.layer ?? undefined });
  };
  const hidden = graph.edges.length - essential.length;
  const toolbar = html(
    "div",
    { class: "toolbar" },
    menu("JDK modules", "jdk", jdk, [
      ["folded", "folded"],
      ["required", "required ones"],
      ["all", "all"],
    ]),
    menu("Show", "scope", scope, [
      ["all", "the whole graph"],
      ["near", "one module's neighbours"],
    ]),
    html(
      "span",
      { class: "muted" },
      scope === "near"
        ? `Around ${centre?.name}. `
        : hidden > 0 && `${counted(hidden, "implied arrow")} left out. `,
      "Solid: requires. Dashed: binds a service. Red: missing.",
    ),
  );
  const patches = chosen?.patches.length ? (await api.report("check").catch(() => null))?.patches : [];
  return html(
    "div",
    { class: "split" },
    html("section", {}, toolbar, picture(graph, { ...shown, direction }, { link, selected })),
    html("aside", {}, chosen ? details(chosen, modules, patches ?? [], cwd, place) : list(modules)),
  );
}

/** @param {Graph} graph */
function busiest({ nodes, edges }) {
  const required = new Set(edges.map((edge) => edge.to));
  const roots = [...Map.groupBy(edges, (edge) => edge.from)].filter(([from]) => !required.has(from));
  return nodes[roots.sort(([, a], [, b]) => b.length - a.length)[0]?.[0] ?? 0];
}

/** @param {Module[]} modules */
function list(modules) {
  const sections = (/** @type {(text: string) => boolean} */ matches) => {
    const matching = modules.filter((module) => matches(module.name));
    const groups = Map.groupBy(matching, (module) => (module.system ? "JDK" : `Layer ${module.layer}`));
    return [...groups]
      .sort(([a], [b]) => Number(a === "JDK") - Number(b === "JDK"))
      .map(([title, members]) => {
        const element = section(
          title,
          members.map((module) => moduleLink(module.name, module.layer)),
        );
        return (
          element && Object.assign(element, { open: title !== "JDK" || matching.length < modules.length })
        );
      });
  };
  return [html("h2", {}, counted(modules.length, "module")), ...filtered("Filter modules", sections)];
}

/** @type {(user: Module, name: string) => string} */
const layerOf = (user, name) => user.layers_of_others?.[name] ?? "boot";

/** @type {(module: Module, modules: Module[], patches: Patch[], cwd: string, place: Place) => (Node | false)[]} */
function details(module, modules, patches, cwd, place) {
  const other = (/** @type {string} */ name) =>
    name === "ALL-UNNAMED" ? "the class path" : moduleLink(name, layerOf(module, name));
  const missing = (module.missing ?? []).map((name) =>
    html("b", { class: "bad" }, `${name}, which is missing`),
  );
  /** @param {Grants} grants */
  const granted = (grants) =>
    Object.entries(grants).map(([name, to]) => [
      name,
      to[0] !== "*" && html("span", { class: "muted" }, ` to ${to.join(", ")}`),
    ]);
  const users = modules.filter(
    (user) => user.requires.includes(module.name) && layerOf(user, module.name) === module.layer,
  );
  const audits = patches.filter((patch) => patch.module === module.name);
  return [
    html("a", { href: address({ ...place, module: undefined, layer: undefined }) }, "← All modules"),
    html("h2", {}, module.name, html("span", { class: "muted" }, module.version && ` ${module.version}`)),
    facts({
      From: short(module.location, cwd) + (module.automatic ? " (automatic)" : ""),
      Loader: loaderLink(module.loader),
      Layer: module.layer,
      Why: module.reason,
    }),
    section(
      "Patches",
      module.patches.map((path) => short(path, cwd)),
    ),
    section(
      "Replaced by a patch",
      audits.flatMap((patch) => patch.replaces),
    ),
    section(
      "Added by a patch",
      audits.flatMap((patch) => patch.adds),
    ),
    section(
      "Ignored in a patch",
      audits.flatMap((patch) => patch.ignored),
    ),
    section("Requires", [...missing, ...module.requires.map(other)]),
    section(
      "Required by",
      users.map((user) => moduleLink(user.name, user.layer)),
    ),
    section("Reads", module.reads.map(other)),
    section("Exports", granted(module.exports)),
    section("Opens", granted(module.opens)),
    section("Packages", module.packages),
  ];
}
