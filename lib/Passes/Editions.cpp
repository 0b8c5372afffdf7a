// The linker keeps one definition of each symbol of an inline function or a template, and it may
// take each from another file. Two files can lower one function differently: by their options, or
// by what else they hold. So the names of such a function's machine end in a hash of all that its
// layout and its code depend on.

#include "movenext/IR/Walk.h"
#include "movenext/Passes/Passes.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

namespace movenext {
using namespace ir;

void nameEditions(Unit &Input) {
  llvm::DenseMap<const Function *, uint32_t> Hashes;
  // A fused callee comes before its caller, or is the caller.
  for (Function &Fn : Input.Functions) {
    if (!Fn.Body) continue;
    std::string Summary;
    llvm::raw_string_ostream Out(Summary);
    for (TokenIndex Index = Fn.Range.First; Index <= Fn.Range.Last; ++Index)
      Out << Input.File[Index].Spelling << ' ';
    Out << Fn.StartsOnStack << Fn.HasExceptions << Fn.HasBacktrace << Fn.Companion.IsUsed
        << Fn.Companion.Name;
    for (const Variable &Var : Fn.Variables)
      Out << ' ' << Var.Name << Var.IsField << Var.HasDestructor << Var.IsAssignable
          << Var.isInSlot() << Var.IsEmpty;
    for (const Stmt *Await : awaitsOf(Fn))
      Out << ' ' << Await->IsInlined
          << (Await->IsFused ? Hashes.lookup(Await->awaited().Call.Callee) : 0);
    const uint32_t Hash = Hashes[&Fn] = static_cast<uint32_t>(llvm::xxh3_64bits(Summary));
    if (Fn.IsShared) llvm::raw_string_ostream(Fn.Edition) << llvm::format_hex_no_prefix(Hash, 8);
  }
}

} // namespace movenext
