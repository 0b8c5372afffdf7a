// The state diagram. It is never drawn smaller than its text is written, and scrolls instead.

const MARGIN = 6;
const LABEL_LENGTH = 26;
const CHARACTER_WIDTH = 7.3;
const MAX_DAGRE_TRANSITIONS = 120;

// A node is a state's number, "start", "result" or "exception".
function nodeTitle(fn, node) {
  const state = fn.states[node];
  if (state) return `state ${node}, line ${state.line}${state.fused ? ", fused" : ""}`;
  return { start: "start", result: "set_result", exception: "exception" }[node];
}

function nodesOf(fn) {
  const ends = ["result", "exception"].filter((end) => fn.transitions.some(({ to }) => to === end));
  return ["start", ...fn.states.keys(), ...ends];
}

function nodeLabel({ await: text }) {
  const characters = [...text.replace(/^await /, "")];
  return characters.length > LABEL_LENGTH ? characters.slice(0, LABEL_LENGTH - 1).join("") + "…" : characters.join("");
}

function nodeSize(fn, node) {
  const state = fn.states[node];
  const length = Math.max(nodeTitle(fn, node).length, state ? nodeLabel(state).length : 0);
  return { width: length * CHARACTER_WIDTH + 16, height: state ? 36 : 22 };
}

// A layout has a box for each node, and a route for each transition.
function layOutWithDagre(fn) {
  const graph = new dagre.graphlib.Graph({ multigraph: true }).setGraph({ ranksep: 22, nodesep: 14, edgesep: 7 });
  for (const node of nodesOf(fn)) graph.setNode(node, { node, ...nodeSize(fn, node) });
  // The ordinary path runs straight down, and exceptions go around it.
  const edges = fn.transitions.map(({ from, to, needsException }, index) => {
    const edge = { weight: needsException ? 1 : 8 };
    if (from !== to) graph.setEdge(from, to, edge, index);
    return edge;
  });
  dagre.layout(graph);
  const routes = fn.transitions.map(({ from }, index) => edges[index].points ?? loop(graph.node(from)));
  return { boxes: graph.nodes().map((node) => graph.node(node)), routes };
}

function loop({ x, y, width }) {
  const right = x + width / 2;
  return [[0, -9], [16, -11], [16, 11], [0, 9]].map(([dx, dy]) => ({ x: right + dx, y: y + dy }));
}

// For a tool that was built without dagre, and for more transitions than it places in a moment.
function layOutInColumn(fn) {
  const boxes = new Map(nodesOf(fn).map((node, row) => [node, { node, row, x: 0, y: row * 56, ...nodeSize(fn, node) }]));
  const routes = fn.transitions.map(({ from, to, needsException }) => {
    const [a, b] = [boxes.get(from), boxes.get(to)];
    if (a === b) return loop(a);
    if (b.row === a.row + 1) return [{ x: 0, y: a.y + a.height / 2 }, { x: 0, y: b.y - b.height / 2 }];
    const side = needsException ? 1 : -1;
    const lane = side * (110 + 18 * Math.sqrt(Math.abs(b.row - a.row)));
    return [[side * a.width / 2, a.y], [lane, a.y], [lane, b.y], [side * b.width / 2, b.y]].map(([x, y]) => ({ x, y }));
  });
  return { boxes: [...boxes.values()], routes };
}

function drawBox(fn, { node, x, y, width, height }, onChoose) {
  const state = fn.states[node];
  const title = nodeTitle(fn, node);
  const outline = (gap, className) => svg("rect", {
    class: className,
    x: x - width / 2 - gap,
    y: y - height / 2 - gap,
    width: width + 2 * gap,
    height: height + 2 * gap,
    rx: (state ? 4 : height / 2) + gap,
  });
  const box = svg(
    "g",
    { class: "node", role: "button", tabindex: 0, "data-node": node },
    svg("title", {}, state ? `${title}: ${state.await}` : title),
    outline(0, "box"),
    outline(3, "ring"),
    svg("text", { x, y: state ? y - 3 : y + 4, class: "title" }, title),
    state ? svg("text", { x, y: y + 12 }, nodeLabel(state)) : [],
  );
  box.addEventListener("click", () => onChoose(node));
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    onChoose(node);
  });
  return box;
}

// The curve touches the middle of each leg of the route, and bends at its corners.
function drawCurve(fn, { from, to, needsException }, route) {
  const at = ({ x, y }) => `${x} ${y}`;
  const middle = (a, b) => at({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
  const bends = route.slice(1, -1).map((corner, index) => `Q ${at(corner)} ${middle(corner, route[index + 2])}`);
  return svg(
    "path",
    {
      class: needsException ? "edge exceptional" : "edge",
      d: `M ${at(route[0])} L ${middle(route[0], route[1])} ${bends.join(" ")} L ${at(route.at(-1))}`,
      "data-edge": `${from} ${to}`,
    },
    svg("title", {}, `${nodeTitle(fn, from)} → ${nodeTitle(fn, to)}${needsException ? ", by an exception" : ""}`),
  );
}

function arrowhead(id) {
  const size = { markerWidth: 8, markerHeight: 8, refX: 8, refY: 4, orient: "auto" };
  return svg("marker", { id, ...size }, svg("path", { d: "M 0 1 L 8 4 L 0 7 z" }));
}

function drawDiagram(fn, onChoose) {
  const usesDagre = window.dagre && fn.transitions.length <= MAX_DAGRE_TRANSITIONS;
  const { boxes, routes } = (usesDagre ? layOutWithDagre : layOutInColumn)(fn);
  const span = (axis, size) => {
    const ends = [...boxes, ...routes.flat()].flatMap((item) => [-1, 1].map((side) => item[axis] + side * (item[size] ?? 0) / 2));
    const least = ends.reduce((a, b) => Math.min(a, b)) - MARGIN;
    return [least, ends.reduce((a, b) => Math.max(a, b)) + MARGIN - least];
  };
  const [[left, width], [top, height]] = [span("x", "width"), span("y", "height")];
  return svg(
    "svg",
    { viewBox: `${left} ${top} ${width} ${height}`, style: `--width: ${width}px` },
    svg("defs", {}, arrowhead("arrow"), arrowhead("fault-arrow")),
    fn.transitions.map((step, index) => drawCurve(fn, step, routes[index])),
    boxes.map((box) => drawBox(fn, box, onChoose)),
  );
}

function revealNode(container, box) {
  reveal(container, box);
  const [outer, inner] = [container, box].map((node) => node.getBoundingClientRect());
  if (inner.left < outer.left || inner.right > outer.left + container.clientWidth)
    container.scrollLeft += inner.left - outer.left - (container.clientWidth - inner.width) / 2;
}
