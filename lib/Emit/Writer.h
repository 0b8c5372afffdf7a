#pragma once

#include "movenext/Emit/Emit.h"

#include "llvm/ADT/Twine.h"

#include <string>
#include <vector>

namespace movenext {

/// Lays out lines of output, and remembers which source line each one stands for.
class Writer {
public:
  Writer(const ir::Source &File, EmitOptions Options) : File(File), Options(Options) {}

  const ir::Source &source() const { return File; }
  const EmitOptions &options() const { return Options; }

  /// The following lines stand for the line of this token, and source text that spans lines keeps
  /// its indentation relative to it.
  void moveTo(ir::TokenIndex Where);
  /// The following lines generate no code, so any line number will do.
  void moveToNowhere() { moveNear(ir::NoToken); }
  /// Likewise, but a reader is shown them beside the line of this token.
  void moveNear(ir::TokenIndex Where);

  void write(const llvm::Twine &Text);
  /// Writes the text of a source token, or of the macro invocation that starts with it.
  void writeSource(ir::TokenIndex Index, llvm::StringRef Text, bool KeepLine);
  /// Writes a space, or starts a line if this one stands for another source line than the token's.
  void continueOnLineOf(ir::TokenIndex Index);
  /// Ends the line being written with a comment.
  void remark(const llvm::Twine &Text) { current().Comment = ("  // " + Text).str(); }
  /// Writes what stands before a token: as it is, or else as one space.
  void writeGap(ir::TokenIndex Index, bool KeepLayout);
  /// Writes a space if `Next` would otherwise run into the word before it.
  void separateFrom(llvm::StringRef Next);
  /// Writes the comments and blank lines that stand before a statement or a closing brace.
  void writeComments(ir::TokenIndex Index);
  /// Writes the pragmas about the loop that starts at this token, but for those that come with a
  /// macro that is written too.
  void writeHints(ir::TokenIndex Loop, bool WritesMacro);

  /// Notes that the line being written, or else the next one, is a landmark.
  void mark(Landmark Found);

  /// The line may be broken here if it turns out too long.
  void allowBreak();
  /// The line being written is the tool's own, so the user's trailing comment belongs before it.
  void refuseComment() { current().TakesComment = false; }
  /// What `Write` makes is the machine's own working, in which no compiler finds fault. Several
  /// such lines in a row can share one `#line`.
  void steps(llvm::function_ref<void()> Write);

  void endLine() { IsOpen = false; }
  void line(const llvm::Twine &Text);
  void blankLine();
  void directive(llvm::StringRef Text);
  void comment(const llvm::Twine &Text);

  /// Ends the line with `{`, and indents.
  void open();
  /// Starts a line with `}`.
  void close();
  /// Call around the text of a label.
  void beginLabel();
  void endLabel();

  /// Indents what follows to the depth of the line being written. Returns the depth to restore.
  unsigned nestInLine();
  void setIndent(unsigned Columns) { Indent = Columns; }

  /// Appends the text to a file: it starts on `FirstLine`, and what follows it must
  /// count as being on `LastLine`.
  void finish(Listing &Into, unsigned FirstLine, unsigned LastLine) const;

private:
  struct Line {
    std::string Code, Comment;
    unsigned Indent, Origin;
    unsigned About;        ///< The source line that it explains, if it has no `Origin`.
    unsigned Newlines = 0; ///< Inside raw strings, macro invocations and comments.
    std::vector<size_t> Breaks = {};
    bool TakesComment = true;
    bool IsStep = false;

    /// The source line that the compiler must take it for, or 0 if any will do.
    unsigned neededNumber() const { return Code == "{" || Code == "try {" ? 0 : Origin; }
    bool fitsInMacro() const;
    std::string margin() const;
  };

  Line &startLine(unsigned Columns, unsigned SourceLine);
  Line &current() { return IsOpen ? Lines.back() : startLine(Indent, Origin); }
  void writePacking(ir::TokenIndex Index);
  bool attachComment(llvm::StringRef Text);
  static std::vector<llvm::StringRef> wrap(const Line &Whole);
  unsigned numberFor(size_t Index) const;
  size_t countSharing(size_t First) const;
  static std::string defineSteps(llvm::ArrayRef<Line> Steps);
  void continueAt(ir::TokenIndex Index);

  const ir::Source &File;
  EmitOptions Options;
  std::vector<Line> Lines;
  /// The `Line` of each is an index into `Lines`.
  std::vector<Landmark> Landmarks;
  bool IsOpen = false, WritesSteps = false;
  unsigned Indent = 0, Origin = 0, About = 0, Anchor = 0;
  /// The line of a label that no statement has followed yet, counted from 1.
  size_t BareLabel = 0;
};

} // namespace movenext
