#include "Writer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace movenext {
using namespace ir;
using llvm::StringRef;

constexpr unsigned LineWidth = 100;
constexpr unsigned IndentStep = 2;
/// Deeper lines are not indented further, or the output would grow with the square of the nesting.
constexpr unsigned MaxIndent = 60;
/// Compilers count all of a macro's expansion as being on the line of its name. Its arguments would
/// not do, since Clang 22 leaves those on their own lines.
constexpr llvm::StringLiteral StepsMacro = "MOVENEXT_STEPS";
/// Fewer lines of code than this read better with a `#line` each.
constexpr unsigned FewestSteps = 3;
/// Keeps the time for a long comment linear.
constexpr unsigned MostLinesAboveCase = 20;

void Writer::moveTo(TokenIndex Where) {
  if (Where == NoToken) return;
  Origin = About = File[Where].Line;
  Anchor = File.indentation(Where);
}

void Writer::moveNear(TokenIndex Where) {
  Origin = 0;
  About = Where == NoToken ? 0 : File[Where].Line;
}

Writer::Line &Writer::startLine(unsigned Columns, unsigned SourceLine) {
  IsOpen = true;
  Lines.push_back({{}, {}, Columns, SourceLine, About});
  Lines.back().IsStep = WritesSteps;
  return Lines.back();
}

void Writer::write(const llvm::Twine &Text) {
  const std::string Added = Text.str();
  if (Added.empty()) return;
  Line &Last = current();
  Last.Code += Added;
  Last.Newlines += static_cast<unsigned>(StringRef(Added).count('\n'));
  BareLabel = 0;
}

void Writer::continueAt(TokenIndex Index) {
  const unsigned Columns = File.indentation(Index);
  startLine(Indent + (Columns > Anchor ? Columns - Anchor : 0), File[Index].Line);
}

void Writer::writeSource(TokenIndex Index, StringRef Text, bool KeepLine) {
  // A macro may use __LINE__, and a call std::source_location.
  const Token &Tok = File[Index];
  if (Options.LineDirectives && KeepLine && (Tok.IsIdentifier || Tok.isFromMacro())) {
    Line &Last = current();
    if (Last.Code.empty())
      Last.Origin = Tok.Line;
    else if (Last.Origin + Last.Newlines != Tok.Line)
      startLine(Indent + 2 * IndentStep, Tok.Line);
  }
  write(Text);
  current().IsStep = false;
}

void Writer::continueOnLineOf(TokenIndex Index) {
  if (Options.LineDirectives && Index != NoToken && current().Origin != File[Index].Line)
    startLine(Indent, File[Index].Line);
  else
    write(" ");
}

/// Whether two tokens would become one if nothing stood between them.
static bool wouldJoin(char Left, char Right) {
  const auto IsWordy = [](char C) {
    return llvm::isAlnum(C) || !llvm::isASCII(C) || StringRef("_$\"'").contains(C);
  };
  const StringRef Operators = "+-*/%^&|<>=!:.#";
  return (IsWordy(Left) && IsWordy(Right)) ||
         (Operators.contains(Left) && Operators.contains(Right)) ||
         (llvm::isDigit(Left) && Right == '.');
}

void Writer::separateFrom(StringRef Next) {
  if (IsOpen && !Lines.back().Code.empty() && wouldJoin(Lines.back().Code.back(), Next.front()))
    write(" ");
}

void Writer::writeGap(TokenIndex Index, bool KeepLayout) {
  const Token &Tok = File[Index], &Previous = File[Index - 1];
  const bool InsideMacro = Tok.isFromMacro() && Tok.Macro.First != Index;
  if (KeepLayout) writePacking(Index);
  if (InsideMacro || !KeepLayout) {
    const bool Spaced = InsideMacro ? Tok.SpaceBefore : Previous.End != Tok.Begin;
    const bool MayJoin = (Tok.isFromMacro() || Previous.isFromMacro()) &&
                         wouldJoin(Previous.Spelling.back(), Tok.Spelling.front());
    if (Spaced || MayJoin) write(" ");
    return;
  }

  const std::vector<Trivia> Items = File.triviaBefore(Index);
  if (Items.empty() && (Tok.isFromMacro() || Previous.isFromMacro()) &&
      wouldJoin(Previous.Spelling.back(), Tok.Spelling.front()))
    write(" ");
  bool AtLineStart = false;
  for (const Trivia &Item : Items) {
    if (Item.Kind == Trivia::Newline) {
      if (AtLineStart) blankLine();
      AtLineStart = true;
    } else if (Item.Kind == Trivia::Pragma || Item.Kind == Trivia::LoopHint) {
      directive(Item.Text);
      AtLineStart = false;
    } else if (Item.Kind == Trivia::Comment || !AtLineStart) {
      if (std::exchange(AtLineStart, false)) continueAt(Index);
      write(Item.Text);
    }
  }
  if (AtLineStart) continueAt(Index);
}

