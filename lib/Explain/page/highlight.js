// Colours C++.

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
