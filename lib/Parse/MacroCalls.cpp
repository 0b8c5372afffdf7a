#include "MacroCalls.h"

namespace movenext {
using namespace clang;

const SrcMgr::ExpansionInfo &MacroCallFinder::expansionOf(SourceLocation Loc) const {
  return SM.getSLocEntry(SM.getFileID(Loc)).getExpansion();
}

/// Rules out the invocations whose replacement has the token.
void MacroCallFinder::spoilAround(SourceLocation Loc) {
  for (; Loc.isMacroID(); Loc = expansionOf(Loc).getExpansionLocStart()) {
    if (expansionOf(Loc).isMacroArgExpansion())
      spoilAround(SM.getImmediateSpellingLoc(Loc));
    else
      Plain.erase(expansionOf(Loc).getExpansionLocStart());
  }
}

void MacroCallFinder::note(const Token &Name, const MacroInfo &Macro, SourceRange Range) {
  const SourceLocation Start = Name.getLocation();
  const bool ReadsSpelling = llvm::any_of(Macro.tokens(), [](const Token &Next) {
    return Next.isOneOf(tok::hash, tok::hashhash) ||
           (Next.is(tok::identifier) && Next.getIdentifierInfo()->isStr("__VA_OPT__"));
  });
  // Such an invocation may take its parent's arguments apart, or go on after the parent's end.
  const bool IsTangled = Macro.isVariadic() || SM.isMacroArgExpansion(Start) ||
                         SM.getFileID(Start) != SM.getFileID(Range.getEnd());
  if (ReadsSpelling || IsTangled || Name.getIdentifierInfo()->isStr("_Pragma")) {
    spoilAround(Start);
    spoilAround(Range.getEnd());
  }
  if (Macro.isFunctionLike() && !ReadsSpelling)
    Plain[Start] = {Name.getIdentifierInfo()->getName(), &Macro};
}

void MacroCallFinder::trace(SourceLocation Token, Shares &Found) const {
  if (Token.isFileID()) return;
  const bool IsArgument = expansionOf(Token).isMacroArgExpansion();
  const SourceLocation Start = IsArgument ? expansionOf(Token).getExpansionLocStart() : Token;
  const SourceLocation Inner = IsArgument ? SM.getImmediateSpellingLoc(Token) : SourceLocation();
  // A parameter may be handed on to a nested invocation, so outer macros show up twice.
  for (SourceRange Part = Start; Part.getBegin().isMacroID();) {
    const SrcMgr::ExpansionInfo &Call = expansionOf(Part.getBegin());
    if (const auto Known = Plain.find(Call.getExpansionLocStart());
        Known != Plain.end() && !Call.isMacroArgExpansion()) {
      const SourceRange Replaces(SM.getSpellingLoc(Part.getBegin()),
                                 SM.getSpellingLoc(Part.getEnd()));
      Share &Its = Found.insert({Known->first, {Token, Replaces, {}, {}}}).first->second;
      const MacroInfo &Macro = *Known->second.second;
      for (const clang::Token &Written : Macro.tokens()) {
        if (!IsArgument || Part.getBegin() != Start) break;
        if (Written.getLocation() != Replaces.getBegin()) continue;
        Its.Parameter = Macro.getParameterNum(Written.getIdentifierInfo());
        Its.InArgument = Inner;
      }
    }
    Part = {Call.getExpansionLocStart(), Call.getExpansionLocEnd()};
  }
  if (IsArgument) trace(Inner, Found);
}

/// Neighbouring tokens that come of one invocation.
struct MacroCallFinder::Run {
  ir::MacroCall Call;
  const MacroInfo *Macro;
  Share First, Last;
  /// The first token of the latest argument.
  SourceLocation ArgumentStart;
  bool IsSound = true;

  /// Whether its own tokens are at both ends, and it shows each argument.
  bool isWhole() const {
    llvm::SmallDenseSet<unsigned> Shown;
    for (const ir::MacroCall::Argument &Use : Call.Arguments) Shown.insert(Use.Number);
    return IsSound && !First.Parameter && !Last.Parameter &&
           Shown.size() == Macro->getNumParams() &&
           First.Replaces.getBegin() == Macro->tokens().front().getLocation() &&
           Last.Replaces.getEnd() == Macro->tokens().back().getLocation();
  }
};

void MacroCallFinder::extend(Run &Open, const Share &Next, ir::TokenIndex Index) const {
  // Two copies in a row, or two arguments, could not be told apart once they have changed.
  Open.IsSound &= Next.Token != Open.First.Token;
  if (Next.Parameter && Open.Last.Parameter) {
    Open.IsSound &= Next.Parameter == Open.Last.Parameter && Next.InArgument != Open.ArgumentStart;
    if (Open.IsSound && !Open.First.Parameter) Open.Call.Arguments.back().Range.Last = Index;
  } else if (Next.Parameter) {
    Open.Call.Arguments.push_back({*Next.Parameter, {Index, Index}});
    Open.ArgumentStart = Next.InArgument;
  }
  Open.Call.Range.Last = Index;
  Open.Last = Next;
}

void MacroCallFinder::find(ArrayRef<SourceLocation> Locations, ir::Source &File) const {
  llvm::SmallMapVector<SourceLocation, Run, 4> Open;
  for (ir::TokenIndex Index = 0; Index <= Locations.size(); ++Index) {
    Shares Found;
    if (Index < Locations.size()) trace(Locations[Index], Found);
    Open.remove_if([&](auto &Entry) {
      if (Found.contains(Entry.first)) return false;
      if (Run &Ended = Entry.second; Ended.isWhole())
        File.MacroCalls.emplace(Ended.Call.Range.First, Ended.Call);
      return true;
    });
    for (const auto &[Start, Next] : Found) {
      const auto [Name, Macro] = Plain.lookup(Start);
      const auto [Entry, IsNew] =
          Open.insert({Start, {{Name.str(), {Index, Index}, {}}, Macro, Next, Next, {}}});
      if (!IsNew) extend(Entry->second, Next, Index);
      Entry->second.IsSound &= !File[Index].IsPainted && !File[Index].MustExpand;
    }
  }
}

} // namespace movenext
