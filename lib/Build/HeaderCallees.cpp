// A header is lowered on its own, perhaps with other options, so a file that includes it cannot
// know whether a function has a companion, nor that companion's edition. The two meet in a macro,
// whose name each works out from the declaration:
//
//   #define MOVENEXT_f_1a2b3c4d make_f_machine_9f8e7d6c      in the header, if it has one
//   #define MOVENEXT_f_1a2b3c4d f                            before a caller, if it is not defined
//
// The caller's awaiter takes the machine or the task.

#include "HeaderCallees.h"

#include "Analysis/Disposal.h"
#include "Analysis/Linkage.h"
#include "Signature.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

namespace movenext {
using namespace clang;
namespace {

/// The names of a shared caller list the editions of all the headers' machines inside it.
constexpr size_t MaxCallsInShared = 64;

/// A machine may be inside another only if the two agree on exceptions and backtraces.
std::string macroFor(const FunctionDecl &Written, const ir::Function &LoweredLike) {
  const SourceManager &SM = Written.getASTContext().getSourceManager();
  const std::string Key = llvm::formatv(
      "{0} {1} {2} {3} {4} {5}", Written.getQualifiedNameAsString(),
      Written.getType().getAsString(), SM.getExpansionLineNumber(Written.getLocation()),
      SM.getExpansionColumnNumber(Written.getLocation()), LoweredLike.HasExceptions,
      LoweredLike.HasBacktrace);
  return llvm::formatv("MOVENEXT_{0}_{1:x-8}", StringRef(LoweredLike.Name).trim('_'),
                       static_cast<uint32_t>(llvm::xxh3_64bits(Key)));
}

const FunctionDecl *writtenDefinition(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return (Pattern ? Pattern : &Function)->getDefinition();
}

/// Why a header keeps the companion to itself, or null.
const char *whyNotOffered(const FunctionDecl &Written) {
  if (Written.getLocation().isMacroID()) return "a macro in a header gives it its name";
  if (Written.getQualifier()) return "it is defined outside its class or namespace, in a header";
  if (Written.getParentFunctionOrMethod()) return "it is a member of a local class";
  if (Written.isTemplated() && hasIdentity(Written))
    return "it is a template with statics, local types or lambdas";
  return nullptr;
}

struct Size {
  size_t Tokens = 0, Awaits = 0, Calls = 0;
};

/// Roughly what a copy of a body amounts to, if all that it awaits is fused and copied into it.
class Estimator : ConstDynamicRecursiveASTVisitor {
public:
  Size of(const FunctionDecl &Function) {
    if (const auto [Found, IsNew] = Known.try_emplace(&Function); !IsNew) return Found->second;
    const Size Outer = std::exchange(Sum, {});
    AST = &Function.getASTContext();
    TraverseStmt(writtenBody(Function));
    return Known[&Function] = std::exchange(Sum, Outer);
  }

private:
  const ASTContext *AST = nullptr;
  llvm::DenseMap<const FunctionDecl *, Size> Known;
  Size Sum;

