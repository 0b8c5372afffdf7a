// A machine's fields: where each lies, why it is there, and whether it holds anything now.

// `moment` is null, or has the names of the fields that are `alive` and some of their `values`.
function fieldRow(fn, layout, field, moment) {
  const percent = (bytes) => `${(100 * bytes) / layout.size}%`;
  const value = moment?.values.get(field.name);
  const place = layout
    ? [
        html("td", { class: "amount" }, String(field.offset)),
        html("td", { class: "amount" }, String(field.size)),
        html("td", { class: "bytes" }, html("div", { class: "track" }, html("div", {
          class: "bar",
          style: `margin-left: ${percent(field.offset)}; width: ${percent(field.size)}`,
        }))),
      ]
    : [];
  const liveness = !moment ? "" : moment.alive.includes(field.name) ? "alive" : "dead";
  return html(
    "tr",
    { class: liveness, "data-field": field.name },
    html(
      "td",
      {},
      html("code", { class: "name", title: field.type ?? "" }, field.name),
      value === undefined ? [] : [" ", html("code", { class: "value" }, `= ${value}`)],
    ),
    place,
    moment ? html("td", {}, liveness === "alive" ? "yes" : "no") : [],
    html("td", {}, fn.fields.find(({ name }) => name === field.name)?.reason ?? ""),
  );
}

function fieldTable(fn, layout, moment) {
  const heading = (text, className = "") => html("th", { scope: "col", class: className }, text);
  const headings = html(
    "tr",
    {},
    heading("field"),
    layout ? [heading("offset", "amount"), heading("size", "amount"), heading("bytes")] : [],
    moment ? heading("alive") : [],
    heading("because it"),
  );
  const rows = (layout ?? fn).fields.map((field) => fieldRow(fn, layout, field, moment));
  return [
    layout?.instantiation ? html("h3", {}, `For ${layout.instantiation}: ${layout.size} bytes`) : [],
    html("table", {}, html("thead", {}, headings), html("tbody", {}, rows)),
  ].flat();
}

function titledList(title, entries) {
  if (entries.length === 0) return [];
  const item = ([code, words]) => html("li", {}, html("code", {}, code), " ", words);
  return [html("h3", {}, title), html("ul", {}, entries.map(item))];
}

function drawFrame(fn, moment) {
  const layouts = fn.layouts.length > 0 ? fn.layouts : [null];
  const fusion = (state) => [state.await, state.fused ? "is fused" : `is not fused (${state.whyNotFused})`];
  return [
    ...layouts.flatMap((layout) => fieldTable(fn, layout, moment)),
    ...titledList("On the stack", fn.onStack.map(({ name, reason }) => [name, reason])),
    ...titledList("Fusion", fn.states.map(fusion)),
  ];
}

function describeFrameSize(fn) {
  if (fn.layouts.length === 0) return "no sizes, as this file has no instance of the machine";
  return fn.layouts.length === 1 ? `${fn.layouts[0].size} bytes` : `${fn.layouts.length} instantiations`;
}
