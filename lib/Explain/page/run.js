// Stepping through a recorded run.

// For each kind of event: what happens, and which of the `loweredLines` does it.
const EVENTS = {
  start: { landmark: "start", words: "starts" },
  ready: { landmark: "ready", words: "does not pause: the awaiter is complete" },
  suspend: { landmark: "suspend", words: "suspends, and move_next returns" },
  resume: { landmark: "resume", words: "resumes" },
  end: { landmark: "result", words: "ends" },
  throw: { landmark: "exception", words: "ends with an exception" },
  forward: { landmark: "result", words: "ends with the exception of the task it awaited" },
};

// The machine's `state` field, which is -1 throughout an await that does not pause.
const stateField = (event) => (event.kind === "ready" ? -1 : event.state);

function diagramNode(event) {
  if (event.state >= 0) return event.state;
  return { start: "start", end: "result" }[event.kind] ?? "exception";
}

function loweredLine(fn, event) {
  return (fn.states[event.state] ?? fn).loweredLines[EVENTS[event.kind].landmark];
}

class Stepper {
  // `onStep` is given each event that becomes the current one.
  constructor(run, functionById, onStep) {
    Object.assign(this, { run, functionById, onStep });
    byId("run").hidden = byId("program").hidden = false;
    byId("step").max = run.events.length;
    byId("step").addEventListener("input", (event) => this.goTo(event.target.valueAsNumber));
    byId("back").addEventListener("click", () => this.goTo(this.step - 1));
    byId("forward").addEventListener("click", () => this.goTo(this.step + 1));
    document.addEventListener("keydown", (event) => {
      const change = { n: 1, p: -1 }[event.key];
      const isTaken = event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select");
      if (change && !isTaken) this.goTo(this.step + change);
    });
  }

  nameOf(event) {
    return `${this.functionById.get(event.function).name}#${event.call}`;
  }

  // Steps count from 1.
  goTo(step) {
    const { events } = this.run;
    this.step = Math.min(Math.max(step, 1), events.length);
    const past = events.slice(0, this.step);
    const event = past.at(-1);
    const isLast = this.step === events.length;

    byId("step").value = this.step;
    byId("back").setAttribute("aria-disabled", this.step <= 1);
    byId("forward").setAttribute("aria-disabled", isLast);
    byId("position").textContent = `${this.step} of ${events.length}`;
    this.showOutput(past, isLast);
    byId("thread").hidden = byId("state").hidden = !event;
    if (!event) {
      byId("event").textContent = "No async function ran.";
      return;
    }
    byId("thread").textContent = `thread ${event.thread}`;
    byId("thread").style.setProperty("--hue", 75 + 137 * event.thread);
    byId("state").textContent = `state ${stateField(event)}`;
    byId("event").replaceChildren(html("b", {}, this.nameOf(event)), " ", EVENTS[event.kind].words);
    this.showCalls(past);
    this.onStep(event);
  }

  showCalls(past) {
    const latest = new Map();
    for (const event of past) {
      if (event.state === -2) latest.delete(event.call);
      else latest.set(event.call, event);
    }
    const item = (event) => html(
      "li",
      { class: event === past.at(-1) ? "current" : "" },
      html("code", {}, this.nameOf(event)),
      event.kind === "suspend" ? ` paused in state ${event.state}` : ` running on thread ${event.thread}`,
    );
    byId("calls").replaceChildren(...[...latest.values()].map(item));
  }

  showOutput(past, isLast) {
    const { finalOutput, truncated, exitStatus, events } = this.run;
    const pieces = past.map((event) => event.output);
    const fresh = (pieces.pop() ?? "") + (isLast ? finalOutput : "");
    byId("output").replaceChildren(pieces.join(""), html("mark", {}, fresh));
    const ending = [
      truncated ? `Only the first ${events.length} events were recorded.` : "",
      exitStatus < 0 ? "The program was ended by a signal." : `The program exited with status ${exitStatus}.`,
    ];
    byId("ending").textContent = isLast ? ending.join(" ").trim() : "";
  }
}
