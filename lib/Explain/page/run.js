// A recorded run: what each step means, and the controls and panes that show it.

// For each kind of event, which of the `loweredLines` does it.
const LANDMARKS = {
  start: "start", ready: "ready", suspend: "suspend", resume: "resume",
  end: "result", throw: "exception", forward: "result",
};

// What happens at an await, by its kind.
const AWAIT_WORDS = {
  await: () => ({
    ready: "does not pause: the awaiter is complete",
    suspend: "suspends, and move_next returns",
    resume: "resumes",
  }),
  fused: (_, callee) => ({
    ready: `does not pause: its fused callee ${callee} has ended`,
    suspend: `suspends too, because its fused callee ${callee} did`,
    resume: `resumes, and goes straight down to its fused callee ${callee}`,
  }),
  yield: () => ({
    ready: "hands over an item, and does not pause",
    suspend: "hands an item to the stream's reader, and suspends",
    resume: "resumes: the reader wants the next item, or has closed the stream",
  }),
  disposal: (state) => {
    const call = `${state.await.replace(/^await /, "")}, at the end of its scope (line ${state.scopeEnd})`;
    return { ready: `does not pause in ${call}`, suspend: `suspends in ${call}`, resume: `resumes from ${call}` };
  },
};

// The machine's `state` field, which is -1 throughout an await that does not pause.
const stateField = (event) => (event.kind === "ready" ? -1 : event.state);

function diagramNode(event) {
  if (event.state >= 0) return event.state;
  return { start: "start", end: "result" }[event.kind] ?? "exception";
}

function loweredLine(fn, event) {
  return (fn.states[event.state] ?? fn).loweredLines[LANDMARKS[event.kind]];
}

class Run {
  constructor(recording, functionById) {
    Object.assign(this, recording, { functionById });
    this.findFusedCalls();
  }

  stateOf(event) {
    return this.functionById.get(event.function).states[event.state];
  }

  nameOf(event) {
    return `${this.functionById.get(event.function).name}#${event.call}`;
  }

  // A fused callee is the last call that its caller started before it reported that await.
  findFusedCalls() {
    this.hosts = new Map();
    const running = new Map();
    const lastStarted = new Map();
    for (const event of this.events) {
      running.set(`${event.thread} ${event.depth}`, event);
      if (event.kind === "start") lastStarted.set(running.get(`${event.thread} ${event.depth - 1}`)?.call, event);
      const callee = lastStarted.get(event.call);
      const state = this.stateOf(event);
      if (!state?.fused || state.callee !== callee?.function) continue;
      this.hosts.set(callee.call, event);
      event.callee = callee;
    }
  }

  describe(event) {
    const state = this.stateOf(event);
    if (state) return AWAIT_WORDS[event.callee ? "fused" : state.kind](state, event.callee && this.nameOf(event.callee))[event.kind];
    const host = this.hosts.get(event.call);
    return {
      start: host ? `starts, fused into the frame of ${this.nameOf(host)}` : "starts",
      end: "ends",
      throw: `ends with an exception from line ${event.line}`,
      forward: `ends with the exception of the task that it awaited at line ${event.line}`,
    }[event.kind];
  }

  // The latest event of each call that has begun and not ended, after a step.
  unfinished(step) {
    const latest = new Map();
    for (const event of this.events.slice(0, step)) {
      if (event.state === -2) latest.delete(event.call);
      else latest.set(event.call, event);
    }
    return [...latest.values()];
  }

  draw(step, shown, onChooseCall) {
    const { events } = this;
    const event = events[step - 1];
    byId("run").hidden = byId("program").hidden = false;
    Object.assign(byId("step"), { max: events.length, value: step });
    byId("back").setAttribute("aria-disabled", step <= 1);
    byId("forward").setAttribute("aria-disabled", step >= events.length);
    byId("position").textContent = `${step} of ${events.length}${this.truncated ? "+" : ""}`;
    byId("thread").hidden = byId("state").hidden = !event;
    redraw(byId("event"), [event], () =>
      event ? [html("b", {}, this.nameOf(event)), " ", this.describe(event)] : ["No async function ran."]);
    if (event) {
      byId("thread").textContent = `thread ${event.thread}`;
      byId("thread").style.setProperty("--hue", 75 + 137 * event.thread);
      byId("state").textContent = `state ${stateField(event)}`;
    }
    this.drawCalls(step, shown, onChooseCall);
    this.drawOutput(step);
  }

  drawCalls(step, shown, onChoose) {
    const item = (event) => {
      const name = html("button", { class: "link" }, this.nameOf(event));
      name.addEventListener("click", () => onChoose(event));
      const doing = event.kind === "suspend" ? `paused in state ${event.state}` : `running on thread ${event.thread}`;
      const attributes = { class: event === this.events[step - 1] ? "current" : "", "data-call": event.call };
      return html("li", attributes, name, ` ${doing}`, this.hosts.has(event.call) ? ", fused" : "");
    };
    const list = byId("calls");
    if (redraw(list, [step], () => this.unfinished(step).map(item)))
      for (const current of list.querySelectorAll(".current")) reveal(list, current);
    markOnly(list, "shown", list.querySelectorAll(`[data-call="${shown?.call}"]`));
  }

  drawOutput(step) {
    const { events, finalOutput, truncated, exitStatus } = this;
    const isLast = step === events.length;
    const exit = exitStatus < 0 ? "The program was ended by a signal." : `The program exited with status ${exitStatus}.`;
    byId("ending").textContent =
      [truncated && `Only the first ${events.length} events were recorded.`, isLast && exit].filter(Boolean).join(" ");
    const isNew = redraw(byId("output"), [step], () => {
      const pieces = events.slice(0, step).map((event) => event.output);
      const fresh = (pieces.pop() ?? "") + (isLast ? finalOutput : "");
      return [pieces.join(""), html("mark", {}, fresh)];
    });
    if (isNew) byId("output").scrollTop = byId("output").scrollHeight;
  }
}
