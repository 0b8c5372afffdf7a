// What an error has done to the tree of each function. Clang keeps most broken expressions as
// `RecoveryExpr`, but drops some statements, and says nothing when the cause is a declaration that
// it has complained of already.

#include "Checks.h"

namespace movenext {
using namespace clang;
using ir::NoToken, ir::TokenIndex, ir::TokenRange;

/// Whether the block has code that is in none of its statements.
static bool lacksStatement(const Program &P, const CompoundStmt &Block) {
  const ir::Source &Source = P.File.Unit.File;
  const TokenRange Whole = P.File.Tokens.range(Block.getSourceRange());
  TokenIndex Next = Whole.First + 1;
  const auto IsEmptyUpTo = [&](TokenIndex End) {
    for (End = P.File.withAttributes(End); Next < End; ++Next)
      if (Source[Next].IsIdentifier || Source.is(Next, "return")) return false;
    return true;
  };
  for (const Stmt *Child : Block.body()) {
    const TokenRange Range = P.File.Tokens.range(Child->getSourceRange());
    if (Range.First == NoToken || Range.Last == NoToken || !IsEmptyUpTo(Range.First)) return true;
    Next = Range.Last + 1;
  }
  return Whole.Last == NoToken || !IsEmptyUpTo(Whole.Last);
}

static bool lacksParts(const Program &P, const Stmt &Node) {
  if (const auto *Block = dyn_cast<CompoundStmt>(&Node)) return lacksStatement(P, *Block);
  // An empty statement stands in for a branch that was dropped.
  if (isa<NullStmt>(Node)) return !isSpelled(Node.getBeginLoc(), ";", P.AST);
  return isa<RecoveryExpr>(Node);
}

bool isBroken(QualType Type) {
  if (Type.isNull()) return false;
  const Decl *Class = Type->getPointeeOrArrayElementType()->getAsTagDecl();
  return Type->containsErrors() || (Class && Class->isInvalidDecl()) ||
         (Type->isReferenceType() && isBroken(Type.getNonReferenceType()));
}

static bool isBrokenDecl(const Decl *D) {
  const auto *Var = dyn_cast<VarDecl>(D);
  return D->isInvalidDecl() || (Var && isBroken(Var->getType()));
}

static bool lacksInitialiser(const Program &P, const Decl *D) {
  const auto *Var = dyn_cast<VarDecl>(D);
  const TokenIndex Next = Var && !Var->hasInit() ? P.File.Tokens.at(Var->getEndLoc()) + 1 : NoToken;
  return llvm::any_of(NameList{"=", "{", "("},
                      [&](StringRef Opener) { return P.File.Unit.File.is(Next, Opener); });
}

/// Whether the frame's layout would rest on a type or a place that is not known.
static bool defiesBuilding(const Program &P, const Body &Function, const Stmt &Node) {
  if (const auto *Declaration = dyn_cast<DeclStmt>(&Node))
    return llvm::any_of(Declaration->decls(),
                        [&](const Decl *D) { return isBrokenDecl(D) || lacksInitialiser(P, D); });
  if (const auto *Goto = dyn_cast<GotoStmt>(&Node))
    return !Goto->getLabel()->getStmt() || !Function.has(*Goto->getLabel()->getStmt());
  // What stands in for a broken condition covers all that is in the parentheses.
  if (isa<RecoveryExpr>(Node) && isa<IfStmt, SwitchStmt, ForStmt>(Function.parent(Node))) {
    const TokenRange Range = P.File.Tokens.range(Node.getSourceRange());
    return llvm::any_of(P.File.Tokens.Awaits,
                        [&](TokenIndex Await) { return Range.contains(Await); });
  }
  const auto *E = dyn_cast<Expr>(&Node);
  return E && !E->containsErrors() && isBroken(E->getType());
}

/// After such an error, the tokens need not be what the tree says.
static bool isSyntaxError(const Finding &Found) {
  return Found.ID && Found.ID < diag::DIAG_START_AST;
}

void markErrors(AnalysedFile &File, const FindingLog &Findings) {
  for (const Finding &Found : Findings.All) {
    File.Faults.insert(File.Tokens.at(Found.Where));
    for (const Message &Note : Found.Notes)
      if (Found.Kind == Finding::FollowOn) File.Faults.insert(File.Tokens.at(Note.Where));
  }
}

void markDamage(Program &P) {
  markErrors(P.File, P.Findings);
  if (!P.AST.getDiagnostics().hasErrorOccurred()) return;
  for (const Finding &Found : P.Findings.All)
    if (isSyntaxError(Found)) P.File.Broken.insert(P.File.Tokens.at(Found.Where));
  for (const Body *Function : P.Bodies) {
    const auto Any = [&](auto Test) {
      return llvm::any_of(Function->Nodes, [&](const Stmt *Node) { return Test(*Node); });
    };
    const TokenIndex Key = P.tokensOf(*Function).First;
    const bool IsBroken = Function->Decl.isInvalidDecl() ||
                          llvm::any_of(Function->Decl.parameters(), isBrokenDecl) ||
                          Any([&](const Stmt &Node) { return defiesBuilding(P, *Function, Node); });
    if (IsBroken) P.File.Broken.insert(Key);
    if (IsBroken || Any([&](const Stmt &Node) { return lacksParts(P, Node); }))
      P.File.Faults.insert(Key);
  }
}

bool hasLostUse(const Program &P, const Body &Function, const ValueDecl &Var) {
  if (!P.isFaulty(Function) || !Var.getIdentifier()) return false;
  llvm::DenseSet<TokenIndex> Seen = {P.File.Tokens.at(Var.getLocation())};
  for (const DeclRefExpr *Use : Function.uses(Var))
    if (!isa_and_nonnull<RecoveryExpr>(Function.consumer(*Use)))
      Seen.insert(P.File.Tokens.at(Use->getLocation()));
  const TokenRange Tokens = P.tokensOf(Function);
  for (TokenIndex Index = Tokens.First; Index < Tokens.Last && Tokens.Last != NoToken; ++Index)
    if (P.File.Unit.File.is(Index, Var.getName()) && !Seen.contains(Index)) return true;
  return false;
}

} // namespace movenext
