// What the stub hands to the machine besides its parameters: `this`, and a lambda's captures.

#include "FunctionContext.h"

namespace movenext {
using namespace clang;
using ir::Text, ir::TokenRange;

static bool capturesByValue(const FunctionContext &C) {
  const auto IsByValue = [](const LambdaCapture &Capture) {
    return Capture.getCaptureKind() == LCK_ByCopy || Capture.getCaptureKind() == LCK_StarThis;
  };
  return llvm::any_of(C.Lambda->captures(), IsByValue) ||
         (C.Lambda->getCaptureDefault() == LCD_ByCopy && !C.Captures.empty());
}

static bool isCopied(const LambdaExpr &Lambda, const ValueDecl &Declared) {
  for (const LambdaCapture &Capture : Lambda.explicit_captures())
    if (Capture.capturesVariable() && Capture.getCapturedVar() == &Declared)
      return Capture.getCaptureKind() == LCK_ByCopy;
  return Lambda.getCaptureDefault() == LCD_ByCopy;
}

/// The closure may be a temporary, so its by-value captures go into a block that calls share:
///
///   [n] (int k) {...}
///   [captures = share_captures([&] { return [n] { return capture_list(n); }; })] (int k) {...}
///
/// Returns the name of the block.
static std::string shareCaptures(FunctionContext &C, llvm::ArrayRef<ir::Variable *> Captured,
                                 Rewrites &Signature) {
  std::string Block = C.Fn.Namer->unique("captures");
  Text References;
  for (const ir::Variable *Var : Captured)
    References += (References.empty() ? "" : ", ") + Var->Meaning;
  const TokenRange List = C.range(C.Lambda->getIntroducerRange());
  const Text Holder = Signature.text(List) + (C.Lambda->isMutable() ? "() mutable" : "") +
                      " { return movenext::gen::capture_list(" + References + "); }";
  Signature.replace(List, "[" + Block + " = movenext::gen::share_captures(" +
                              (canCapture(*C.Lambda) ? "[&]" : "[]") + " { return " + Holder +
                              "; })]");
  return Block;
}

static Text fromBlock(const std::string &Block, size_t Index) {
  return "movenext::gen::captured<" + std::to_string(Index) + ">(" + Block + ")";
}

/// A pack comes as a tuple of references, so the stub's body goes inside a lambda that has them as
/// its parameters:
///
///   [&xs...] () {...}
///   [&xs...] () { return with_pack(std::tie(xs...), [&](auto&... elements) {...}); }
static Text receivePacks(FunctionContext &C, llvm::ArrayRef<ir::Variable *> Captured,
                         std::string &Block) {
  Text Opening;
  for (const auto &[Index, Var] : llvm::enumerate(Captured)) {
    if (!Var->IsPack) continue;
    Opening += " { return movenext::gen::with_pack(" +
               (Block.empty() ? Var->Meaning : fromBlock(Block, Index)) + ", [&";
    // GCC 12 crashes on the block's type unless this lambda has a name of its own for it.
    if (!Block.empty()) {
      const std::string Outer = std::exchange(Block, C.Fn.Namer->unique("captures"));
      Opening += ", &" + Block + " = " + Outer;
    }
    Var->Meaning = C.Fn.Namer->unique("elements");
    Var->Passing = ir::Variable::ByType;
    Opening += "](auto&... " + Var->Meaning + ") -> " + C.Fn.ReturnType;
    C.Fn.Closing += "); }";
  }
  return Opening;
}

/// Gives the block a local name, since Clang 22 crashes on a type that is made from a capture of a
/// lambda with an explicit object parameter.
static void reachThroughObject(FunctionContext &C, std::string &Block) {
  const std::string Capture = std::exchange(Block, C.Fn.Namer->unique("captures"));
  C.Fn.Moved.insert(C.Fn.Moved.begin(),
                    {ir::MovedDeclaration::Other, "auto& " + Block + " = " + Capture + ";", {}});
}

Text addCaptures(FunctionContext &C, Rewrites &Signature) {
  std::vector<ir::Variable *> Captured;
  if (C.Self) {
    const bool IsRewritten = C.Outer && C.Outer->SelfInLambda.contains(C.Lambda);
    C.Self->Meaning = IsRewritten ? C.Outer->SelfInLambda[C.Lambda] : "this";
    Captured.push_back(C.Self);
  }
  for (ir::Variable *Var : llvm::make_second_range(C.Captures)) {
    if (Var->IsPack) Var->Meaning = "std::tie(" + Var->Meaning + "...)";
    Captured.push_back(Var);
  }

  // Inside the lambda that receives a pack, only the block is sure to be safe for GCC 12 to name.
  const bool HasPackAndMore =
      Captured.size() > 1 && llvm::any_of(Captured, std::mem_fn(&ir::Variable::IsPack));
  const bool IsShared = C.Lambda && (capturesByValue(C) || HasPackAndMore);
  const bool HasObject = IsShared && C.Decl.hasCXXExplicitFunctionObjectParameter();
  std::string Block = IsShared ? shareCaptures(C, Captured, Signature) : "";
  const Text Opening = receivePacks(C, Captured, Block);
  if (HasObject) reachThroughObject(C, Block);

  for (const auto &[Index, Var] : llvm::enumerate(Captured)) {
    if (IsShared && !Var->IsPack) Var->Meaning = fromBlock(Block, Index);
    Var->TypeIsPrefix = Var->Escapes = false;
    Var->IsRelocatable = !Var->IsPack;
    Var->Type = Var->IsThis ? "std::decay_t<decltype(" + Var->Meaning + ")>"
                            : "decltype((" + Var->Meaning + "))";
  }
  for (const auto &[Declared, Var] : C.Captures)
    if (HasObject && isCopied(*C.Lambda, *Declared))
      Var->Type = "movenext::gen::const_like<decltype(" + Block + "), " + Var->Type + ">";
  if (IsShared) {
    ir::Variable &Owner = C.Fn.addVariable(ir::Variable::Capture, C.Fn.Namer->unique("owner"));
    Owner.Type = "movenext::gen::capture_owner";
    Owner.Meaning = Block + ".share()";
    Captured.insert(Captured.begin(), &Owner);
  }
  C.Fn.Inputs.insert(C.Fn.Inputs.begin(), Captured.begin(), Captured.end());
  return Opening;
}

} // namespace movenext
