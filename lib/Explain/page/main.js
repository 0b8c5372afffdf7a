// Ties the panels together.

const OUTPUT_TAB = "C++";
const PASS_SUMMARIES = {
  tree: "What the frontend hands to the passes. A statement with an await in it is taken apart.",
  loops: "No loop has an await in its header.",
  captures: "It is settled how this and a lambda's captures reach the machine.",
  disposals: "Each variable with dispose_async protects the rest of its scope with a [[finally]].",
  handlers: "Each [[finally]], and each handler that awaits, has moved out of its try.",
  storage: "Each reference has a slot, should it become a field.",
  spilling: "Each await has a statement of its own. “end” marks where a temporary dies.",
  hoisting: "Whatever is needed across an await has become a field.",
  closures: "Each lambda is given the fields that it names.",
  fusion: "The machine of a directly awaited callee is built inside its caller's awaiter.",
  declarations: "Each field's type is spelled as the class needs it.",
  states: "The awaits are numbered. Switches, labels and guards let move_next resume.",
  [OUTPUT_TAB]: "The code that is compiled.",
};

class Page {
  constructor(data) {
    this.data = data;
    this.fn = data.functions[0];
    this.tab = OUTPUT_TAB;
    this.event = null;
    this.functionById = new Map(data.functions.map((fn) => [fn.id, fn]));
    this.source = new CodePane(byId("source"), (line) => this.point(line, this.lowered));
    this.lowered = new CodePane(byId("lowered"), (line) => this.point(line, this.source));
  }

  start() {
    const { file, source, lowered, functions, run } = this.data;
    document.title = `${file} – movenext`;
    byId("file").textContent = file;
    byId("theme").addEventListener("change", (event) => {
      document.documentElement.dataset.theme = event.target.value;
    });
    this.source.show({ text: source, sourceLines: source.split("\n").map((_, index) => index + 1) });
    this.lowered.show(lowered);
    if (functions.length === 0) {
      byId("diagram").textContent = "The file defines no async function.";
      return;
    }

    const note = (fn) => fn.forDisposableTypes ? ", for types with dispose_async" : "";
    const option = (fn) => html("option", {}, `${fn.name} (line ${fn.firstLine})${note(fn)}`);
    fill(byId("function"), {}, functions.map(option)).addEventListener("change", (event) => {
      this.showFunction(functions[event.target.selectedIndex]);
    });
    this.addTabs();
    const stepper = run && new Stepper(run, this.functionById, (event) => this.showEvent(event));
    this.showFunction(this.fn);
    this.showTab(OUTPUT_TAB);
    stepper?.goTo(Number(location.hash.match(/^#step=(\d+)$/)?.[1] ?? 1));
  }

  addTabs() {
    const names = [...this.fn.passes.map((pass) => pass.name), OUTPUT_TAB];
    this.tabs = new Map(names.map((name, index) => {
      const tab = html("button", { id: `tab-${index}`, role: "tab", "aria-controls": "pass" }, name);
      tab.addEventListener("click", () => this.showTab(name));
      tab.addEventListener("keydown", (event) => {
        const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
        if (target === undefined) return;
        event.preventDefault();
        this.showTab(names.at(target % names.length));
        this.tabs.get(this.tab).focus();
      });
      return [name, byId("tabs").appendChild(tab)];
    }));
  }

  showTab(name) {
    this.tab = name;
    for (const [other, tab] of this.tabs)
      fill(tab, { "aria-selected": other === name, tabindex: other === name ? 0 : -1 }, []);
    byId("pass").setAttribute("aria-labelledby", this.tabs.get(name).id);
    if (name === OUTPUT_TAB) this.lowered.show(this.data.lowered);
    this.showCode();
    this.markEvent();
  }

  // The output is one listing for the whole file. A pass has one for each function.
  showCode() {
    const index = this.fn.passes.findIndex((pass) => pass.name === this.tab);
    const [previous, body] = [index - 1, index].map((at) => this.fn.passes[at]?.body);
    const isUnchanged = previous && previous.text === body.text;
    byId("pass-summary").textContent =
      PASS_SUMMARIES[this.tab] + (isUnchanged ? " This function did not change." : "");
    if (body) this.lowered.show(body);
    this.lowered.scrollToTop(body ? 1 : this.fn.loweredLines.machine);
  }

  showFunction(fn) {
    this.fn = fn;
    const index = this.data.functions.indexOf(fn);
    byId("function").selectedIndex = index;
    byId("frame-size").textContent = describeFrameSize(fn);
    byId("diagram").replaceChildren(drawDiagram(fn, this.data.diagrams[index], (node) => this.choose(node)));
    this.showNode(null);
    this.source.scrollToTop(fn.firstLine);
    this.showCode();
  }

  // Shows a node of the diagram, or none, with the fields that are alive there.
  showNode(node, values = new Map()) {
    const { fn } = this;
    const boxes = [...byId("diagram").querySelectorAll(`[data-node="${node}"]`)];
    markOnly(byId("diagram"), "current", boxes);
    for (const box of boxes) reveal(byId("diagram"), box);
    const always = fn.fields.filter((field) => field.wholeCall).map((field) => field.name);
    const moment = node === null ? null : { alive: [...always, ...(fn.states[node]?.alive ?? [])], values };
    byId("frame").replaceChildren(...drawFrame(fn, moment));
  }

  choose(node) {
    const { fn } = this;
    this.showNode(node);
    const line = fn.states[node]?.line ?? (node === "start" ? fn.firstLine : fn.lastLine);
    this.point(line, this.source, this.lowered);
  }

  point(sourceLine, ...panesToScroll) {
    for (const pane of [this.source, this.lowered]) {
      const lines = pane.linesFor(sourceLine);
      pane.mark("pointed", lines);
      if (panesToScroll.includes(pane)) pane.reveal(lines);
    }
  }

  showEvent(event) {
    this.event = event;
    const fn = this.functionById.get(event.function);
    if (fn !== this.fn) this.showFunction(fn);
    this.showNode(diagramNode(event), new Map(Object.entries({ ...event.values, state: stateField(event) })));
    this.markEvent();
  }

  markEvent() {
    const { event, fn } = this;
    if (event?.function !== fn.id) return;
    const lowered = this.tab === OUTPUT_TAB ? [loweredLine(fn, event)] : this.lowered.linesFor(event.line);
    for (const [pane, lines] of [[this.source, [event.line]], [this.lowered, lowered]]) {
      pane.mark("current", lines);
      pane.reveal(lines);
    }
  }
}

new Page(JSON.parse(byId("data").textContent)).start();
