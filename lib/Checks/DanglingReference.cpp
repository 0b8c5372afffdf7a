// A task that keeps a reference to a temporary, or that is returned with a reference to a local.

#include "Checks.h"
#include "Loans.h"

namespace movenext {
using namespace clang;

void checkDanglingReference(Program &P, const Body &Function) {
  for (const Handover &Place : P.loans().handovers(Function)) {
    for (const Loan &Lent : Place.Loans) {
      if (Lent.IsIdle) continue;
      const std::string Borrower = quoted(*Lent.Borrower);
      const bool IsAwaitable = !bare(*Place.Task).getType()->isVoidType();
      std::string Text;
      if (Lent.What.Kind == Referent::Temporary)
        Text = "this temporary " + P.quoted(Lent.What.Type.getUnqualifiedType()) +
               " is destroyed at the end of the statement, but " + Borrower +
               (Lent.IsCertain ? " uses" : " may use") + " it later; " +
               (IsAwaitable ? "await the call in this statement, or " : "") +
               "let the callee own the value";
      else if (Lent.What.Kind == Referent::Local && Place.Kind == Handover::Returned)
        Text = "the returned task " + std::string(Lent.IsCertain ? "refers" : "may refer") +
               " to " + quoted(*Lent.What.Var) +
               ", which is destroyed when the function returns; await the task in an async "
               "function, or let it own the value";
      else
        continue;

      const SourceLocation Where = Lent.Argument.getBegin();
      const Warning Unsure = Lent.What.Kind == Referent::Temporary ? Warning::UncheckedTemporary
                                                                   : Warning::TaskOutlivesLocal;
      Finding &Found = Lent.IsCertain ? P.error(Where, Text) : P.warn(Unsure, Where, Text);
      Lent.explain(Found.mark(Lent.Argument));
    }
  }
}

} // namespace movenext
