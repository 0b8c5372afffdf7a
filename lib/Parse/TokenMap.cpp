#include "TokenMap.h"

#include "movenext/Parse/RawText.h"

#include "llvm/Support/StringSaver.h"

namespace movenext {
using namespace clang;

class TokenMap::Callbacks : public PPCallbacks {
public:
  explicit Callbacks(TokenMap &Map) : Map(Map) {}

  void MacroExpands(const Token &Name, const MacroDefinition &Macro, SourceRange Range,
                    const MacroArgs *) override {
    if (!Map.isInMainFile(Range.getBegin())) return;
    Map.MacroCalls.note(Name, *Macro.getMacroInfo(), Range);
    if (Range.getBegin().isFileID() && Range.getEnd().isFileID())
      Map.Output.File.Invocations[Map.offsetOf(Range.getBegin())] = Map.endOf(Range.getEnd());
    if (!Name.getIdentifierInfo()->isStr("__COUNTER__")) return;
    Map.Unrepeatable.insert(Map.offsetOf(Range.getBegin()));
    add(Directive::Counter, Range.getBegin());
  }
  void PragmaDirective(SourceLocation Start, PragmaIntroducerKind) override {
    Map.Pragmas.enter(Start);
  }
  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    Map.Pragmas.skip(Range);
    if (Map.isInMainFile(Range.getBegin()))
      Map.Output.File.Skipped[Map.offsetOf(Range.getBegin())] = Map.offsetOf(Range.getEnd());
  }

  void If(SourceLocation Loc, SourceRange, ConditionValueKind Value) override {
    add(Directive::If, Loc, Value == CVK_True);
  }
  void Ifdef(SourceLocation Loc, const Token &, const MacroDefinition &Macro) override {
    add(Directive::If, Loc, static_cast<bool>(Macro));
  }
  void Ifndef(SourceLocation Loc, const Token &, const MacroDefinition &Macro) override {
    add(Directive::If, Loc, !Macro);
  }
  void Elif(SourceLocation Loc, SourceRange, ConditionValueKind Value, SourceLocation) override {
    add(Directive::Else, Loc, Value == CVK_True);
  }
  using PPCallbacks::Elifdef, PPCallbacks::Elifndef;
  void Elifdef(SourceLocation Loc, const Token &, const MacroDefinition &Macro) override {
    add(Directive::Else, Loc, static_cast<bool>(Macro));
  }
  void Elifndef(SourceLocation Loc, const Token &, const MacroDefinition &Macro) override {
    add(Directive::Else, Loc, !Macro);
  }
  void Else(SourceLocation Loc, SourceLocation) override { add(Directive::Else, Loc, true); }
  void Endif(SourceLocation Loc, SourceLocation) override { add(Directive::Endif, Loc); }
  void MacroDefined(const Token &Name, const MacroDirective *) override {
    add(Directive::Definition, Name.getLocation());
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &, const MacroDirective *) override {
    add(Directive::Definition, Name.getLocation());
  }
  void InclusionDirective(SourceLocation Hash, const Token &, StringRef, bool, CharSourceRange,
                          OptionalFileEntryRef, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    add(Directive::Include, Hash);
  }

private:
  void add(enum Directive::Kind Kind, SourceLocation Loc, bool IsTaken = false) {
    if (Map.isInMainFile(Loc)) Map.Directives.push_back({Kind, Map.offsetOf(Loc), IsTaken});
  }

  TokenMap &Map;
};

/// Tokens show the uses in function bodies that the parse skips.
static bool usesBacktrace(const Token &Tok, const SourceManager &SM) {
  return Tok.is(tok::identifier) && Tok.getIdentifierInfo()->isStr("async_backtrace") &&
         !SM.getFilename(SM.getExpansionLoc(Tok.getLocation())).ends_with("movenext/backtrace.hpp");
}

