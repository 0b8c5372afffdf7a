// A pane of code, whose lines know which source line they stand for. It keeps no selection of its
// own: it reports what the reader does, and marks what it is told to.

class CodePane {
  // Each handler is given a source line or null, and the number of the line in this pane.
  constructor(element, { onPoint, onClick, onMove }) {
    this.element = element;
    const report = (handler, event) => {
      const number = Number(event.target.closest(".line")?.dataset.number);
      if (number) handler(this.sourceLines[number - 1], number);
    };
    element.addEventListener("mousemove", (event) => report(onPoint, event));
    element.addEventListener("click", (event) => getSelection().isCollapsed && report(onClick, event));
    element.addEventListener("keydown", (event) => {
      const number = this.lineAfterKey(event.key);
      if (number === undefined) return;
      event.preventDefault();
      onMove(this.sourceLines[number - 1], number);
    });
  }

  // Marks how the listing differs from `previous`, if that is given. Returns whether it is new here.
  show(listing, previous) {
    return redraw(this.element, [listing], () => {
      const texts = splitLines(listing.text);
      const changes = previous && compareLines(splitLines(previous.text), texts);
      this.sourceLines = listing.sourceLines.slice(0, texts.length);
      this.cursor = 0;
      this.lines = highlight(texts.join("\n")).map((nodes, index) => html("div", {
        id: `${this.element.id}-${index + 1}`,
        class: changes?.[index].isNew ? "line added" : "line",
        role: "option",
        "data-number": index + 1,
      }, nodes));
      const gone = (text) => html("div", { class: "gone", "aria-hidden": true }, text);
      return this.lines.flatMap((line, index) => [...(changes?.[index].gone.map(gone) ?? []), line]);
    });
  }

  lineAfterKey(key) {
    const distance = { ArrowUp: -1, ArrowDown: 1, PageUp: -15, PageDown: 15, Home: -Infinity, End: Infinity }[key];
    return distance && clamp(this.cursor + distance, 1, this.lines.length);
  }

  // Says where the arrow keys go on from.
  placeCursor(number) {
    this.lines[this.cursor - 1]?.removeAttribute("aria-selected");
    this.cursor = number;
    this.lines[number - 1].setAttribute("aria-selected", "true");
    this.element.setAttribute("aria-activedescendant", this.lines[number - 1].id);
  }

  // The numbers of the lines that stand for a source line.
  linesFor(sourceLine) {
    return sourceLine ? this.sourceLines.flatMap((line, index) => (line === sourceLine ? [index + 1] : [])) : [];
  }

  mark(className, numbers) {
    markOnly(this.element, className, numbers.map((number) => this.lines[number - 1]));
  }

  // Shows the line `anchor`, and as many of the others as fit with it, the nearest first.
  reveal(numbers, anchor = numbers[0]) {
    if (!this.lines[anchor - 1]) return;
    const box = (number) => this.lines[number - 1].getBoundingClientRect();
    let [first, last] = [anchor, anchor];
    for (const number of numbers.toSorted((a, b) => Math.abs(a - anchor) - Math.abs(b - anchor))) {
      const [from, to] = [Math.min(first, number), Math.max(last, number)];
      if (box(to).bottom - box(from).top < this.element.clientHeight) [first, last] = [from, to];
    }
    reveal(this.element, this.lines[first - 1], this.lines[last - 1]);
    this.revealStart(this.lines[anchor - 1]);
    this.placeCursor(anchor);
  }

  // Scrolls sideways to where the text of a line starts, if that is far in.
  revealStart(line) {
    const text = document.createRange();
    text.selectNodeContents(line);
    const indent = line.textContent.search(/\S/) / line.textContent.length * text.getBoundingClientRect().width;
    const isFarIn = line.textContent.trim() && indent > this.element.clientWidth / 5;
    this.element.scrollLeft = isFarIn ? indent - this.element.clientWidth / 8 : 0;
  }

  scrollToTop(number) {
    const { element } = this;
    element.scrollTop += this.lines[number - 1].getBoundingClientRect().top - element.getBoundingClientRect().top;
    element.scrollLeft = 0;
    this.placeCursor(number);
  }
}
