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

std::optional<std::string> answerFunctionName(FunctionContext &C, const Stmt &Node,
                                              TokenIndex Where) {
  if (isFunctionBuiltin(Node)) return "static_cast<const char*>(" + C.nameLiteral() + ")";
  if (!isCurrentLocation(Node)) return std::nullopt;
  std::string &Name = C.Locations[Where];
  if (Name.empty()) {
    // The prologue is in the function itself, and a moved declaration keeps its line.
    Name = C.Fn.numbered("location");
    Text Definition = "static constexpr auto " + Name + " = std::source_location::current();";
    Definition.Pieces.front().Written = {Where, Where};
    C.Fn.Moved.push_back({ir::MovedDeclaration::Other, Definition, {}});
    C.NamesItself = true;
  }
  return "std::source_location(" + Name + ")";
}

namespace {

/// Visits the function's own code, in one instantiation.
class CallerNameScanner : public ConstDynamicRecursiveASTVisitor {
public:
  explicit CallerNameScanner(FunctionContext &Context) : C(Context) {}

  /// What to add to each call, by its closing bracket. Empty if that cannot be written.
  std::map<TokenIndex, std::string> Arguments;

  bool TraverseDecl(const Decl *D) override {
    return isa_and_nonnull<TagDecl>(D) || ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }
  bool TraverseLambdaExpr(const LambdaExpr *) override { return true; }

  bool VisitExpr(const Expr *E) override {
    if (isFunctionBuiltin(*E) || isCurrentLocation(*E)) {
      const TokenRange Range = C.range(E->getSourceRange());
      if (C.Fn.BodyRange.contains(Range.First))
        C.Code.replace(Range, answerFunctionName(C, *E, Range.First).value_or(""));
    } else if (const auto *Call = dyn_cast<CallExpr>(E); Call && !C.awaitOperand(*Call)) {
      addDefaults(*E, C.at(Call->getRParenLoc()));
    } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(E)) {
      if (!Construct->isStdInitListInitialization())
        addDefaults(*E, C.at(Construct->getParenOrBraceRange().getEnd()));
    }
    return true;
  }

private:
  FunctionContext &C;

  void addDefaults(const Expr &Call, TokenIndex Close) {
    if (!C.Fn.BodyRange.contains(Close) || !(C.Source.is(Close, ")") || C.Source.is(Close, "}")))
      return;
    llvm::SmallVector<const Expr *, 4> Defaults = defaultArgumentsOf(Call);
    while (!Defaults.empty() && !asksForFunctionName(*Defaults.back())) Defaults.pop_back();
    std::vector<std::string> Spelled;
    for (const Expr *Default : Defaults) Spelled.push_back(spellDefault(C, *Default, Close));
    std::string Added;
    if (!Spelled.empty() && !llvm::is_contained(Spelled, ""))
      Added = (C.Source.partner(Close) + 1 == Close || C.Source.is(Close - 1, ",") ? "" : ", ") +
              llvm::join(Spelled, ", ");
    // One text has to do for every instantiation.
    if (const auto [Known, IsNew] = Arguments.try_emplace(Close, Added); Known->second != Added)
      Known->second.clear();
  }
};

} // namespace

void scanCallerNames(FunctionContext &C) {
  CallerNameScanner Scanner(C);
  if (C.isOpen()) {
    Scanner.TraverseStmt(&C.Body);
  } else {
    for (const FunctionDecl *Instance : C.Instances) Scanner.TraverseStmt(writtenBody(*Instance));
  }
  for (const auto &[Close, Added] : Scanner.Arguments) {
    if (Added.empty()) continue;
    C.Code.edit(Close).Before = Added;
    C.CallsThatNameCaller.insert(Close);
  }
}

} // namespace movenext
