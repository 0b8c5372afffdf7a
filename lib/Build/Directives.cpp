// The body is printed without its conditional directives, and without the text that they left out.
// The compiler that builds the output could judge a condition differently, so the stub repeats each
// one, with an `#error` on every side but the one that was lowered.

#include "Signature.h"

namespace movenext {
using Directive = TokenMap::Directive;

void buildDirectives(FunctionContext &C) {
  if (C.Outer) return;
  const char *const OtherSide =
      "#error \"movenext lowered the other side of this condition; give it the compiler's flags\"";
  const unsigned Begin = C.Source[C.Fn.Range.First].Begin, End = C.Source[C.Fn.Range.Last].End;
  const std::vector<Directive> &All = C.File.Tokens.Directives;
  std::vector<std::string> &Lines = C.Fn.Directives;
  struct Group {
    bool HasTaken = false, EndsInElse = false;
  };
  std::vector<Group> Open;
  bool DefinesMacros = false, IsBalanced = true;

  for (auto Next = llvm::partition_point(All, [&](const Directive &D) { return D.Offset < Begin; });
       Next != All.end() && Next->Offset < End && IsBalanced; ++Next) {
    if (Next->Kind ==
        Directive::Counter) { // The body has the number, so the counter must step here.
      Lines.insert(Lines.end(), {"#if __COUNTER__", "#endif"});
      continue;
    }
    const llvm::StringRef Text = C.Source.directiveAt(Next->Offset);
    if (Next->Kind == Directive::Include)
      return C.File.error(C.Fn.BodyRange.First, "an async function cannot contain '" + Text + "'");
    if (Next->Kind == Directive::If) Open.emplace_back();
    if (Next->Kind == Directive::Definition) {
      DefinesMacros = true;
      Lines.push_back(Text.str());
    } else if (Open.empty()) {
      IsBalanced = false;
    } else if (Next->Kind == Directive::Endif) {
      if (Open.back().HasTaken && !Open.back().EndsInElse)
        Lines.insert(Lines.end(), {"#else", OtherSide});
      Lines.emplace_back("#endif");
      Open.pop_back();
    } else if (!Open.back().HasTaken) {
      Lines.push_back(Text.str());
      if (!Next->IsTaken) Lines.emplace_back(OtherSide);
      Open.back() = {Next->IsTaken, Text.drop_front().ltrim().starts_with("else")};
    }
  }
  if (!IsBalanced || !Open.empty())
    C.File.error(C.Fn.Range.First,
                 "an #if that starts or ends inside an async function must do both");

  // Definitions move to the top of the stub, so no macro can be trusted to mean the same below.
  if (DefinesMacros)
    for (ir::TokenIndex Index = C.Fn.Range.First; Index <= C.Fn.Range.Last; ++Index)
      C.File.Unit.File.Tokens[Index].MustExpand = true;
}

} // namespace movenext
