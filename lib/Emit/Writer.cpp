#include "Writer.h"

#include "llvm/ADT/StringExtras.h"

namespace movenext {
using namespace ir;
using llvm::StringRef;

constexpr unsigned IndentStep = 2;
/// Deeper lines are not indented further, or the output would grow with the square of the nesting.
constexpr unsigned MaxIndent = 60;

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
  return Lines.emplace_back(Line{{}, {}, Columns, SourceLine, About});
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
    } else if (Item.Kind == Trivia::Pragma) {
      directive(Item.Text);
      AtLineStart = false;
    } else if (Item.Kind == Trivia::Comment || !AtLineStart) {
      if (std::exchange(AtLineStart, false)) continueAt(Index);
      write(Item.Text);
    }
  }
  if (AtLineStart) continueAt(Index);
}

void Writer::writeComments(TokenIndex Index) {
  if (File[Index].isFromMacro() && File[Index].Macro.First != Index) return;
  const size_t Label = BareLabel;
  unsigned Newlines = 0;
  bool OnFirstLine = true;
  for (const Trivia &Item : File.triviaBefore(Index)) {
    if (Item.Kind == Trivia::Newline) {
      OnFirstLine = false;
      if (++Newlines == 2) blankLine();
    }
    if (Item.Kind != Trivia::Comment && Item.Kind != Trivia::Pragma) continue;
    Newlines = 0;
    if (Item.Kind == Trivia::Pragma) {
      directive(Item.Text);
    } else if (OnFirstLine && Lines.back().Comment.empty() && Lines.back().Origin) {
      Lines.back().Comment = ("  " + Item.Text).str();
    } else {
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

void Writer::beginLabel() { startLine(Indent - IndentStep, Origin); }

void Writer::endLabel() {
  BareLabel = Lines.size();
  endLine();
}

unsigned Writer::nestInLine() { return std::exchange(Indent, current().Indent); }

void Writer::finish(Listing &Into, unsigned FirstLine, unsigned LastLine) const {
  unsigned Assumed = FirstLine;
  auto Mark = Landmarks.begin();
  for (const auto &[Index, Next] : llvm::enumerate(Lines)) {
    if (Index) Into.append("\n");
    if (Options.LineDirectives && Index && Next.Origin && Next.Origin != Assumed) {
      Assumed = Next.Origin;
      Into.append("#line " + std::to_string(Assumed) + "\n");
    }
    for (; Mark != Landmarks.end() && Mark->Line == Index; ++Mark)
      Into.Landmarks.push_back({Mark->Kind, Mark->Fn, Mark->State, Into.lastLine()});
    const std::string Text = StringRef(Next.Code).rtrim(" \t").str() + Next.Comment;
    if (Index && !Text.empty()) Into.append(std::string(std::min(Next.Indent, MaxIndent), ' '));
    Into.append(Text, Next.Origin ? Next.Origin : Next.About);
    Assumed += 1 + static_cast<unsigned>(StringRef(Text).count('\n'));
  }
  if (Options.LineDirectives && Assumed != LastLine + 1)
    Into.append("\n#line " + std::to_string(LastLine) + "\n");
}

} // namespace movenext
