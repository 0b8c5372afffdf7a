// Each thing that the reader does gives a new place (see address.js), and all panes are drawn from it.

const ZOOMS = [100, 125, 150, 200, 300];
const NO_SELECTION = { line: undefined, point: undefined, state: undefined };

class Page {
  constructor(data) {
    this.data = data;
    this.functions = data.functions;
    this.functionById = new Map(data.functions.map((fn) => [fn.id, fn]));
    this.run = data.run && new Run(data.run, this.functionById);
    this.address = new Address(() => this.visit());
    this.source = this.makePane("source");
    this.lowered = this.makePane("lowered");
    // An address names a function in a way that outlasts edits of the file.
    const counts = new Map();
    for (const fn of this.functions) {
      counts.set(fn.name, (counts.get(fn.name) ?? 0) + 1);
      fn.key = counts.get(fn.name) > 1 ? `${fn.name}.${counts.get(fn.name)}` : fn.name;
    }
  }

  start() {
    const { file, source, watch } = this.data;
    document.title = `${file} – movenext`;
    byId("file").textContent = file;
    this.source.show({ text: source, sourceLines: splitLines(source).map((_, index) => index + 1) });
    const note = (fn) => (fn.forDisposableTypes ? ", for types with dispose_async" : "");
    fill(byId("function"), {}, this.functions.map((fn) => html("option", {}, `${fn.name} (line ${fn.firstLine})${note(fn)}`)));
    if (watch) followEdits(watch, this.functions.length > 0, () => this.address.writeNow(false, { source }));
    this.listen();
    this.visit();
  }

  makePane(id) {
    const choose = (line, number, changes, isVisit) => {
      const fn = this.functionAt(line) ?? this.view.fn;
      this.go({ ...NO_SELECTION, ...changes, ...this.toFunction(fn) }, { isVisit, lead: "selection", from: pane });
      pane.placeCursor(number);
    };
    const pane = new CodePane(byId(id), {
      onPoint: (line, number) => {
        if (line && !this.place.line && line !== this.place.point) choose(line, number, { point: line }, false);
      },
      onClick: (line, number) => choose(line, number, { line }, true),
      onMove: (line, number) => {
        if (line) choose(line, number, { line }, false);
        pane.reveal([number]);
        reveal(byId("panels"), pane.lines[number - 1]);
      },
    });
    return pane;
  }

