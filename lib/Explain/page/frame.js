// A machine's fields: where each lies, why it is there, and whether it holds anything now.

// A reason may quote the source between backticks.
function withCode(reason) {
  const [, before, code, after] = /^(.*?)`(.*)`(.*)$/.exec(reason) ?? [];
  return code ? [before, html("code", {}, code), after] : reason;
}

// `moment` is null, or has the names of the fields that are `alive` and some of their `values`.
function fieldRow(fn, layout, field, moment) {
  const percent = (bytes) => `${(100 * bytes) / layout.size}%`;
  const value = moment?.values.get(field.name);
  const { line, reason } = fn.fields.find(({ name }) => name === field.name) ?? {};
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
    html("td", { class: "amount" }, String(line ?? "")),
    place,
    moment ? html("td", {}, liveness === "alive" ? "yes" : "no") : [],
    html("td", { class: "reason" }, withCode(reason ?? "")),
  );
}

function fieldTable(fn, layout, moment) {
  const heading = (text, className = "") => html("th", { scope: "col", class: className }, text);
  const headings = html(
    "tr",
    {},
    heading("field"),
    heading("line", "amount"),
    layout ? [heading("offset", "amount"), heading("size", "amount"), heading("", "bytes")] : [],
    moment ? heading("alive") : [],
    heading("because it", "reason"),
  );
  const rows = (layout ?? fn).fields.map((field) => fieldRow(fn, layout, field, moment));
  return [
    layout?.instantiation ? html("h3", {}, `For ${layout.instantiation}: ${layout.size} bytes`) : [],
    html("table", {}, html("thead", {}, headings), html("tbody", {}, rows)),
  ].flat();
}

function titledList(title, entries) {
  if (entries.length === 0) return [];
  const item = ([code, line, ...words]) => html("li", {}, html("code", {}, code), line ? ` (line ${line}) ` : " ", words);
  return [html("h3", {}, title), html("ul", {}, entries.map(item))];
}

// `linkTo` makes a link to the function with an id.
function drawFrame(fn, moment, linkTo) {
  const layouts = fn.layouts.length > 0 ? fn.layouts : [null];
  const fusion = ({ fused, callee, whyNotFused }) =>
    fused ? ["is fused: the machine of ", linkTo(callee), " lies inside this one"] : [`is not fused: ${whyNotFused}`];
  return [
    ...layouts.flatMap((layout) => fieldTable(fn, layout, moment)),
    ...titledList("On the stack", fn.onStack.map(({ name, line, reason }) => [name, line, reason])),
    ...titledList("Fusion", fn.states.map((state) => [state.await, state.line, ...fusion(state)])),
  ];
}

function describeFrameSize(fn) {
  if (fn.layouts.length === 0) return "no sizes, as this file has no instance of the machine";
  return fn.layouts.length === 1 ? `${fn.layouts[0].size} bytes` : `${fn.layouts.length} instantiations`;
}
