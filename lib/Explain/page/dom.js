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

// Fills a container only if the keys differ from last time, so its focus and scrolling stay.
function redraw(container, keys, makeChildren) {
  if (container.drawnFor?.every((key, index) => key === keys[index])) return false;
  container.drawnFor = keys;
  const children = makeChildren();
  container.replaceChildren();
  fill(container, {}, children);
  return true;
}

// Scrolls one container until all from `first` to `last` is in sight, or else as much as fits.
function reveal(container, first, last = first) {
  const origin = container.getBoundingClientRect().top + container.clientTop;
  const top = first.getBoundingClientRect().top - origin;
  const bottom = last.getBoundingClientRect().bottom - origin;
  if (top >= 0 && bottom <= container.clientHeight) return;
  container.scrollTop += top - Math.max(container.clientHeight - (bottom - top), 0) * 0.4;
}

const clamp = (value, least, most) => Math.max(Math.min(value, most), least);