bool Writer::attachComment(StringRef Text) {
  const auto Owner = llvm::find_if(llvm::reverse(Lines), std::mem_fn(&Line::TakesComment));
  if (Owner == Lines.rend() || !Owner->Comment.empty() || !Owner->Origin) return false;
  Owner->Comment = ("  " + Text).str();
  return true;
}

void Writer::writePacking(TokenIndex Index) {
  for (const std::string &Line : File.pragmasInMacroBefore(Index, Pragma::Pack)) directive(Line);
}

void Writer::writeHints(TokenIndex Loop, bool WritesMacro) {
  if (!File.Pragmas.contains(Loop)) return;
  if (!File[Loop].isFromMacro() || File[Loop].Macro.First == Loop)
    for (const Trivia &Item : File.triviaBefore(Loop))
      if (Item.Kind == Trivia::LoopHint) directive(Item.Text);
  if (WritesMacro) return;
  for (const std::string &Line : File.pragmasInMacroBefore(Loop, Pragma::LoopHint)) directive(Line);
}

void Writer::writeComments(TokenIndex Index) {
  writePacking(Index);
  if (File[Index].isFromMacro() && File[Index].Macro.First != Index) return;
  const size_t Label = BareLabel;
  unsigned Newlines = 0;
  bool OnFirstLine = true;
  for (const Trivia &Item : File.triviaBefore(Index)) {
    if (Item.Kind == Trivia::Newline) {
      OnFirstLine = false;
      if (++Newlines == 2) blankLine();
    }
    if (Item.Kind == Trivia::Newline || Item.Kind == Trivia::Space) continue;
    Newlines = 0;
    if (Item.Kind == Trivia::LoopHint) continue;
    if (Item.Kind == Trivia::Pragma) {
      directive(Item.Text);
    } else if (!OnFirstLine || !attachComment(Item.Text)) {
      comment(Item.Text);
      Lines.back().About = 0;
    }
  }
  endLine();
  BareLabel = Label;
}

void Writer::mark(Landmark Found) {
  Found.Line = static_cast<unsigned>(Lines.size()) - IsOpen;
  Landmarks.push_back(Found);
}

void Writer::allowBreak() {
  Line &Last = current();
  if (!Options.LineDirectives) Last.Breaks.push_back(Last.Code.size());
}

void Writer::steps(llvm::function_ref<void()> Write) {
  const llvm::SaveAndRestore Scope(WritesSteps, true);
  Write();
}

void Writer::line(const llvm::Twine &Text) {
  write(Text);
  endLine();
}

void Writer::blankLine() {
  if (!Lines.empty() && !Lines.back().Code.empty()) startLine(0, 0).About = 0;
  endLine();
}

void Writer::directive(StringRef Text) {
  startLine(0, 0).Code = Text.str();
  endLine();
}

void Writer::comment(const llvm::Twine &Text) {
  startLine(Indent, 0).Code = Text.str();
  endLine();
}

void Writer::open() {
  line(IsOpen && !Lines.back().Code.empty() && Lines.back().Code.back() != ' ' ? " {" : "{");
  Indent += IndentStep;
}

void Writer::close() {
  if (BareLabel) Lines[BareLabel - 1].Code += ";";
  endLine();
  Indent -= IndentStep;
  write("}");
}

void Writer::beginLabel() { startLine(Indent - IndentStep, Origin).TakesComment = false; }

void Writer::endLabel() {
  BareLabel = Lines.size();
  endLine();
}

unsigned Writer::nestInLine() { return std::exchange(Indent, current().Indent); }

/// Breaks as late as will fit, and never inside what spans lines already.
std::vector<StringRef> Writer::wrap(const Line &Whole) {
  const StringRef Code = StringRef(Whole.Code).rtrim(" \t");
  std::vector<StringRef> Parts;
  size_t Start = 0;
  for (const auto &[Index, Break] : llvm::enumerate(Whole.Breaks)) {
    const size_t End = Index + 1 < Whole.Breaks.size() ? Whole.Breaks[Index + 1] : Code.size();
    const size_t Margin = Whole.Indent + (Start ? 2 * IndentStep : 0);
    if (Whole.Newlines || Margin + End - Start <= LineWidth) continue;
    Parts.push_back(Code.slice(Start, Break).trim(' '));
    Start = Break;
  }
  Parts.push_back(Start ? Code.substr(Start).ltrim(' ') : Code);
  return Parts;
}

