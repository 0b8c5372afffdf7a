#include "movenext/IR/Function.h"

#include "movenext/IR/Runtime.h"

#include "llvm/ADT/Twine.h"

namespace movenext::ir {

std::string Names::unique(const llvm::Twine &Wanted) {
  const std::string Stem = Wanted.str();
  std::string Name = Stem;
  while (!Taken.insert(Name).second) {
    // Two underscores in a row would make the name a reserved one.
    const char *Separator = llvm::StringRef(Stem).ends_with("_") ? "" : "_";
    Name = Stem + Separator + std::to_string(++Suffixes[Stem]);
  }
  return Name;
}

std::string Function::withEdition(const std::string &Stem) const {
  if (Edition.empty()) return Stem;
  std::string Whole = Stem.empty() ? Edition : Stem + "_" + Edition;
  for (const std::string &Macro : HeaderEditions)
    Whole = (llvm::Twine(runtime::JoinNames) + "(" + Whole + ", " + Macro + ")").str();
  return Whole;
}

std::string Function::editionNumber() const {
  return HeaderEditions.empty() ? "0x" + Edition : runtime::NumberOf + "(" + withEdition("") + ")";
}

std::string Function::numbered(llvm::StringRef Stem) {
  return Namer->unique(Stem + llvm::Twine(Counters[Stem]++));
}

std::string Function::privateName(const llvm::Twine &Wanted) {
  std::string Name = Wanted.str();
  if (!Namer->isTaken(Name) && PrivateNames.insert(Name).second) return Name;
  Namer->reserve(Name);
  return Namer->unique(Name);
}

std::string Function::privateNumbered(llvm::StringRef Stem) {
  return privateName(Stem + llvm::Twine(Counters[Stem]++));
}

Variable &Function::addVariable(enum Variable::Role Role, std::string VariableName) {
  return Variables.emplace_back(Role, *this, std::move(VariableName));
}

Variable &Function::addScalar(llvm::StringRef Stem, llvm::StringRef Type) {
  Variable &Var = addVariable(Variable::Temporary, numbered(Stem));
  Var.Type = Type;
  Var.IsAssignable = true;
  Var.HasDestructor = false;
  return Var;
}

Expr &Function::addWrapper(const Text &Before, Expr &Inner, const Text &After) {
  Expr &Node = addExpr(Before + Text::operand(0) + After, Inner.Range);
  Node.Operands = {&Inner};
  Node.Under = Inner.Under;
  Node.summarise();
  return Node;
}

Stmt &Function::addStmt(enum Stmt::Kind Kind, TokenRange Where, Text Code) {
  Stmt &Statement = Stmts.emplace_back(Kind, Where);
  Statement.Code = std::move(Code);
  return Statement;
}

Stmt &Function::addBlock(TokenRange Where, std::vector<Stmt *> Children) {
  Stmt &Block = addStmt(Stmt::Block, Where);
  Block.Children = std::move(Children);
  return Block;
}

Stmt &Function::addIf(TokenRange Where, Expr &Condition, std::vector<Stmt *> Then) {
  Stmt &If = addStmt(Stmt::If, Where, "if");
  If.Value = &Condition;
  If.Children = {&addBlock(Where, std::move(Then))};
  return If;
}

Stmt &Function::addDeclare(TokenRange Where, Variable &Var, InitStyle Style, Text Init) {
  Stmt &Declare = addStmt(Stmt::Declare, Where);
  Declare.Var = &Var;
  Declare.Style = Style;
  if (Style != InitStyle::None) Declare.Value = &addExpr(std::move(Init), Where);
  if (Var.Where == NoToken) Var.Where = Where.First;
  return Declare;
}

} // namespace movenext::ir
