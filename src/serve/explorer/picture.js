// A graph on the screen, which can be dragged, zoomed, and walked with the keyboard.

import { button, html, svg } from "./dom.js";
import { layOut } from "./layout.js";

/**
 * @import {Graph, GraphNode} from "./api.js"
 * @import {Box, Layout, Point} from "./layout.js"
 * @typedef {{link: (node: GraphNode) => string, selected?: GraphNode, way?: Graph}} Marks
 */

/** Below this scale names can't be read, so a picture that does not fit scrolls. */
const READABLE = 0.9;

/**
 * The last layout, and how it was looked at. Choosing a node must not move the picture.
 * @type {{key: string, graph: Graph, layout: Layout, scale?: number, left?: number, top?: number} | undefined}
 */
let last;

/**
 * @param {Graph} graph
 * @param {Parameters<typeof layOut>[1]} shown
 * @param {Marks} marks
 */
export function picture(graph, shown, marks) {
  const key = JSON.stringify(shown);
  if (last?.graph !== graph || last.key !== key) {
    last = { ...(last?.key === key && last), key, graph, layout: layOut(graph, shown) };
  }
  const [view, drawing] = [last, draw(graph, last.layout, marks)];
  const canvas = html(
    "div",
    { class: "canvas", id: "canvas", tabindex: 0, role: "group", "aria-label": "Graph" },
    drawing,
  );
  const { width, height } = view.layout;
  const fitting = () => Math.min(canvas.clientWidth / width, canvas.clientHeight / height, 1.25) * 0.99;
  /** @param {number} scale */
  const zoom = (scale) => {
    const [before, across, down] = [view.scale ?? scale, canvas.clientWidth / 2, canvas.clientHeight / 2];
    const [x, y] = [(canvas.scrollLeft + across) / before, (canvas.scrollTop + down) / before];
    view.scale = Math.min(Math.max(scale, 0.02), 3);
    drawing.setAttribute("width", String(width * view.scale));
    drawing.setAttribute("height", String(height * view.scale));
    canvas.scrollTo(x * view.scale - across, y * view.scale - down);
  };
  /** @param {number} factor */
  const zoomBy = (factor) => zoom((view.scale ?? 1) * factor);
  requestAnimationFrame(() => {
    const isNew = view.scale === undefined;
    zoom(view.scale ?? Math.max(fitting(), READABLE));
    canvas.scrollTo(view.left ?? 0, view.top ?? 0);
    const where = isNew ? "center" : "nearest";
    // The corner of a large picture is often empty, so a fresh one opens on its busiest node.
    const nodes = [...drawing.querySelectorAll(".node")];
    const start =
      drawing.querySelector(".selected") ?? (isNew ? nodes[busiest(graph, view.layout)] : undefined);
    start?.scrollIntoView({ block: where, inline: where });
  });
  canvas.addEventListener("scroll", () =>
    Object.assign(view, { left: canvas.scrollLeft, top: canvas.scrollTop }),
  );
  canvas.addEventListener("pointermove", (event) => {
    if (event.buttons === 1 && event.pointerType === "mouse")
      canvas.scrollBy(-event.movementX, -event.movementY);
  });
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomBy(Math.exp(-event.deltaY / 400));
  });
  const controls = [
    button("+", () => zoomBy(1.25), { "aria-label": "Zoom in" }),
    button("−", () => zoomBy(0.8), { "aria-label": "Zoom out" }),
    button("Fit", () => zoom(fitting())),
  ];
  return html("div", { class: "picture" }, html("div", { class: "zoom" }, controls), canvas);
}

/** @type {(graph: Graph, centre: GraphNode) => Graph} */
export function neighbours(graph, centre) {
  const at = graph.nodes.indexOf(centre);
  const edges = graph.edges.filter((edge) => edge.from === at || edge.to === at);
  const near = new Set([at, ...edges.flatMap((edge) => [edge.from, edge.to])]);
  return { nodes: graph.nodes.filter((_, index) => near.has(index)), edges };
}

/**
 * The position of the box with the most arrows.
 * @type {(graph: Graph, layout: Layout) => number}
 */
function busiest(graph, layout) {
  const ends = [...layout.routes.keys()].flatMap((edge) => [edge.from, edge.to]);
  const arrows = Map.groupBy(ends, (end) => graph.nodes[end]);
  const counts = [...layout.boxes.keys()].map((node) => arrows.get(node)?.length ?? 0);
  return counts.indexOf(Math.max(...counts));
}

/** @type {(graph: Graph, layout: Layout, marks: Marks) => SVGElement} */
function draw(graph, layout, { link, selected, way }) {
  const edges = [...layout.routes].map(([edge, points]) => {
    const ends = [graph.nodes[edge.from], graph.nodes[edge.to]];
    const isLit = way
      ? way.edges.some(({ from, to }) => from === edge.from && to === edge.to)
      : ends.includes(selected);
    return svg("path", { class: `edge ${edge.kind}${isLit ? " lit" : ""}`, d: curve(points) });
  });
  const nodes = [...layout.boxes].map(([node, box]) => {
    const state = node === selected ? " selected" : way?.nodes.includes(node) ? " lit" : "";
    const name = svg("text", { x: box.x, y: box.y + (node.detail ? -3 : 4.5) }, node.name);
    const detail = node.detail && svg("text", { class: "detail", x: box.x, y: box.y + 13 }, node.detail);
    const attributes = {
      href: link(node),
      class: `node ${node.kind}${state}`,
      id: `node ${node.layer} ${node.name}`,
    };
    return svg("a", attributes, rectangle(box), name, detail);
  });
  const groups = [...layout.groups].map(([name, box]) => {
    const corner = { x: box.x - box.width / 2 + 8, y: box.y - box.height / 2 + 15 };
    return svg("g", { class: "layer" }, rectangle(box), svg("text", corner, `layer ${name}`));
  });
  const shape = { viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 8, markerHeight: 8, orient: "auto" };
  const arrows = ["arrow", "lit-arrow", "broken-arrow"].map((id) =>
    svg("marker", { id, markerUnits: "userSpaceOnUse", ...shape }, svg("path", { d: "M0 0L8 4L0 8z" })),
  );
  return svg("svg", { viewBox: `0 0 ${layout.width} ${layout.height}` }, arrows, groups, edges, nodes);
}

/** @param {Box} box */
const rectangle = ({ x, y, width, height }) =>
  svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 7 });

/**
 * A smooth line from the first point to the last, which the others bend.
 * @param {Point[]} points
 */
function curve(points) {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return steps.join("");
}
