#include "ElementLambdas.h"
#include "movenext/IR/Runtime.h"

namespace movenext {
using namespace clang;
using ir::Text, ir::TokenIndex, ir::TokenRange;

static std::map<TokenIndex, const NamedDecl *> unexpandedPacks(const FunctionContext &C,
                                                               const LambdaExpr &Lambda) {
  llvm::SmallVector<UnexpandedParameterPack, 4> Found;
  C.File.Sema.collectUnexpandedParameterPacks(const_cast<LambdaExpr *>(&Lambda), Found);
  std::map<TokenIndex, const NamedDecl *> Packs;
  for (const auto &[Pack, Location] : Found) {
    const auto *Type = dyn_cast<const TemplateTypeParmType *>(Pack);
    Packs[C.at(Location)] = Type ? Type->getDecl() : dyn_cast<NamedDecl *>(Pack);
  }
  for (const LambdaCapture &Capture : Lambda.explicit_captures())
    if (Capture.capturesVariable() && !Lambda.isInitCapture(&Capture) &&
        !Capture.isPackExpansion() && Capture.getCapturedVar()->isParameterPack())
      Packs[C.at(Capture.getLocation())] = Capture.getCapturedVar();
  std::erase_if(Packs, [&](const auto &Entry) {
    return !Entry.second || C.Unit.Elements.contains(Entry.first);
  });
  return Packs;
}

ElementWrapper wrapForElement(FunctionContext &C, const LambdaExpr &Lambda) {
  if (!Lambda.containsUnexpandedParameterPack()) return {};
  ElementWrapper Wrapper;
  Text Parameters, Definitions, Arguments;
  std::map<std::pair<const NamedDecl *, bool>, std::string> Names;
  for (const auto &[Where, Pack] : unexpandedPacks(C, Lambda)) {
    if (isa<TemplateTemplateParmDecl>(Pack))
      C.File.error(Where, "cannot lower a lambda that names one element of a pack of templates");
    const bool IsDecltype = C.Source.is(Where - 2, "decltype") && C.Source.is(Where + 1, ")");
    const TokenRange Range =
        IsDecltype ? TokenRange{Where - 2, Where + 1} : TokenRange{Where, Where};
    const Text Written = C.Code.text(Range);
    const std::string Stem = C.Source[Where].Spelling.rtrim('_').str();
    std::string &Name = Names[{Pack, IsDecltype}];
    if (Name.empty()) {
      Name = C.Fn.Namer->unique(Stem + (IsDecltype ? "_element_type" : "_element"));
      const char *Comma = Parameters.empty() ? "" : ", ";
      if (isa<VarDecl, BindingDecl>(Pack) && !IsDecltype) {
        Parameters += Comma + ("auto& " + Name);
        Arguments += Comma + Written;
      } else {
        const std::string Tag = C.Fn.Namer->unique(Stem + "_tag");
        const bool IsType = IsDecltype || isa<TypeDecl>(Pack);
        Parameters += Comma + ("[[maybe_unused]] auto " + Tag);
        Definitions += IsType
                           ? "using " + Name + " = typename decltype(" + Tag + ")::type; "
                           : "static constexpr auto " + Name + " = decltype(" + Tag + ")::value; ";
        Arguments += Comma + (IsType ? runtime::Found + "<" + Written + ">{}"
                                     : runtime::Constant + "<" + Written + ">{}");
      }
    }
    C.Unit.Elements[Where] = {Name, C.Code.text({Where, Where})};
    Wrapper.Packs.push_back(Where);
    Wrapper.Renames.emplace_back(Range, Name);
  }
  if (Names.empty()) return {};
  Wrapper.rename(C.Code);
  Wrapper.Before =
      (canCapture(Lambda) ? "[&](" : "[](") + Parameters + ") { " + Definitions + "return ";
  Wrapper.After = "; }";
  Wrapper.Call = "(" + Arguments + ")";
  return Wrapper;
}

void ElementWrapper::rename(Rewrites &In) const {
  for (const auto &[Range, Name] : Renames) In.edit(Range.First) = {{}, {}, Name, Range.Last};
}

Pack firstPack(FunctionContext &C, const Expr &Pattern) {
  llvm::SmallVector<UnexpandedParameterPack, 2> Packs;
  C.File.Sema.collectUnexpandedParameterPacks(const_cast<Expr *>(&Pattern), Packs);
  const TokenIndex Where = C.at(Packs.front().second);
  const auto Renamed = C.Unit.Elements.find(Where);
  return {Renamed == C.Unit.Elements.end() ? C.Code.text({Where, Where}) : Renamed->second.Pack,
          isa<const TemplateTypeParmType *>(Packs.front().first)};
}

bool canCapture(const LambdaExpr &Lambda) {
  const DeclContext *Scope = Lambda.getLambdaClass()->getDeclContext();
  return Scope->isFunctionOrMethod() || Scope->isRecord();
}

} // namespace movenext
