// The module graph, with a list to choose from and what is known of the chosen module.

import * as api from "../api.js";
import { counted, facts, html, section, short } from "../dom.js";
import { picture } from "../picture.js";
import { address, loaderLink, menu, moduleLink } from "../place.js";

/**
 * @import {Graph, GraphNode, Grants, Module, Patch} from "../api.js"
 * @import {Place} from "../place.js"
 */

/** With more edges than this, the picture starts with one module's neighbours. */
const MOST_EDGES = 250;
/** With more edges than this, those that a longer way implies are left out. */
const FEW_EDGES = 16;

/** The list's filter outlives a rendering. */
let filter = "";

/** @param {Place} place */
export async function modulesView(place) {
  const [{ modules, runtime }, { cwd }] = await Promise.all([api.resolution(), api.launch()]);
  if (runtime.release < 9) return html("p", { class: "page" }, "JDK 8 has no modules. Look at its loaders.");
  const isChosen = (/** @type {Module | GraphNode} */ { name, layer }) =>
    name === place.module && (place.layer ?? layer) === layer;
  const chosen = modules.find(isChosen);
  const jdk = place.jdk ?? "folded";
  const graph = await api.graph("modules", jdk);
  const selected = graph.nodes.find(isChosen) ?? graph.nodes.find((node) => chosen && node.kind === "folded");
  const essential = graph.edges.filter((edge) => !edge.implied || graph.edges.length <= FEW_EDGES);
  const scope = place.scope ?? (essential.length > MOST_EDGES ? "near" : "all");
  const centre = selected ?? busiest(graph);
  const shown =
    scope === "near" && centre ? neighbours(graph, centre) : { nodes: graph.nodes, edges: essential };
  const direction = shown.nodes.length > 12 ? "LR" : "TB";

  /** @param {GraphNode} node */
  const link = (node) => {
    if (node.kind === "folded") return address({ ...place, jdk: "all" });
    if (node.kind === "class-path") return address({ view: "loaders", loader: "app" });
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
      "Solid: requires. Dashed: binds a service.",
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

/** @type {(graph: Graph, centre: GraphNode) => Graph} */
function neighbours(graph, centre) {
  const at = graph.nodes.indexOf(centre);
  const edges = graph.edges.filter((edge) => edge.from === at || edge.to === at);
  const near = new Set([at, ...edges.flatMap((edge) => [edge.from, edge.to])]);
  return { nodes: graph.nodes.filter((_, index) => near.has(index)), edges };
}

/** @param {Module[]} modules */
function list(modules) {
  const input = html("input", {
    id: "filter",
    value: filter,
    placeholder: "Filter",
    "aria-label": "Filter modules",
  });
  const lists = html("div");
  const fill = () => {
    filter = input.value;
    const matching = modules.filter((module) => module.name.includes(filter.trim()));
    const groups = Map.groupBy(matching, (module) => (module.system ? "JDK" : `Layer ${module.layer}`));
    const sections = [...groups]
      .sort(([a], [b]) => Number(a === "JDK") - Number(b === "JDK"))
      .map(([title, members]) => {
        const element = section(
          title,
          members.map((module) => moduleLink(module.name, module.layer)),
        );
        return element && Object.assign(element, { open: title !== "JDK" || filter !== "" });
      });
    lists.replaceChildren(html("div", {}, sections));
  };
  input.addEventListener("input", fill);
  fill();
  return [html("h2", {}, counted(modules.length, "module")), input, lists];
}

/** @type {(module: Module, modules: Module[], patches: Patch[], cwd: string, place: Place) => (Node | false)[]} */
function details(module, modules, patches, cwd, place) {
  /** Of two modules with one name, the one in this module's layer is meant. */
  const other = (/** @type {string} */ name) => {
    const isSibling = modules.some((other) => other.name === name && other.layer === module.layer);
    return name === "ALL-UNNAMED" ? "the class path" : moduleLink(name, isSibling ? module.layer : undefined);
  };
  /** @param {Grants} grants */
  const granted = (grants) =>
    Object.entries(grants).map(([name, to]) => [
      name,
      to[0] !== "*" && html("span", { class: "muted" }, ` to ${to.join(", ")}`),
    ]);
  const users = modules.filter((user) => user.requires.includes(module.name));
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
    section("Requires", module.requires.map(other)),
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