  bool VisitStmt(const Stmt *Node) override {
    Sum.Tokens += !isa<ImplicitCastExpr, FullExpr>(Node);
    const Expr *Operand = awaitOperand(*Node, *AST);
    if (!Operand) return true;
    const auto *Call = dyn_cast<CallExpr>(Operand->IgnoreUnlessSpelledInSource());
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    const Size Inner = Callee && isAsync(*Callee) && Callee->hasBody() ? of(*Callee) : Size{0, 1};
    const auto Add = [](size_t &To, size_t More) { To = std::min<size_t>(To + More, 1 << 20); };
    Add(Sum.Tokens, Inner.Tokens);
    Add(Sum.Awaits, Inner.Awaits);
    Add(Sum.Calls, Inner.Calls + (Inner.Tokens != 0));
    return true;
  }
};

/// A template's companion is the lowering for variables without `dispose_async`.
bool hasDisposable(Sema &S, const FunctionDecl &Instance) {
  struct Finder : ConstDynamicRecursiveASTVisitor {
    explicit Finder(Sema &S) : S(S) {}
    Sema &S;
    bool VisitVarDecl(const VarDecl *Var) override {
      return !mayBeDisposed(*Var) || !isDisposable(S, Var->getType());
    }
  } Variables(S);
  return !Variables.TraverseStmt(writtenBody(Instance)) ||
         !llvm::all_of(Instance.getDefinition()->parameters(),
                       [&](const ParmVarDecl *Var) { return Variables.VisitVarDecl(Var); });
}

} // namespace

void offerCompanion(FunctionContext &C) {
  if (!C.File.IsHeader || C.Fn.IsDisposing || whyNotOffered(C.Decl)) return;
  auto &Companion = C.Fn.Companion;
  if (C.Decl.isTemplated()) {
    // A class in any file may befriend a template, which gives its companion no rights. So the stub
    // keeps the body, and the copy must not repeat a definition of a macro.
    if (llvm::any_of(C.Fn.Directives, [](StringRef Line) {
          return Line.contains("define ") || Line.contains("undef") || Line.contains("__COUNTER__");
        }))
      return;
    Companion.IsCopy = true;
    // An explicit instantiation of the class passes over a member template.
    if (!C.Decl.getDescribedFunctionTemplate())
      Companion.BeforeName = "template <class = void> " + Companion.BeforeName;
  }
  Companion.Macro = macroFor(C.Decl, C.Fn);
}

ir::Function *findHeaderCallee(FunctionContext &C, const FunctionDecl &Callee) {
  const FunctionDecl *Written = writtenDefinition(Callee);
  if (!Written || !isAsync(*Written) || !Written->getIdentifier() || !writtenBody(*Written) ||
      C.File.Tokens.isInMainFile(Written->getLocation()))
    return nullptr;
  ir::Function Found;
  Found.Name = Written->getName();
  Found.HasExceptions = C.Fn.HasExceptions;
  Found.HasBacktrace = C.Fn.HasBacktrace;
  const std::string Macro = macroFor(*Written, Found);
  const auto [Entry, IsNew] = C.File.Unit.HeaderCallees.try_emplace(Macro, std::move(Found));
  ir::Function &Fn = Entry->second;
  if (!IsNew) return &Fn;

  Fn.IsInHeader = true;
  Fn.Companion.Name = Macro;
  const char *Reason = whyNotFusible(*Written);
  if (!Reason) Reason = whyNotOffered(*Written);
  if (Reason) Fn.Companion.Obstacle = Reason;
  const Size Estimate = Estimator().of(*Written);
  Fn.Copied = {Estimate.Tokens, Estimate.Awaits, /*RestsOnHeader=*/true};
  Fn.StartsOnStack = true;
  return &Fn;
}

const char *headerObstacle(const FunctionContext &C, const FunctionDecl &Callee) {
  const FunctionDecl &Written = *writtenDefinition(Callee);
  if (!C.File.AST.getSourceManager().isBeforeInTranslationUnit(
          Written.getLocation(), C.File.Tokens.location(C.Range.First)))
    return "its header is included after the caller";
  if (C.Fn.IsShared && Estimator().of(Written).Calls > MaxCallsInShared)
    return "it makes too many calls for an inline caller";
  if (!Written.isTemplated()) return nullptr;
  if (Callee.getTemplateSpecializationKind() != TSK_ImplicitInstantiation || !Callee.hasBody())
    return "it has an explicit specialisation or instantiation";
  if (llvm::any_of(Callee.redecls(), std::mem_fn(&Decl::getFriendObjectKind)))
    return "it is a friend";
  if (hasDisposable(C.File.Sema, Callee)) return "this instantiation disposes of a variable";
  return nullptr;
}

} // namespace movenext
