// The reader's place is one value, which is kept in the address:
//
//   fn, call   the function that is shown, and which call of it, unless they follow from the rest
//   step       of the run, from 1
//   tab        a pass, or none for the output
//   line       the source line that is held by a click or a key
//   point      the source line that was last pointed at, while none is held
//   state      the chosen node of the diagram
//   zoom       of the diagram, in percent
//   enlarged   whether the diagram has the room of the lowered code
//   theme

const PLACE_KEYS = ["fn", "call", "step", "tab", "line", "point", "state", "zoom", "enlarged", "theme"];
const SCROLLED = ["panels", "source", "lowered", "diagram", "frame"];

// Browsers refuse more than a hundred changes of the history in ten seconds.
const HISTORY_PERIOD = 10000;
const PROMPT_WRITES = 50;
const LATE_WRITE_DELAY = 250;

class Address {
  // `onVisit` is called when the reader goes back or forwards, or edits the address.
  constructor(onVisit) {
    this.writeTimes = [];
    addEventListener("popstate", () => {
      clearTimeout(this.timer);
      this.timer = null;
      onVisit();
    });
    addEventListener("scroll", () => this.writeLater(), { capture: true });
  }

  read() {
    const given = new URLSearchParams(location.hash.slice(1));
    const parse = (text) => (/^\d+$/.test(text) ? Number(text) : text || undefined);
    this.place = Object.fromEntries(PLACE_KEYS.map((key) => [key, parse(given.get(key))]));
    return this.place;
  }

  // With `isVisit`, Back returns to the place before.
  write(place, isVisit) {
    this.place = place;
    this.writeTimes = this.writeTimes.filter((time) => time > performance.now() - HISTORY_PERIOD);
    if (this.writeTimes.length < PROMPT_WRITES) this.writeNow(isVisit);
    else this.writeLater();
  }

  writeLater() {
    this.timer ??= setTimeout(() => {
      this.timer = null;
      this.writeNow();
    }, LATE_WRITE_DELAY);
  }

  // The history also keeps how far each pane is scrolled, and any `notes` for the next load.
  writeNow(isVisit = false, notes = {}) {
    const given = PLACE_KEYS.filter((key) => this.place[key] !== undefined);
    const hash = new URLSearchParams(given.map((key) => [key, this.place[key]]));
    const scrolling = SCROLLED.map((id) => [byId(id).scrollLeft, byId(id).scrollTop]);
    this.writeTimes.push(performance.now());
    history[isVisit ? "pushState" : "replaceState"]({ scrolling, ...notes }, "", `#${hash}`);
  }

  restoreScrolling() {
    history.state?.scrolling.forEach((position, index) => byId(SCROLLED[index]).scrollTo(...position));
  }
}
