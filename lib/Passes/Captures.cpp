// Decides how the stub hands the machine what it has besides its parameters: `this`, and a lambda's
// captures. The closure may be a temporary, so by-value captures go into a block that calls share:
//
//   [n] (int k) {...}
//   [captures = share_captures([&] { return [n] { return capture_list(n); }; })] (int k) {...}

#include "Workarounds.h"
#include "movenext/IR/Runtime.h"
#include "movenext/Passes/Passes.h"

namespace movenext {
using namespace ir;

/// Returns the name of the block.
static std::string shareCaptures(Function &Fn, llvm::ArrayRef<Variable *> Captured) {
  const std::string Block = Fn.Namer->unique("captures");
  Text References;
  for (const Variable *Var : Captured)
    References += (References.empty() ? "" : ", ") + Var->Meaning;
  Text &List = Fn.Captures.List;
  const Text Holder = List + (Fn.Captures.IsMutable ? "() mutable" : "") + " { return " +
                      runtime::CaptureList + "(" + References + "); }";
  List = workaround::captureOfLambda(Fn, Block,
                                     runtime::ShareCaptures + "(" +
                                         (Fn.Captures.MayHaveDefault ? "[&]" : "[]") +
                                         " { return " + Holder + "; })");
  return Block;
}

static Text fromBlock(const std::string &Block, size_t Index) {
  return runtime::Captured + "<" + std::to_string(Index) + ">(" + Block + ")";
}

/// A pack comes as a tuple of references, so the stub's body goes inside a lambda that has them as
/// its parameters:
///
///   [&xs...] () {...}
///   [&xs...] () { return with_pack(std::tie(xs...), [&](auto&... elements) {...}); }
static Text receivePacks(Function &Fn, llvm::ArrayRef<Variable *> Captured, std::string &Block) {
  Text Opening;
  for (const auto &[Index, Var] : llvm::enumerate(Captured)) {
    if (!Var->IsPack) continue;
    Opening += " { return " + runtime::WithPack + "(" +
               (Block.empty() ? Var->Meaning : fromBlock(Block, Index)) + ", [&";
    if (!Block.empty()) Opening += workaround::captureBlockAgain(Fn, Block);
    Var->Meaning = Fn.Namer->unique("elements");
    Var->Passing = Variable::ByType;
    Opening += "](auto&... " + Var->Meaning + ") -> " + Fn.ReturnType;
    Fn.Closing = "); }" + Fn.Closing;
  }
  return Opening;
}

/// A second lowering is in the same stub, and so is handed the same captures.
static void shareInputs(const Function &Fn, Function &Second) {
  if (Second.Inputs.size() < Fn.Inputs.size())
    Second.Inputs.insert(Second.Inputs.begin(),
                         &Second.addVariable(Variable::Capture, Fn.Inputs.front()->Name));
  for (const auto &[Input, Copy] : llvm::zip_equal(Fn.Inputs, Second.Inputs)) {
    if (Input->Role != Variable::Capture) continue;
    *Copy = *Input;
    Copy->Owner = &Second;
  }
}

static void passCaptures(Function &Fn) {
  const std::vector<Variable *> Captured(Fn.Inputs.begin(),
                                         llvm::find_if(Fn.Inputs, [](const Variable *Input) {
                                           return Input->Role != Variable::Capture;
                                         }));
  for (Variable *Var : Captured)
    if (Var->IsPack) Var->Meaning = "std::tie(" + Var->Meaning + "...)";

  const bool IsShared = Fn.Captures.HasCopies || workaround::needsBlockForPack(Captured);
  const bool HasObject = IsShared && Fn.Captures.HasExplicitObject;
  std::string Block = IsShared ? shareCaptures(Fn, Captured) : "";
  const Text Opening = receivePacks(Fn, Captured, Block);
  if (HasObject) workaround::nameBlockInPrologue(Fn, Block);
  Fn.Signature += Fn.Captures.List + Fn.Captures.AfterList + Opening;

  for (const auto &[Index, Var] : llvm::enumerate(Captured)) {
    if (IsShared && !Var->IsPack) Var->Meaning = fromBlock(Block, Index);
    Var->TypeIsPrefix = Var->Escapes = false;
    Var->IsRelocatable = !Var->IsPack;
    Var->Type = Var->IsThis ? "std::decay_t<decltype(" + Var->Meaning + ")>"
                            : "decltype((" + Var->Meaning + "))";
    if (HasObject && Var->IsCopied)
      Var->Type = runtime::ConstLike + "<decltype(" + Block + "), " + Var->Type + ">";
  }
  if (!IsShared) return;
  Variable &Owner = Fn.addVariable(Variable::Capture, Fn.Namer->unique("owner"));
  Owner.Type = runtime::CaptureOwner;
  Owner.Meaning = Block + ".share()";
  Fn.Inputs.insert(Fn.Inputs.begin(), &Owner);
}

void lowerCaptures(Function &Fn) {
  if (Fn.IsDisposing) return;
  passCaptures(Fn);
  if (Fn.Disposing) shareInputs(Fn, *Fn.Disposing);
}

} // namespace movenext
