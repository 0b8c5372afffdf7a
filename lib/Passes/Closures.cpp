// A lambda in `move_next` would capture the machine, and not a field. So another goes around it,
// and binds each name first. One that hoisting has moved to the prologue is given them as
// arguments:
//
//   [n] { return n; }       [&, &n = n] { return [n] { return n; }; }()
//                           make_lambda0(n)

#include "Workarounds.h"
#include "movenext/Passes/Passes.h"

namespace movenext {
using namespace ir;

static void callFactory(const Function &Fn, Lambda &Lam) {
  Lam.IsInClass = workaround::needsFactoryClass(Fn);
  Lam.Before = Lam.Factory + (Lam.IsInClass ? "::factory()(" : "(");
  for (Variable *Var : Lam.Uses) {
    const char *Dots = Var->IsPack ? "..." : "";
    Lam.Before += (Var == Lam.Uses.front() ? "" : ", ") + Text::use(*Var) + Dots;
    Lam.ParameterTypes.push_back(workaround::deducesParameter(Fn, Lam, *Var)
                                     ? "auto&"
                                     : workaround::factoryParameter(Fn, *Var) + Dots);
  }
  Lam.After = ")";
}

static bool needsBinding(const Variable &Var) {
  const bool IsPlainLocal =
      !Var.IsField && Var.Role != Variable::Binding && Var.StorageName.empty();
  return !IsPlainLocal && !Var.IsThis && !Var.IsPack;
}

static void bindNames(Lambda &Lam) {
  Text Bindings;
  for (Variable *Var : Lam.Uses)
    if (needsBinding(*Var)) Bindings += ", &" + Var->Name + " = " + Text::use(*Var);
  if (Bindings.empty()) return;
  Lam.Before = "[&" + Bindings + "] { return ";
  Lam.After = "; }()";
}

/// Unlike a capture, a declaration hides the name from its own initialiser, hence the two steps.
static void declareNames(Function &Fn, Lambda &Block) {
  Text Outer, Inner;
  for (Variable *Var : Block.Uses) {
    if (!needsBinding(*Var)) continue;
    const std::string Step = Fn.Namer->unique(llvm::StringRef(Var->Name).rtrim('_') + "_ref");
    Outer += "auto& " + Step + " = " + Text::use(*Var) + "; ";
    Inner += "[[maybe_unused]] auto& " + Var->Name + " = " + Step + "; ";
  }
  if (Outer.empty()) return;
  Block.Before = "{ " + Outer + "{ " + Inner;
  Block.After = " } }";
}

void bindClosures(Function &Fn) {
  for (Lambda &Lam : Fn.Lambdas) {
    if (Lam.IsStatement)
      declareNames(Fn, Lam);
    else if (Lam.Factory.empty())
      bindNames(Lam);
    else
      callFactory(Fn, Lam);
  }
}

} // namespace movenext
