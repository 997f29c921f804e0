// Draws hierarchies, paths and neighbourhoods in layers.
import { fill, h, newId, svg } from "../shell/dom.js";
import { t } from "../shell/words.js";
import { onWidth } from "./width.js";

const MAX_EDGES = 80;
const MAX_LABEL = 28;
const NODE_HEIGHT = 32;
const SMALLEST_SCALE = 0.8;
const ruler = document.createElement("canvas").getContext("2d");

/**
 * `edges` are `{source, predicate, target}`. `label(node)` names a node, `focus` is the one to stress, and with
 * `onOpen(node)` each is a button.
 */
export function graph(edges, { label = String, focus, onOpen } = {}) {
  // Dagre places the last sibling first.
  const shown = edges.slice(0, MAX_EDGES).reverse();
  const said = new Set(shown.map((edge) => edge.predicate));
  const labelled = said.size > 1 || shown.length <= 2;
  const canvas = h(".scroll", { tabindex: 0, role: "group", "aria-label": t("answer.graph") });
  onWidth(canvas, async (width) => {
    const dagre = await import("../vendor/dagre.js");
    const across = laidOut(dagre, shown, label, labelled, "LR");
    const fits = across.graph().width * SMALLEST_SCALE <= width;
    const [layout] = fits ? [across] : [across, laidOut(dagre, shown, label, labelled, "TB")].sort((a, b) => a.graph().width - b.graph().width);
    fill(canvas, drawing(layout, width, { label, focus, onOpen }));
    centre(canvas, canvas.querySelector(".focus"));
  });
  const notes = [!labelled && t("answer.arrows", shown[0]), edges.length > MAX_EDGES && t("answer.first_edges", { shown: MAX_EDGES, count: edges.length })];
  return h("figure.graph", canvas, notes.some(Boolean) && h("figcaption.faint", notes.filter(Boolean).join(" · ")));
}

function laidOut(dagre, edges, label, labelled, rankdir) {
  const layout = new dagre.graphlib.Graph({ multigraph: true });
  layout.setGraph({ rankdir, nodesep: 12, edgesep: 12, ranksep: rankdir === "LR" ? 48 : 40, marginx: 4, marginy: 4 });
  const [sources, targets] = [new Set(edges.map((edge) => edge.source)), new Set(edges.map((edge) => edge.target))];
  const nodes = [...new Set([...sources, ...targets])];
  // A tree's links point up at its root, which should still come first.
  const backward = targets.size < sources.size;
  const id = (node) => `n${nodes.indexOf(node)}`;
  for (const node of nodes) {
    const root = !(backward ? sources : targets).has(node);
    layout.setNode(id(node), { node, root, width: widthOf(short(label(node)), 13) + 26, height: NODE_HEIGHT });
  }
  edges.forEach(({ source, predicate, target }, at) => {
    const caption = labelled && { text: short(predicate), width: widthOf(short(predicate), 11) + 8, height: 16, labelpos: "c" };
    const room = source === target && { width: 16, height: 16 };
    layout.setEdge(id(backward ? target : source), id(backward ? source : target), { backward, ...room, ...caption }, `e${at}`);
  });
  dagre.layout(layout);
  return layout;
}

function drawing(layout, room, options) {
  const { width, height } = layout.graph();
  const [arrow, scale] = [newId(), Math.max(SMALLEST_SCALE, Math.min(1, room / width))];
  const head = { id: arrow, viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto-start-reverse" };
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, width: Math.floor(width * scale), height: height * scale },
    svg("marker", head, svg("path.head", { d: "M0 0 8 4 0 8z" })),
    layout.edges().map((edge) => link(layout, edge, arrow)),
    layout.nodes().map((id) => box(layout.node(id), options)),
  );
}

/** From the middle of one box's side to the other's, through the points that keep it clear of the rest. */
function link(layout, edge, arrow) {
  const { points, backward, text, x, y, width } = layout.edge(edge);
  const [from, to, across] = [layout.node(edge.v), layout.node(edge.w), layout.graph().rankdir.toUpperCase() === "LR"];
  const sign = Math.sign(across ? to.x - from.x : to.y - from.y) || 1;
  const side = (node, way) => (across ? { x: node.x + (way * node.width) / 2, y: node.y } : { x: node.x, y: node.y + (way * node.height) / 2 });
  const stops = [side(from, sign), ...(text || points.length > 3 ? points.slice(1, -1) : []), side(to, -sign)];
  const curves = stops.slice(1).map((b, at) => {
    const a = stops[at];
    const [midX, midY] = [(a.x + b.x) / 2, (a.y + b.y) / 2];
    return across ? `C${midX} ${a.y} ${midX} ${b.y} ${b.x} ${b.y}` : `C${a.x} ${midY} ${b.x} ${midY} ${b.x} ${b.y}`;
  });
  const d = edge.v === edge.w ? loop(from, across) : `M${stops[0].x} ${stops[0].y}${curves.join("")}`;
  return svg(
    "g.edge",
    svg("path", { d, [backward ? "marker-start" : "marker-end"]: `url(#${arrow})` }),
    text && [svg("rect", { x: x - width / 2, y: y - 8, width, height: 16 }), svg("text", { x, y }, text)],
  );
}

/** On the side of the box where dagre leaves room for it. */
function loop({ x, y, width, height }, across) {
  return across ? `M${x - 10} ${y + height / 2}c-3 14 23 14 20 0` : `M${x + width / 2} ${y - 8}c14 -3 14 19 0 16`;
}

function box({ node, root, x, y, width, height }, { label, focus, onOpen }) {
  const onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), onOpen(node));
  const button = onOpen && { role: "button", tabindex: 0, onclick: () => onOpen(node), onkeydown };
  return svg(
    "g.node",
    { class: (focus === undefined ? root : node === focus) ? "focus" : null, ...button },
    short(label(node)) !== label(node) && svg("title", label(node)),
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 8 }),
    svg("text", { x, y }, short(label(node))),
  );
}

/** In a drawing larger than its frame, the root could otherwise be out of sight. */
function centre(canvas, node) {
  if (!node) return;
  const [frame, box] = [canvas.getBoundingClientRect(), node.getBoundingClientRect()];
  canvas.scrollBy(box.x - frame.x - (frame.width - box.width) / 2, box.y - frame.y - (frame.height - box.height) / 2);
}

function short(text) {
  const letters = [...text];
  return letters.length > MAX_LABEL ? `${letters.slice(0, MAX_LABEL - 1).join("")}…` : text;
}

function widthOf(text, size) {
  ruler.font = `${size}px ${getComputedStyle(document.body).fontFamily}`;
  return Math.ceil(ruler.measureText(text).width);
}
