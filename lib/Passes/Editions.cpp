// The linker keeps one definition of each symbol of an inline function or a template, and it may
// take each from another file. Two files can lower one function differently: by their options, or
// by what else they hold. So the names of such a function's machine end in a hash of all that its
// layout and its code depend on. That includes the editions of the headers' functions that it
// fuses, which only the compiler knows, from the macros that Build/HeaderCallees.cpp explains.

#include "movenext/IR/Walk.h"
#include "movenext/Passes/Passes.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

namespace movenext {
using namespace ir;

static std::string editionMacro(const std::string &CompanionMacro) {
  return CompanionMacro + "_EDITION";
}

void defineCompanionMacros(Function &Fn) {
  // The first definition stays, since headers that include each other can put a caller first.
  llvm::StringSet<> Done;
  const auto Define = [&](const std::string &Macro, const std::string &Name,
                          const std::string &Edition) {
    if (Done.insert(Macro).second)
      llvm::append_values(Fn.Macros, "#ifndef " + Macro, "#define " + Macro + " " + Name,
                          "#define " + editionMacro(Macro) + " " + Edition, std::string("#endif"));
  };
  for (const Stmt *Await : awaitsOf(Fn))
    if (const Function *Callee = Await->awaited().Call.Callee; Await->IsFused && Callee->IsInHeader)
      Define(Callee->Companion.Name, Callee->Name, "0");
  if (Fn.Companion.IsUsed && !Fn.Companion.Macro.empty())
    Define(Fn.Companion.Macro, Fn.withEdition(Fn.Companion.Name), Fn.withEdition(""));
}

void nameEditions(llvm::ArrayRef<Function *> CalleesFirst) {
  llvm::DenseMap<const Function *, uint32_t> Hashes;
  for (Function &Fn : llvm::make_pointee_range(CalleesFirst)) {
    if (!Fn.Body) continue;
    std::string Summary;
    llvm::raw_string_ostream Out(Summary);
    for (TokenIndex Index = Fn.Range.First; Index <= Fn.Range.Last; ++Index)
      Out << (*Fn.File)[Index].Spelling << ' ';
    Out << Fn.StartsOnStack << Fn.HasExceptions << Fn.HasBacktrace << Fn.Companion.IsUsed
        << Fn.Companion.Name;
    if (Fn.JumpsOnFailure) Out << " jumps";
    if (!Fn.Memory.Title.empty()) Out << " frames " << Fn.Memory.Frames;
    for (const uint64_t Room : Fn.Memory.Rooms) Out << ' ' << Room;
    for (const Variable &Var : Fn.Variables)
      Out << ' ' << Var.Name << Var.IsField << Var.HasDestructor << Var.IsAssignable
          << Var.isInSlot() << Var.IsEmpty;
    for (const Stmt *Await : awaitsOf(Fn)) {
      Out << ' ' << Await->IsFused << Await->IsInlined;
      if (!Await->IsFused) continue;
      const Function &Callee = *Await->awaited().Call.Callee;
      Out << Hashes.lookup(&Callee);
      if (Callee.IsInHeader) Fn.HeaderEditions.insert(editionMacro(Callee.Companion.Name));
      if (&Callee != &Fn)
        Fn.HeaderEditions.insert(Callee.HeaderEditions.begin(), Callee.HeaderEditions.end());
    }
    const uint32_t Hash = Hashes[&Fn] = static_cast<uint32_t>(llvm::xxh3_64bits(Summary));
    if (Fn.IsShared) llvm::raw_string_ostream(Fn.Edition) << llvm::format_hex_no_prefix(Hash, 8);
  }
}

} // namespace movenext
