// A variable becomes a field only if an await follows in its scope, and something still needs it
// then. Any other stays on the stack, and the states pass closes its scope before that await.

#include "Fields.h"
#include "Positions.h"
#include "movenext/Passes/Passes.h"

namespace movenext {
using namespace ir;
namespace {

constexpr unsigned Never = ~0U;

/// What comes after a statement in its block.
struct Future {
  unsigned Resume = Never; ///< The next statement with an await in it.
  unsigned Barrier =
      Never; ///< The next label, `static` or `using`, which no added brace may enclose.
};

class Hoister {
public:
  explicit Hoister(Function &Fn) : Fn(Fn), Where(*Fn.Body) {}

  std::vector<Lifetime> run() {
    visit(*Fn.Body);
    llvm::sort(Fields, [](const Lifetime &A, const Lifetime &B) { return A.First < B.First; });
    return std::move(Fields);
  }

private:
  Function &Fn;
  Positions Where;
  std::vector<Lifetime> Fields;

  const char *reasonToHoist(const Stmt &Declare, Future After, unsigned End) const {
    const Variable &Var = *Declare.Var;
    if (Var.Role == Variable::Static) return nullptr;
    if (Var.Role == Variable::Awaiter) return "holds what is awaited";
    if (After.Resume <= Where.lastUse(Var) && !Where.hasEnd(Var)) return "is used after an await";
    if (After.Resume <= End) {
      if (Where.hasEnd(Var)) return "belongs to an expression that awaits";
      if (Var.HasDestructor) return "is destroyed after an await";
      if (Var.Escapes) return "may be reached through its address after an await";
      if (After.Barrier <= End)
        return "shares its scope with an await and a label, static or using";
    }
    if (Where.hasEnd(Var) && After.Barrier <= End)
      return "belongs to a condition that a jump passes";
    if (Declare.IsDeferred) return "is built on only some paths";
    // Only a field can be destroyed before a variable that is declared after it.
    if (Where.hasEnd(Var) && Var.HasDestructor) return "ends with its full expression";
    return nullptr;
  }

  void visit(const Stmt &Statement) {
    for (const Stmt *Child : Statement.Children) visit(*Child);
    if (Statement.Kind != Stmt::Block) return;
    Future After;
    for (const Stmt *Child : llvm::reverse(Statement.Children)) {
      const Positions::Span Span = Where.of(*Child);
      if (Child->Kind == Stmt::Declare) {
        Variable &Var = *Child->Var;
        const unsigned End = Where.hasEnd(Var) ? Where.lastUse(Var) : Where.of(Statement).Last;
        if (const char *Reason = reasonToHoist(*Child, After, End))
          hoist({&Var, Span.First, End}, Reason);
        if (Var.Role == Variable::Static) After.Barrier = Span.First;
        if (Var.IsThreadLocal && After.Resume <= Where.lastUse(Var))
          Fn.Errors.push_back({Var.Where, "the thread that resumes the function would not have "
                                          "built this thread_local; declare it after the await, or "
                                          "outside the function"});
      }
      if (Span.Resumes) After.Resume = Span.First;
      if (Span.isJumpedInto() || Child->OpensScope) After.Barrier = Span.First;
    }
  }

  void hoist(Lifetime Field, const char *Reason) {
    Field.Var->IsField = true;
    Field.Var->Reason = Reason;
    if (!Field.Var->Refusal.empty()) Fn.Errors.push_back({Field.Var->Where, Field.Var->Refusal});
    Fields.push_back(Field);
  }
};

} // namespace

void hoistVariables(Function &Fn) {
  for (Variable &Var : Fn.Variables) {
    if (!Var.isFromStub() && !Var.Element) continue;
    Var.IsField = true;
    Var.Reason = Var.Element ? "belongs to a pack expansion that awaits" : "comes from the caller";
  }
  const std::vector<Lifetime> Fields = Hoister(Fn).run();
  nameFields(Fn);
  nameTypes(Fn, Fields);
  layOutFields(Fn, Fields);
}

} // namespace movenext