std::string Writer::Line::margin() const { return std::string(std::min(Indent, MaxIndent), ' '); }

bool Writer::Line::fitsInMacro() const {
  const bool IsPlain = Comment.empty() && !Newlines && !StringRef(Code).starts_with("#") &&
                       !StringRef(Code).starts_with("//");
  return IsPlain && (IsStep || llvm::is_contained({"", "{", "try {", "}"}, StringRef(Code)));
}

/// How many lines from this one go into a macro, so that one `#line` serves them all. 0 for none.
size_t Writer::countSharing(size_t First) const {
  const unsigned Number = Lines[First].neededNumber();
  if (!Number || !Lines[First].IsStep) return 0;
  size_t Count = 0, WithCode = 0;
  for (const auto &[Index, Next] : llvm::enumerate(llvm::drop_begin(Lines, First))) {
    if (!Next.fitsInMacro() || (Next.neededNumber() && Next.Origin != Number)) break;
    WithCode += Next.neededNumber() != 0;
    if (Next.neededNumber() || Next.Code == "}") Count = Index + 1;
  }
  return WithCode < FewestSteps ? 0 : Count;
}

/// The number that a line must have, or 0 if any will do. GCC takes `// fall through` at its word
/// only if the label comes next, so the directive for a `case` goes above the comments before it.
unsigned Writer::numberFor(size_t Index) const {
  unsigned Above = 0;
  for (const Line &Next : llvm::drop_begin(Lines, Index)) {
    const StringRef Code = Next.Code;
    if (Code.starts_with("case ") || Code.starts_with("default:"))
      return Next.Origin > Above ? Next.Origin - Above : 0;
    if (Next.Origin || Code.starts_with("#") || Above > MostLinesAboveCase) break;
    Above += 1 + static_cast<unsigned>(Code.count('\n'));
    if (!Code.empty() && !Code.starts_with("/")) break;
  }
  return Lines[Index].neededNumber();
}

std::string Writer::defineSteps(llvm::ArrayRef<Line> Steps) {
  std::string Definition;
  std::string Last = llvm::formatv("#define {0} /* To a debugger, these are all line {1}. */",
                                   StepsMacro, Steps.front().Origin);
  for (const Line &Next : Steps) {
    Last.resize(std::max<size_t>(Last.size() + 1, LineWidth - 1), ' ');
    Definition += Last + "\\\n";
    Last = Next.margin() + Next.Code;
  }
  return Definition + Last + "\n";
}

void Writer::finish(Listing &Into, unsigned FirstLine, unsigned LastLine) const {
  unsigned Assumed = FirstLine;
  const auto Number = [&](unsigned Wanted) {
    Assumed = Wanted;
    Into.append("#line " + std::to_string(Wanted) + "\n");
  };
  auto Mark = Landmarks.begin();
  for (size_t Index = 0; Index < Lines.size(); ++Index) {
    const Line &Next = Lines[Index];
    if (Index) Into.append("\n");
    if (Options.LineDirectives && Index) {
      if (const size_t Count = countSharing(Index)) {
        Into.append(defineSteps(llvm::ArrayRef(Lines).slice(Index, Count)));
        Number(Next.Origin);
        Into.append((Next.margin() + StepsMacro + "\n#undef " + StepsMacro).str());
        Assumed += 2;
        Index += Count - 1;
        continue;
      }
      if (const unsigned Wanted = numberFor(Index); Wanted && Wanted != Assumed) Number(Wanted);
    }
    for (; Mark != Landmarks.end() && Mark->Line <= Index; ++Mark)
      Into.Landmarks.push_back({Mark->Kind, Mark->Fn, Mark->State, Into.lastLine()});
    const unsigned About = Next.Origin ? Next.Origin : Next.About;
    for (const auto &[Count, Part] : llvm::enumerate(wrap(Next))) {
      if (Count) Into.append("\n" + std::string(size_t{2} * IndentStep, ' '));
      if ((Index || Count) && !Part.empty()) Into.append(Next.margin());
      Into.append(Part, About);
    }
    Into.append(Next.Comment);
    Assumed += 1 + static_cast<unsigned>(llvm::count(Next.Code + Next.Comment, '\n'));
  }
  if (Options.LineDirectives && Assumed != LastLine + 1)
    Into.append("\n#line " + std::to_string(LastLine) + "\n");
}

} // namespace movenext
