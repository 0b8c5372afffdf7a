// Every element is built here, and a string only ever becomes a text node or an attribute's value.

const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// Gives a class to these nodes, and takes it from all others in the container.
function markOnly(container, className, nodes) {
  for (const old of container.querySelectorAll("." + className)) old.classList.remove(className);
  for (const node of nodes) node.classList.add(className);
}

// Scrolls one container, and never the page, until the node is in sight.
function reveal(container, node, fractionFromTop = 0.35) {
  const outer = container.getBoundingClientRect();
  const inner = node.getBoundingClientRect();
  if (inner.top >= outer.top && inner.bottom <= outer.top + container.clientHeight) return;
  container.scrollTop += inner.top - outer.top - container.clientHeight * fractionFromTop;
}