TokenMap::TokenMap(Preprocessor &PP, ir::Unit &Output)
    : PP(PP), SM(PP.getSourceManager()), Output(Output), Rewriter(PP), Pragmas(PP, Output) {
  Output.File.Text = SM.getBufferData(SM.getMainFileID()).str();
  const RawText Raw(Output.File.Text);
  const auto BytesOf = [Start = Output.File.Text.data()](StringRef Part) {
    return std::pair<unsigned, unsigned>(Part.begin() - Start, Part.end() - Start);
  };
  for (const StringRef Part : Raw.Comments) Output.File.Comments.insert(BytesOf(Part));
  for (const StringRef Part : Raw.Directives) Output.File.Directives.insert(BytesOf(Part));
  PP.addPPCallbacks(std::make_unique<Callbacks>(*this));
  PP.setTokenWatcher([this](const Token &Seen) {
    if (Seen.isAnnotation() || Seen.isOneOf(tok::eof, tok::eod)) return;
    const Token Original = Seen;
    this->Output.UsesBacktraces |= usesBacktrace(Seen, SM);
    // The watcher is given the very token that the parser is about to receive.
    const TokenRewriter::Role Role = Rewriter.rewrite(const_cast<Token &>(Seen));
    if (isInMainFile(Original.getLocation()))
      record(Original, Role);
    else
      AsyncAttributesInHeaders += Role == TokenRewriter::AsyncAttribute;
  });
}

bool TokenMap::isInMainFile(SourceLocation Loc) const {
  return Loc.isValid() && SM.isInFileID(SM.getExpansionLoc(Loc), SM.getMainFileID());
}

unsigned TokenMap::endOf(SourceLocation LastToken) const {
  return offsetOf(LastToken) + Lexer::MeasureTokenLength(LastToken, SM, PP.getLangOpts());
}

void TokenMap::record(const Token &Tok, TokenRewriter::Role Role) {
  std::vector<ir::Token> &Tokens = Output.File.Tokens;
  const auto Index = static_cast<ir::TokenIndex>(Tokens.size());
  const SourceLocation Loc = Tok.getLocation();
  ir::Token Added;
  Added.Begin = offsetOf(Loc);
  Added.Line = SM.getPresumedLineNumber(Loc);
  Added.IsIdentifier = Tok.is(tok::identifier);
  Added.SpaceBefore = Tok.hasLeadingSpace() || Tok.isAtStartOfLine();
  if (Loc.isFileID()) {
    Added.End = Added.Begin + Tok.getLength();
    Added.Spelling = Output.File.bytes(Added.Begin, Added.End);
  } else {
    Added.End = endOf(SM.getExpansionRange(Loc).getEnd());
    Added.Spelling = llvm::StringSaver(Output.Strings).save(PP.getSpelling(Tok));
    const MacroInfo *Named =
        Tok.isExpandDisabled() ? PP.getMacroInfo(Tok.getIdentifierInfo()) : nullptr;
    Added.IsPainted =
        Named && (Named->isFunctionLike() || Named->getNumTokens() > 1); // Not `#define x x`.
    const bool Continues = Index && Tokens.back().Begin == Added.Begin;
    Added.Macro = {Continues ? Tokens.back().Macro.First : Index, Index};
  }
  Tokens.push_back(Added);
  Locations.push_back(Loc);
  Indices[Loc] = Index;
  Output.MayBePacked |= Pragmas.isPacking();
  if (Role == TokenRewriter::Await) Awaits.push_back(Index);
  if (Role == TokenRewriter::AsyncAttribute) AsyncAttributes.push_back(Index);
  if (Role == TokenRewriter::FinallyAttribute) FinallyAttributes.push_back(Index);
}

void TokenMap::finish() {
  PP.setTokenWatcher(nullptr);
  // The output has such a pragma apart from its macro.
  for (const auto &[_, Found] : Output.File.Pragmas)
    if (Found.Kind == ir::Pragma::Pack) Unrepeatable.insert(Found.Offset);
  const ir::Token *Next = nullptr;
  for (ir::Token &Tok : llvm::reverse(Output.File.Tokens)) {
    if (Next && Tok.isFromMacro() && Tok.Macro.First == Next->Macro.First) {
      Tok.Macro = Next->Macro;
      Tok.End = std::max(Tok.End, Next->End);
    }
    Tok.MustExpand = Unrepeatable.contains(Tok.Begin);
    Next = &Tok;
  }
  MacroCalls.find(Locations, Output.File);
}

ir::TokenIndex TokenMap::at(SourceLocation Loc) const {
  // The parser splits `>>` in two, and gives the halves locations of their own.
  for (SourceLocation Step = Loc; Step.isValid();) {
    for (const int Back : {0, -1})
      if (const auto Found = Indices.find(Step.getLocWithOffset(Back)); Found != Indices.end())
        return Found->second;
    if (Step.isFileID()) break;
    Step = SM.getImmediateExpansionRange(Step).getBegin();
  }
  return ir::NoToken;
}

} // namespace movenext
