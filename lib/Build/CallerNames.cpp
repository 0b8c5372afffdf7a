#include "CallerNames.h"

#include "Analysis/Types.h"
#include "Analysis/Usage.h"
#include "Spelling.h"

namespace movenext {
using namespace clang;
using ir::NoToken, ir::Text, ir::TokenIndex, ir::TokenRange;

static bool isFunctionBuiltin(const Stmt &Node) {
  const auto *Builtin = dyn_cast<SourceLocExpr>(&Node);
  return Builtin && Builtin->getIdentKind() == SourceLocIdentKind::Function;
}

static bool isCurrentLocation(const Stmt &Node) {
  const auto *Call = dyn_cast<CallExpr>(&Node);
  const auto *Callee = Call ? dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee()) : nullptr;
  return Callee && Callee->getIdentifier() && Callee->getName() == "current" &&
         Callee->getParent()->isInStdNamespace() &&
         isStdClass(Call->getType(), {"source_location"});
}

bool asksForFunctionName(const Stmt &Code) {
  return isFunctionBuiltin(Code) || isCurrentLocation(Code) ||
         (!isa<LambdaExpr>(Code) && llvm::any_of(Code.children(), [](const Stmt *Part) {
           return Part && asksForFunctionName(*Part);
         }));
}

static std::string nameLiteral(const FunctionDecl &Function) {
  std::string Literal = "\"";
  llvm::raw_string_ostream(Literal).write_escaped(Function.getNameAsString()) << '"';
  return Literal;
}

std::optional<std::string> CallerNames::answer(const Stmt &Node, TokenIndex Where) {
  if (isFunctionBuiltin(Node)) return "static_cast<const char*>(" + nameLiteral(C.Decl) + ")";
  if (!isCurrentLocation(Node)) return std::nullopt;
  std::string &Name = Locations[Where];
  if (Name.empty()) {
    // The prologue is in the function itself, and a moved declaration keeps its line.
    Name = C.Fn.numbered("location");
    Text Definition = "static constexpr auto " + Name + " = std::source_location::current();";
    Definition.Pieces.front().Written = {Where, Where};
    C.Fn.Moved.push_back({ir::MovedDeclaration::Other, Definition, {}});
  }
  return "std::source_location(" + Name + ")";
}

/// Visits the function's own code, in one instantiation.
class CallerNames::Scanner : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Scanner(CallerNames &Names) : Names(Names), C(Names.C) {}

  /// What to add to each call, by its closing bracket. Empty if that cannot be written.
  std::map<TokenIndex, std::string> Arguments;

  bool TraverseDecl(const Decl *D) override {
    return isa_and_nonnull<TagDecl>(D) || ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }
  bool TraverseLambdaExpr(const LambdaExpr *Lambda) override {
    return llvm::all_of(Lambda->capture_inits(),
                        [&](const Expr *Init) { return TraverseStmt(Init); });
  }

  bool VisitExpr(const Expr *E) override {
    if (isFunctionBuiltin(*E) || isCurrentLocation(*E)) {
      const TokenRange Range = C.range(E->getSourceRange());
      if (C.Fn.BodyRange.contains(Range.First))
        C.Code.replace(Range, Names.answer(*E, Range.First).value_or(""));
    } else if (const auto *Call = dyn_cast<CallExpr>(E); Call && !C.awaitOperand(*Call)) {
      addDefaults(*E, C.at(Call->getRParenLoc()));
    } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(E)) {
      if (!Construct->isStdInitListInitialization())
        addDefaults(*E, C.at(Construct->getParenOrBraceRange().getEnd()));
    }
    return true;
  }

  /// `assert` and its like may name `move_next`, so that they need not be expanded.
  bool VisitPredefinedExpr(const PredefinedExpr *Name) override {
    const bool IsPretty = Name->getIdentKind() == PredefinedIdentKind::PrettyFunction;
    if (IsPretty && C.File.AST.getSourceManager().isInSystemMacro(Name->getLocation())) return true;
    if (IsPretty && Names.PrettyName.empty()) {
      Names.PrettyName = C.Fn.Namer->unique("function_name");
      C.Fn.Moved.push_back({ir::MovedDeclaration::Other,
                            "static const auto& " + Names.PrettyName + " = __PRETTY_FUNCTION__;",
                            {}});
    }
    C.Code.edit(C.at(Name->getLocation())).Instead =
        IsPretty ? Names.PrettyName : nameLiteral(C.Decl);
    return true;
  }

private:
  CallerNames &Names;
  FunctionContext &C;

  void addDefaults(const Expr &Call, TokenIndex Close) {
    if (!C.Fn.BodyRange.contains(Close) || !(C.Source.is(Close, ")") || C.Source.is(Close, "}")))
      return;
    llvm::SmallVector<const Expr *, 4> Defaults = defaultArgumentsOf(Call);
    while (!Defaults.empty() && !asksForFunctionName(*Defaults.back())) Defaults.pop_back();
    std::vector<std::string> Spelled;
    for (const Expr *Default : Defaults)
      Spelled.push_back(spellDefault(C, Names, *Default, Close).Code);
    std::string Added;
    if (!Spelled.empty() && !llvm::is_contained(Spelled, ""))
      Added = (C.Source.partner(Close) + 1 == Close || C.Source.is(Close - 1, ",") ? "" : ", ") +
              llvm::join(Spelled, ", ");
    // One text has to do for every instantiation.
    if (const auto [Known, IsNew] = Arguments.try_emplace(Close, Added); Known->second != Added)
      Known->second.clear();
  }
};

CallerNames::CallerNames(FunctionContext &Context) : C(Context) {
  Scanner Scan(*this);
  for (const FunctionDecl *Body : C.knownBodies()) Scan.TraverseStmt(writtenBody(*Body));
  for (const auto &[Close, Added] : Scan.Arguments) {
    if (Added.empty()) continue;
    C.Code.edit(Close).Before = Added;
    Spelled.insert(Close);
  }
}

bool CallerNames::takeBack(TokenIndex Close) {
  if (!Spelled.erase(Close)) return false;
  C.Code.edit(Close).Before = {};
  return true;
}

} // namespace movenext
