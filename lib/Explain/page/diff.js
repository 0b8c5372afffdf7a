// What a pass changed: the lines outside the longest common subsequence of two listings.

const MAX_DIFF_CELLS = 2e7;

// For each of the `fresh` lines, the index of the same line in `old`, or -1. Indentation is ignored.
function matchLines(old, fresh) {
  const [a, b] = [old, fresh].map((lines) => lines.map((line) => line.trim()));
  const matches = b.map(() => -1);
  let [start, endA, endB] = [0, a.length, b.length];
  for (; start < endA && start < endB && a[start] === b[start]; ++start) matches[start] = start;
  while (start < endA && start < endB && a[endA - 1] === b[endB - 1]) matches[--endB] = --endA;
  const [rows, columns] = [endA - start, endB - start];
  if (rows * columns > MAX_DIFF_CELLS) return matches;

  const common = Array.from({ length: rows + 1 }, () => new Uint16Array(columns + 1));
  const isSame = (i, j) => a[start + i] === b[start + j];
  for (let i = rows - 1; i >= 0; --i)
    for (let j = columns - 1; j >= 0; --j)
      common[i][j] = isSame(i, j) ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
  for (let [i, j] = [0, 0]; i < rows && j < columns;) {
    if (isSame(i, j)) matches[start + j++] = start + i++;
    else if (common[i + 1][j] >= common[i][j + 1]) ++i;
    else ++j;
  }
  return matches;
}

// For each of the `fresh` lines: whether it `isNew`, and the old lines that are `gone` just before it.
function compareLines(old, fresh) {
  const changes = matchLines(old, fresh).map((match) => ({ match, isNew: match < 0, gone: [] }));
  let [nextOld, nextFresh] = [0, 0];
  changes.forEach(({ match }, index) => {
    if (match < 0) return;
    changes[nextFresh].gone = old.slice(nextOld, match);
    [nextOld, nextFresh] = [match + 1, index + 1];
  });
  return changes;
}

// Where a line is after an edit. One that was rewritten keeps its distance from the line above.
function followLine(old, fresh, number) {
  const matches = matchLines(old, fresh);
  const above = matches.findLastIndex((match) => match >= 0 && match < number);
  return clamp(number + above - (matches[above] ?? -1), 1, fresh.length);
}

const splitLines = (text) => text.replaceAll("\r", "").replace(/\n$/, "").split("\n");
