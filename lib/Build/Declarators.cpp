#include "Declarators.h"

namespace movenext {
using namespace clang;
using ir::InitStyle, ir::NoToken, ir::TokenIndex, ir::TokenRange;

TokenIndex endOfAttribute(const ir::Source &Source, TokenIndex First) {
  if (Source.is(First, "[") && Source.is(First + 1, "[")) return Source.partner(First);
  const bool IsKeyword = llvm::is_contained(
      {"alignas", "_Alignas", "__attribute__", "__attribute", "asm", "__asm", "__asm__"},
      Source[First].Spelling);
  return IsKeyword ? Source.partner(First + 1) : NoToken;
}

/// Widens the name to the whole declarator, from the innermost part outwards.
static void addDeclaratorParts(const Definition &C, WrittenVariable &Written) {
  TokenRange &Whole = Written.Declarator = Written.Name;
  const auto Cover = [&](SourceRange Part) {
    const TokenRange Tokens = C.range(Part);
    Whole = {std::min(Whole.First, Tokens.First), std::max(Whole.Last, Tokens.Last)};
  };
  for (TypeLoc Part = Written.Var->getTypeSourceInfo()->getTypeLoc(); Part;
       Part = Part.getNextTypeLoc()) {
    if (Part.getAs<QualifiedTypeLoc>() || Part.getAs<AttributedTypeLoc>() ||
        Part.getAs<MacroQualifiedTypeLoc>() || Part.getAs<AdjustedTypeLoc>())
      continue;
    if (const auto Function = Part.getAs<FunctionTypeLoc>()) {
      Cover({Function.getLParenLoc(), Function.getEndLoc()});
      const auto *Prototype = dyn_cast<FunctionProtoType>(Function.getTypePtr());
      if (Prototype && Prototype->hasTrailingReturn()) break;
      Cover({Function.getLParenLoc(), Function.getLocalRangeEnd()});
      continue;
    }
    if (!isa<PointerType, ReferenceType, MemberPointerType, ArrayType, ParenType>(
            Part.getTypePtr()))
      break;
    Cover(Part.getLocalSourceRange());
    if (const auto Open = Part.getAs<IncompleteArrayTypeLoc>();
        Open && Written.Var->getType()->isArrayType() && Written.OpenBound == NoToken)
      Written.OpenBound = C.at(Open.getRBracketLoc());
  }
}

WrittenVariable locateVariable(const Definition &C, const VarDecl &Var, TokenRange Range,
                               const WrittenVariable *Previous) {
  const ir::Source &Source = C.Source;
  const TokenIndex Name = C.at(Var.getLocation());
  WrittenVariable Written{
      &Var, {}, {}, {}, {Name, isa<DecompositionDecl>(Var) ? Source.partner(Name) : Name}};
  addDeclaratorParts(C, Written);
  TokenRange &Declarator = Written.Declarator, &Named = Written.Name;
  while (Declarator.contains(Named.First - 1) && Source.is(Named.First - 1, "(") &&
         Source.is(Named.Last + 1, ")"))
    Named = {Named.First - 1, Named.Last + 1};
  if (Previous)
    Declarator.First =
        (Previous->Style == InitStyle::None ? Previous->Declarator : Previous->Init).Last + 2;
  Written.Specifiers =
      Previous ? Previous->Specifiers : TokenRange{Range.First, Declarator.First - 1};

  const auto IsOneOf = [&](TokenIndex Index, std::initializer_list<StringRef> Spellings) {
    return llvm::is_contained(Spellings, Source[Index].Spelling);
  };
  TokenIndex Next = Declarator.Last + 1;
  for (; Next <= Range.Last && !IsOneOf(Next, {"=", "(", "{", ",", ";"}); ++Next)
    if (const TokenIndex Last = endOfAttribute(Source, Next); Last != NoToken) Next = Last;
  Declarator.Last = Next - 1;
  if (Next > Range.Last || IsOneOf(Next, {",", ";"})) return Written;
  if (!Source.is(Next, "=")) {
    Written.Style = InitStyle::Direct;
    Written.Init = {Next, Source.partner(Next)};
    return Written;
  }

  // A comma may stand between template arguments, and Clang's end may leave out a closing bracket.
  Written.Style = Source.is(Next + 1, "{") ? InitStyle::CopyList : InitStyle::Copy;
  const TokenIndex Covered = C.at(Var.getInit()->getEndLoc());
  TokenIndex End = Next + 1;
  for (; End <= Range.Last &&
         ((Range.contains(Covered) && End <= Covered) || !IsOneOf(End, {",", ";"}));
       ++End)
    if (IsOneOf(End, {"(", "[", "{"})) End = Source.partner(End);
  Written.Init = {Next + 1, End - 1};
  return Written;
}

} // namespace movenext