  listen() {
    const on = (id, type, handler) => byId(id).addEventListener(type, handler);
    const release = () => this.go(NO_SELECTION, { lead: null });
    const zoom = (change) => this.go({ zoom: ZOOMS[clamp(ZOOMS.indexOf(this.view.zoom) + change, 0, ZOOMS.length - 1)] });
    on("theme", "change", ({ target }) => this.go({ theme: target.value }, { lead: null }));
    on("function", "change", ({ target }) => this.showFunction(this.functions[target.selectedIndex]));
    on("step", "input", ({ target }) => this.stepTo(target.valueAsNumber, false));
    on("back", "click", () => this.stepTo(this.place.step - 1));
    on("forward", "click", () => this.stepTo(this.place.step + 1));
    on("release", "click", release);
    on("zoom-out", "click", () => zoom(-1));
    on("zoom-in", "click", () => zoom(1));
    on("enlarge", "click", () => this.go(this.place.enlarged ? { enlarged: 0, zoom: 100 } : { enlarged: 1, zoom: Math.max(this.view.zoom, 150) }));
    // Only for the width, since a phone's height changes while it scrolls.
    let width = innerWidth;
    addEventListener("resize", () => {
      if (width !== innerWidth) this.bringIntoSight(this.lead);
      width = innerWidth;
    });
    document.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "Escape") release();
      const change = { n: 1, p: -1 }[event.key];
      if (!change || !this.place.step) return;
      event.preventDefault();
      this.stepTo(this.place.step + change);
    });
  }

  // The innermost function that has a source line.
  functionAt(line) {
    const around = this.functions.filter((fn) => fn.firstLine <= line && line <= fn.lastLine);
    return around.toSorted((a, b) => a.lastLine - a.firstLine - (b.lastLine - b.firstLine))[0];
  }

  toFunction(fn) {
    return fn === this.view.fn ? {} : { fn: fn.key, call: undefined };
  }

  showFunction(fn, call) {
    this.go({ ...NO_SELECTION, fn: fn.key, call }, { lead: "run" });
  }

  stepTo(step, isVisit = true) {
    if (step < 1 || step > this.run.events.length) return;
    this.go({ step, fn: undefined, call: undefined, point: undefined, state: undefined }, { isVisit, lead: "run" });
  }

  chooseNode(node) {
    const { fn } = this.view;
    const line = fn.states[node]?.line ?? (node === "start" ? fn.firstLine : fn.lastLine);
    this.go(node === this.place.state ? NO_SELECTION : { ...NO_SELECTION, state: node, line }, { lead: "selection" });
  }

  // `lead` says what to bring into sight: "selection", "run" or null. The pane `from` stays as it is.
  go(changes, { isVisit = true, lead = this.lead, from } = {}) {
    // The entry that is left keeps its scrolling for Back.
    if (isVisit) this.address.write(this.place, false);
    this.settle({ ...this.place, ...changes });
    this.draw();
    if (lead) this.bringIntoSight(lead, from);
    this.address.write(this.place, isVisit);
  }

  // Shows what the address says. If the file was edited meanwhile, the selection moves with its line.
  visit() {
    const place = this.address.read();
    const oldSource = history.state?.source ?? this.data.source;
    const wasEdited = oldSource !== this.data.source;
    for (const key of wasEdited ? ["line", "point"] : [])
      place[key] &&= followLine(splitLines(oldSource), splitLines(this.data.source), place[key]);
    this.settle(place);
    this.draw();
    const isInFunction = this.functionAt(this.view.line) === this.view.fn;
    const lead = isInFunction ? "selection" : "run";
    this.bringIntoSight(lead);
    this.address.restoreScrolling();
    if (wasEdited) this.bringIntoSight(lead);
    this.address.write(this.place, false);
  }

  // Drops from a place what this file does not have, and works out the `view` that it means.
  settle(wanted) {
    const events = this.run?.events ?? [];
    const validLine = (line) => (Number.isInteger(line) && this.source.lines[line - 1] ? line : undefined);
    const step = events.length > 0 ? clamp(Number.isInteger(wanted.step) ? wanted.step : 1, 1, events.length) : undefined;
    const line = validLine(wanted.line);
    const point = line ? undefined : validLine(wanted.point);
    const event = events[step - 1];
    const running = this.functionById.get(event?.function);
    const fn = this.functions.find(({ key }) => key === wanted.fn) ??
      (wanted.step && running || this.functionAt(line ?? point)) ?? running ?? this.functions[0];

    // Of a function that is not running, a call that is paused is shown.
    const paused = (this.run?.unfinished(step) ?? []).filter((last) => last.function === fn.id && last.kind === "suspend");
    const chosenCall = paused.find(({ call }) => call === wanted.call);
    const moment = chosenCall ?? (fn === running ? event : paused.at(-1));
    const passIndex = fn?.passes.findIndex(({ name }) => name === wanted.tab);
    const zoom = ZOOMS.includes(wanted.zoom) ? wanted.zoom : ZOOMS[0];
    this.view = { fn, event, moment, passIndex, zoom, line: line ?? point };
    this.place = {
      // A file with errors may have no functions for now.
      fn: fn === running && fn ? undefined : fn?.key ?? wanted.fn,
      call: chosenCall?.call,
      step,
      tab: Object.hasOwn(PASS_SUMMARIES, wanted.tab) && wanted.tab !== OUTPUT_TAB ? wanted.tab : undefined,
      line,
      point,
      state: fn && nodesOf(fn).includes(wanted.state) ? wanted.state : undefined,
      zoom: zoom === ZOOMS[0] ? undefined : zoom,
      enlarged: wanted.enlarged ? 1 : undefined,
      theme: ["light", "dark"].includes(wanted.theme) ? wanted.theme : undefined,
    };
  }

  draw() {
    const { place, view: { fn, moment, event, line, passIndex } } = this;
    document.documentElement.dataset.theme = byId("theme").value = place.theme ?? "";
    byId("hint").textContent = place.line ? `line ${place.line} is held` : "point at a line, or click to hold it";
    byId("release").hidden = !place.line;
    byId("panels").classList.toggle("enlarged", Boolean(place.enlarged));
    byId("panels").classList.toggle("waiting", moment !== event);
    this.run?.draw(place.step ?? 0, moment, (last) => this.showFunction(this.functionById.get(last.function), last.call));

    if (fn) {
      byId("function").selectedIndex = this.functions.indexOf(fn);
      for (const label of document.querySelectorAll(".function-name")) label.textContent = fn.name;
      drawTabs(fn, passIndex, (tab) => this.go({ tab }));
      this.drawDiagram();
      this.drawFrame();
    } else {
      byId("diagram").textContent = this.data.watch?.errors ? "" : "The file defines no async function.";
    }
    this.lowered.show(fn?.passes[passIndex]?.body ?? this.data.lowered, fn?.passes[passIndex - 1]?.body);
    for (const pane of [this.source, this.lowered]) {
      pane.mark("pointed", pane.linesFor(line));
      pane.mark("current", this.currentLines(pane));
    }
  }

  currentLines(pane) {
    const { fn, moment, passIndex } = this.view;
    if (!moment) return [];
    return pane === this.lowered && passIndex < 0 ? [loweredLine(fn, moment)] : pane.linesFor(moment.line);
  }

  drawDiagram() {
    const { place, view: { fn, moment, zoom, line } } = this;
    const diagram = byId("diagram");
    redraw(diagram, [fn], () => [drawDiagram(fn, (node) => this.chooseNode(node))]);
    diagram.style.setProperty("--zoom", zoom / 100);
    const boxes = (node) => diagram.querySelectorAll(`[data-node="${node}"]`);
    markOnly(diagram, "current", boxes(moment && diagramNode(moment)));
    markOnly(diagram, "pointed", boxes(place.state ?? fn.states.find((state) => state.line === line)?.number));
    byId("zoom-out").setAttribute("aria-disabled", zoom === ZOOMS[0]);
    byId("zoom-in").setAttribute("aria-disabled", zoom === ZOOMS.at(-1));
    byId("enlarge").textContent = place.enlarged ? "Shrink" : "Enlarge";
  }

  // A chosen state shows what is alive in it. Only the run has values.
  drawFrame() {
    const { place, view: { fn, moment } } = this;
    const node = place.state ?? (moment && diagramNode(moment));
    const isOfRun = moment && node === diagramNode(moment);
    const when = isOfRun ? `, as ${this.run.nameOf(moment)} has it` : node === undefined ? "" : `, at ${nodeTitle(fn, node)}`;
    byId("frame-size").textContent = describeFrameSize(fn) + when;
    redraw(byId("frame"), [fn, node, moment], () => {
      const always = fn.fields.filter((field) => field.wholeCall).map((field) => field.name);
      const values = new Map(isOfRun ? Object.entries({ ...moment.values, state: stateField(moment) }) : []);
      const alive = [...always, ...(fn.states[node]?.alive ?? [])];
      return drawFrame(fn, node === undefined ? null : { alive, values }, (id) => this.linkTo(id));
    });
  }

  linkTo(id) {
    const fn = this.functionById.get(id);
    if (!fn) return "the callee";
    const link = html("button", { class: "link" }, fn.name);
    link.addEventListener("click", () => this.showFunction(fn));
    return link;
  }

  bringIntoSight(lead, from) {
    const { fn, line, moment } = this.view;
    this.lead = lead;
    const followsSelection = line && (lead === "selection" || !moment);
    for (const pane of [this.source, this.lowered]) {
      if (pane === from) continue;
      const lines = followsSelection ? pane.linesFor(line) : [];
      if (lines.length > 0) pane.reveal(lines, this.anchorOf(pane, lines));
      else if (moment) this.revealCurrent(pane);
      else if (fn) this.revealFunction(pane);
    }
    const classes = lead === "selection" ? [".pointed", ".current", ".node"] : [".current", ".pointed", ".node"];
    const box = classes.map((name) => byId("diagram").querySelector(name)).find(Boolean);
    if (box) revealNode(byId("diagram"), box);
  }

  // Of the lines that stand for one source line, the one that must be seen: an await's suspension,
  // or else the first statement, since the declaration of a field is far above it.
  anchorOf(pane, lines) {
    const { fn, line, passIndex } = this.view;
    if (pane !== this.lowered || passIndex >= 0 || !fn) return lines[0];
    const state = fn.states[this.place.state] ?? fn.states.find((candidate) => candidate.line === line);
    return state?.loweredLines.suspend ?? lines.find((number) => number >= fn.loweredLines.start) ?? lines[0];
  }

  revealCurrent(pane) {
    const [current] = this.currentLines(pane);
    pane.reveal(pane.linesFor(this.view.moment.line).filter((number) => Math.abs(number - current) < 12), current);
  }

  revealFunction(pane) {
    const { fn, passIndex } = this.view;
    if (pane === this.source) return pane.scrollToTop(fn.firstLine);
    const firstChange = pane.lines.findIndex((node) => node.matches(".added")) + 1;
    pane.scrollToTop(passIndex < 0 ? fn.loweredLines.machine : 1);
    pane.reveal([firstChange]);
  }
}

new Page(JSON.parse(byId("data").textContent)).start();
