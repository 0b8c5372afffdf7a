// The state diagram. Graphviz has placed its boxes and curves; this draws them.

const MARGIN = 6;
const LABEL_LENGTH = 28;

// A node is a state's number, "start", "result" or "exception".
function nodeTitle(fn, node) {
  if (typeof node === "number") return `state ${node}, line ${fn.states[node].line}`;
  return { start: "start", result: "set_result", exception: "exception" }[node];
}

function shorten(text) {
  const characters = [...text];
  return characters.length > LABEL_LENGTH ? characters.slice(0, LABEL_LENGTH - 1).join("") + "…" : text;
}

function drawBox(fn, { node, x, y, width, height }, onChoose) {
  const state = fn.states[node];
  const title = nodeTitle(fn, node) + (state?.fused ? ", fused" : "");
  const box = svg(
    "g",
    { class: "node", role: "button", tabindex: 0, "data-node": node },
    svg("title", {}, state ? `${title}: ${state.await}` : title),
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: state ? 4 : height / 2 }),
    svg("text", { x, y: state ? y - 3 : y + 4, class: "title" }, title),
    state ? svg("text", { x, y: y + 12 }, shorten(state.await)) : [],
  );
  box.addEventListener("click", () => onChoose(node));
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    onChoose(node);
  });
  return box;
}

function describeTransition(fn, { from, to, needsException }) {
  return `${nodeTitle(fn, from)} → ${nodeTitle(fn, to)}${needsException ? ", by an exception" : ""}`;
}

function drawCurve(fn, { transition, points }) {
  const step = fn.transitions[transition];
  return svg(
    "path",
    {
      class: step.needsException ? "edge exceptional" : "edge",
      d: `M ${points.slice(0, 2).join(" ")} C ${points.slice(2).join(" ")}`,
      "data-edge": `${step.from} ${step.to}`,
    },
    svg("title", {}, describeTransition(fn, step)),
  );
}

function arrowhead(id) {
  const size = { markerWidth: 8, markerHeight: 8, refX: 8, refY: 4, orient: "auto" };
  return svg("marker", { id, ...size }, svg("path", { d: "M 0 1 L 8 4 L 0 7 z" }));
}

function drawDiagram(fn, layout, onChoose) {
  if (!layout) {
    return html(
      "div",
      {},
      html("p", { class: "note" }, "There is no picture, because Graphviz could not be run."),
      html("ul", {}, fn.transitions.map((step) => html("li", {}, describeTransition(fn, step)))),
    );
  }
  const [width, height] = [layout.width + 2 * MARGIN, layout.height + 2 * MARGIN];
  return svg(
    "svg",
    { width, height, viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}` },
    svg("defs", {}, arrowhead("arrow"), arrowhead("fault-arrow")),
    layout.curves.map((curve) => drawCurve(fn, curve)),
    layout.boxes.map((box) => drawBox(fn, box, onChoose)),
  );
}
