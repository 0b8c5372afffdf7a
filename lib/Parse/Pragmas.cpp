#include "Pragmas.h"

namespace movenext {
using namespace clang;
using Words = llvm::SmallVector<StringRef, 8>;

/// The tokens of a text that lies in a buffer, up to the end of its line if `IsOneLine`.
static Words wordsOf(StringRef Buffer, StringRef Text, const LangOptions &Options, bool IsOneLine) {
  Lexer Raw({}, Options, Buffer.begin(), Text.begin(), Buffer.end());
  Raw.setParsingPreprocessorDirective(IsOneLine);
  Words Found;
  for (Token Next; Raw.getBufferLocation() < Text.end();) {
    Raw.LexFromRawLexer(Next);
    if (Next.isOneOf(tok::eod, tok::eof)) break;
    Found.emplace_back(Raw.getBufferLocation() - Next.getLength(), Next.getLength());
  }
  return Found;
}

static bool startsWith(ArrayRef<StringRef> Pragma, std::initializer_list<StringRef> Start) {
  return llvm::equal(Pragma.take_front(Start.size()), Start);
}

static bool changesTarget(ArrayRef<StringRef> Pragma) {
  return startsWith(Pragma, {"GCC", "target"}) || startsWith(Pragma, {"GCC", "optimize"});
}

/// Whether it is about the loop that follows, if one does.
static bool isLoopHint(ArrayRef<StringRef> Pragma) {
  if (startsWith(Pragma, {"GCC"}) || startsWith(Pragma, {"clang"})) Pragma = Pragma.drop_front();
  return !Pragma.empty() &&
         llvm::is_contained({"unroll", "nounroll", "unroll_and_jam", "nounroll_and_jam", "loop",
                             "ivdep", "vector", "novector", "simd", "omp", "acc"},
                            Pragma.front());
}

void PragmaWatcher::enter(SourceLocation Start) {
  const SourceManager &SM = PP.getSourceManager();
  auto *Reader = static_cast<Lexer *>(PP.getCurrentLexer());
  if (!Reader) return; // Microsoft's `__pragma`.
  const StringRef Buffer = Reader->getBuffer();
  const Words Pragma = wordsOf(Buffer, Buffer.substr(Reader->getCurrentBufferOffset()),
                               PP.getLangOpts(), /*IsOneLine=*/true);
  if (Pragma.empty()) return;
  const SourceLocation Written = SM.getExpansionLoc(Start);
  Output.MayChangeTarget |= changesTarget(Pragma) && !SM.isInSystemHeader(Written);
  const bool IsPack = Pragma.front() == "pack";
  if (startsWith(Pragma, {"pack", "(", "push"}))
    ++PushedPacks;
  else if (startsWith(Pragma, {"pack", "(", "pop"}))
    PushedPacks -= PushedPacks > 0;
  else if (IsPack && !PushedPacks)
    IsPackSet = !startsWith(Pragma, {"pack", "(", ")"});
  if (!SM.isInFileID(Written, SM.getMainFileID())) return;

  Output.MayBePacked |= IsPack;
  ir::Pragma Seen{ir::Pragma::Other, SM.getFileOffset(Written),
                  std::string(Pragma.front().begin(), Pragma.back().end())};
  if (IsPack) Seen.Kind = ir::Pragma::Pack;
  if (startsWith(Pragma, {"STDC"}) || startsWith(Pragma, {"clang", "fp"}) ||
      startsWith(Pragma, {"float_control"}))
    Seen.Kind = ir::Pragma::BlockStart;
  if (isLoopHint(Pragma)) Seen.Kind = ir::Pragma::LoopHint;
  if (Pragma.size() == 4 && Pragma[1] == "diagnostic" && Pragma[2] == "ignored")
    Seen = {ir::Pragma::IgnoredWarning, Seen.Offset, Pragma[3].str()};
  // The preprocessor reports only the name of a `_Pragma` as a macro.
  if (Reader->isPragmaLexer() && Start.isFileID())
    Output.File.Invocations[Seen.Offset] =
        SM.getFileOffset(SM.getExpansionRange(Reader->getFileLoc()).getEnd()) + 1;
  Output.File.Pragmas.emplace(Output.File.Tokens.size(), std::move(Seen));
}

void PragmaWatcher::skip(SourceRange Range) {
  const SourceManager &SM = PP.getSourceManager();
  if (Output.MayChangeTarget || SM.isInSystemHeader(Range.getBegin())) return;
  const auto [File, Begin] = SM.getDecomposedLoc(Range.getBegin());
  const StringRef Buffer = SM.getBufferData(File);
  const StringRef Text = Buffer.slice(Begin, SM.getFileOffset(Range.getEnd()));
  if (!Text.contains("GCC")) return;
  // It may also be the argument of a macro, or the string of a `_Pragma`.
  const Words Skipped = wordsOf(Buffer, Text, PP.getLangOpts(), /*IsOneLine=*/false);
  for (ArrayRef<StringRef> Rest = Skipped; !Rest.empty(); Rest = Rest.drop_front())
    Output.MayChangeTarget |= changesTarget(Rest) || Rest.front().starts_with("\"GCC target") ||
                              Rest.front().starts_with("\"GCC optimize");
}

} // namespace movenext
