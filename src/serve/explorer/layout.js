// Positions for a graph: dagre places the nodes that have edges, and the rest go in rows below.

import { layout as arrange, Graph as Dagre } from "./vendor/dagre.js";

/**
 * @import {Graph, GraphNode, GraphEdge} from "./api.js"
 * @typedef {{x: number, y: number}} Point
 * @typedef {Point & {width: number, height: number}} Box Its point is its centre.
 * @typedef {{boxes: Map<GraphNode, Box>, routes: Map<GraphEdge, Point[]>, groups: Map<string, Box>,
 *   width: number, height: number}} Layout
 */

const GAP = 14;
const MARGIN = 24;
const ruler = new OffscreenCanvas(1, 1).getContext("2d");

/** @type {(text: string, font: string) => number} */
function width(text, font) {
  if (!ruler) return text.length * 8;
  ruler.font = font;
  return ruler.measureText(text).width;
}

/** @param {GraphNode} node */
function size(node) {
  const widest = Math.max(width(node.name, "600 13px sans-serif"), width(node.detail, "11px sans-serif"));
  return { width: Math.max(widest + 24, 64), height: node.detail ? 44 : 30 };
}

/**
 * @param {Graph} graph
 * @param {{nodes: GraphNode[], edges: GraphEdge[], direction: "TB" | "BT" | "LR", byLayer?: boolean}} shown
 * @returns {Layout}
 */
export function layOut(graph, { nodes, edges, direction, byLayer = false }) {
  const dagre = new Dagre({ compound: byLayer });
  const spacing = direction === "LR" ? { nodesep: 10, ranksep: 56 } : { nodesep: 24, ranksep: 52 };
  const ranker = edges.length > 300 ? "tight-tree" : "network-simplex";
  dagre.setGraph({ rankdir: direction, ranker, edgesep: 6, marginx: MARGIN, marginy: MARGIN, ...spacing });
  const linked = new Set(edges.flatMap((edge) => [edge.from, edge.to]));
  const wanted = new Set(nodes);
  /** @type {Layout} */
  const layout = { boxes: new Map(), routes: new Map(), groups: new Map(), width: 0, height: 0 };
  /** @type {Box[]} */
  const loose = [];
  for (const [index, node] of graph.nodes.entries()) {
    if (!wanted.has(node)) continue;
    // dagre writes the position into the object that it is given.
    const box = { x: 0, y: 0, ...size(node) };
    layout.boxes.set(node, box);
    if (linked.has(index)) dagre.setNode(`n${index}`, box);
    else loose.push(box);
    if (byLayer && node.layer !== null && linked.has(index)) {
      const group = layout.groups.get(node.layer) ?? { x: 0, y: 0, width: 0, height: 0 };
      layout.groups.set(node.layer, group);
      dagre.setNode(`layer ${node.layer}`, group).setParent(`n${index}`, `layer ${node.layer}`);
    }
  }
  for (const edge of edges) dagre.setEdge(`n${edge.from}`, `n${edge.to}`, {});
  if (edges.length > 0) {
    arrange(dagre);
    for (const edge of edges) layout.routes.set(edge, dagre.edge(`n${edge.from}`, `n${edge.to}`).points);
    Object.assign(layout, { width: dagre.graph().width, height: dagre.graph().height });
  }
  addRows(layout, loose);
  return layout;
}

/**
 * @param {Layout} layout
 * @param {Box[]} boxes
 */
function addRows(layout, boxes) {
  const area = boxes.reduce((sum, box) => sum + (box.width + GAP) * (44 + GAP), 0);
  const limit = Math.max(layout.width, Math.sqrt(area * 1.4), 480);
  let [x, y] = [MARGIN, layout.height + MARGIN];
  for (const box of boxes) {
    if (x > MARGIN && x + box.width > limit) [x, y] = [MARGIN, y + 44 + GAP];
    Object.assign(box, { x: x + box.width / 2, y: y + 22 });
    x += box.width + GAP;
    Object.assign(layout, { width: Math.max(layout.width, x + MARGIN - GAP), height: y + 44 + MARGIN });
  }
}
