// The jars and directories, and whose code uses whose.

import * as api from "../api.js";
import { counted, facts, html, section } from "../dom.js";
import { neighbours, picture } from "../picture.js";
import { address, filtered } from "../place.js";

/** @import {GraphEdge, GraphNode} from "../api.js" */

/** With more arrows than this, the picture shows those of one library, or the broken ones. */
const MOST_EDGES = 60;

/** Two jars can have one name. */
const key = (/** @type {GraphNode} */ node) => node.path[0] ?? node.name;

/** @param {import("../place.js").Place} place */
export async function librariesView(place) {
  const graph = await api.graph("libraries");
  const { nodes, edges } = graph;
  const link = (/** @type {GraphNode} */ node) => address({ view: "libraries", library: key(node) });
  const anchor = (/** @type {GraphNode} */ node) => html("a", { href: link(node) }, node.name);
  const broken = edges.filter((edge) => edge.kind === "broken");
  const selected = nodes.find((node) => key(node) === place.library);
  const centre = selected ?? nodes[0];
  const ends = new Set(broken.flatMap((edge) => [nodes[edge.from], nodes[edge.to]]));
  let [shown, scope] = [graph, ""];
  if (edges.length > MOST_EDGES && !selected && broken.length > 0)
    [shown, scope] = [
      { nodes: nodes.filter((node) => ends.has(node)), edges: broken },
      "Only the broken arrows",
    ];
  else if (edges.length > MOST_EDGES && centre)
    [shown, scope] = [neighbours(graph, centre), `Only the arrows of ${centre.name}`];

  /** @type {(near: "from" | "to", far: "from" | "to") => (Node | false)[][]} */
  const across = (near, far) =>
    edges.flatMap((edge) => {
      const other = nodes[edge[far]];
      const mark = edge.kind === "broken" && html("b", { class: "bad" }, " broken");
      return other && nodes[edge[near]] === selected ? [[anchor(other), mark]] : [];
    });
  const sorted = nodes.toSorted((one, other) => one.name.localeCompare(other.name));
  const matching = (/** @type {(text: string) => boolean} */ matches) => {
    const found = sorted.filter((node) => matches(node.name));
    return [
      section("Missing", found.filter((node) => node.kind === "missing").map(anchor)),
      section("Libraries", found.filter((node) => node.path.length > 0).map(anchor)),
    ].map((list) => list && Object.assign(list, { open: true }));
  };
  const aside = selected
    ? [
        html("a", { href: address({ view: "libraries" }) }, "← All libraries"),
        html("h2", {}, selected.name),
        facts({
          From: selected.path[0] ?? selected.detail,
          Problems: html(
            "a",
            { href: address({ view: "findings", of: "link", filter: selected.name }) },
            "its findings",
          ),
        }),
        section("Uses", across("from", "to")),
        section("Used by", across("to", "from")),
      ]
    : [
        html("h2", {}, `${counted(broken.length, "broken arrow")}`),
        ...filtered("Filter libraries", matching),
      ];
  const legend = `${scope && `${scope} are shown, of ${edges.length}. `}Grey: uses classes of. Red: would fail.`;
  return html(
    "div",
    { class: "split" },
    html(
      "section",
      {},
      html("div", { class: "toolbar muted" }, legend),
      picture(graph, { ...shown, direction: "LR" }, { link, selected }),
    ),
    html("aside", {}, aside),
  );
}
