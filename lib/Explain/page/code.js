// A pane of highlighted code, whose lines know which source line they stand for.

const KEYWORDS = `alignas alignof auto bool break case catch char class const consteval constexpr
  const_cast continue decltype default delete do double dynamic_cast else enum explicit extern false
  float for friend goto if inline int long mutable namespace new noexcept nullptr operator override
  private protected public reinterpret_cast requires return short signed sizeof static static_assert
  static_cast struct switch template this thread_local throw true try typedef typename union
  unsigned using virtual void volatile while`.split(/\s+/);

// The name of each group is the class of its text.
const TOKEN = new RegExp(
  [
    /(?<comment>\/\/.*|\/\*[^]*?\*\/)/,
    /(?<string>R"(?<fence>[^\s()\\]{0,16})\([^]*?\)\k<fence>"|"(?:\\[^]|[^"\\\n])*"|'(?:\\.|[^'\\\n])+')/,
    /(?<directive>^[ \t]*#[ \t]*\w+)/,
    /(?<async>\bawait\b|\[\[(?:movenext::)?(?:async|finally)\]\])/,
    /(?<number>\b\d[\w.']*)/,
    new RegExp(`(?<keyword>\\b(?:${KEYWORDS.join("|")})\\b)`),
  ].map((pattern) => pattern.source).join("|"),
  "gm",
);

// Gives the nodes of each line. A comment or a raw string may span several.
function highlight(text) {
  const lines = [[]];
  const add = (piece, kind) => {
    piece.split("\n").forEach((part, index) => {
      if (index > 0) lines.push([]);
      if (part) lines.at(-1).push(kind ? html("span", { class: kind }, part) : part);
    });
  };
  let done = 0;
  for (const match of text.matchAll(TOKEN)) {
    add(text.slice(done, match.index));
    add(match[0], Object.keys(match.groups).find((name) => match.groups[name] !== undefined));
    done = match.index + match[0].length;
  }
  add(text.slice(done));
  return lines;
}

class CodePane {
  // `onPoint` is given the source line under the pointer or the cursor, or null.
  constructor(element, onPoint) {
    this.element = element;
    this.onPoint = onPoint;
    for (const type of ["mousemove", "click"]) {
      element.addEventListener(type, (event) => {
        const line = event.target.closest(".line");
        if (line) this.moveCursor(Number(line.dataset.number));
      });
    }
    element.addEventListener("keydown", (event) => this.handleKey(event));
  }

  show({ text, sourceLines }) {
    this.sourceLines = sourceLines;
    this.cursor = 0;
    this.lines = highlight(text.replaceAll("\r", "").replace(/\n$/, "")).map((nodes, index) => {
      const id = `${this.element.id}-${index + 1}`;
      return html("div", { id, class: "line", role: "option", "data-number": index + 1 }, nodes);
    });
    this.element.replaceChildren();
    fill(this.element, {}, this.lines);
  }

  handleKey(event) {
    const target = {
      ArrowUp: this.cursor - 1,
      ArrowDown: this.cursor + 1,
      PageUp: this.cursor - 15,
      PageDown: this.cursor + 15,
      Home: 1,
      End: this.lines.length,
    }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    this.moveCursor(Math.min(Math.max(target, 1), this.lines.length));
    reveal(this.element, this.lines[this.cursor - 1]);
  }

  moveCursor(number) {
    const line = this.lines[number - 1];
    if (line.hasAttribute("aria-selected")) return;
    this.placeCursor(number);
    line.setAttribute("aria-selected", "true");
    this.element.setAttribute("aria-activedescendant", line.id);
    this.onPoint(this.sourceLines[number - 1]);
  }

  // Says where the arrow keys go on from.
  placeCursor(number) {
    this.lines[this.cursor - 1]?.removeAttribute("aria-selected");
    this.cursor = number;
  }

  // The numbers of the lines that stand for a source line.
  linesFor(sourceLine) {
    const matches = (line, index) => line !== null && line === sourceLine && index < this.lines.length;
    return this.sourceLines.flatMap((line, index) => (matches(line, index) ? [index + 1] : []));
  }

  mark(className, numbers) {
    markOnly(this.element, className, numbers.map((number) => this.lines[number - 1]));
  }

  // Of several lines, the last is shown first: a field's declaration is far above its uses.
  reveal(numbers) {
    if (numbers.length === 0) return;
    reveal(this.element, this.lines[numbers.at(-1) - 1], numbers.length > 1 ? 0.75 : 0.35);
    this.placeCursor(numbers.at(-1));
  }

  scrollToTop(number) {
    this.element.scrollTop = this.element.scrollHeight;
    reveal(this.element, this.lines[number - 1], 0.03);
    this.placeCursor(number);
  }
}
