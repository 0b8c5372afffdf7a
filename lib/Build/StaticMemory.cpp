#include "StaticMemory.h"

#include "Signature.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace movenext {
using namespace clang;

static std::string titleOf(const FunctionContext &C) {
  if (!C.Lambda) {
    PrintingPolicy Policy = C.File.AST.getPrintingPolicy();
    Policy.SuppressUnwrittenScope = true;
    std::string Name;
    llvm::raw_string_ostream Out(Name);
    C.Decl.printQualifiedName(Out, Policy);
    return Name;
  }
  const PresumedLoc Place = C.File.AST.getSourceManager().getPresumedLoc(C.Lambda->getBeginLoc());
  return llvm::formatv("the lambda at {0}:{1}", llvm::sys::path::filename(Place.getFilename()),
                       Place.getLine());
}

static void readCount(FunctionContext &C) {
  const Expr *Count = writtenFrames(C.Decl);
  if (!Count) return;
  auto &Memory = C.Fn.Memory;
  Memory.IsCountWritten = true;
  if (!Count->isValueDependent()) {
    Memory.Frames = Count->EvaluateKnownConstInt(C.File.AST).getZExtValue();
  } else if (const ir::TokenRange Words = C.range(Count->getSourceRange());
             C.Range.contains(Words.First)) {
    Memory.DependentFrames = ir::Text::tokens(Words);
  } else {
    C.File.error(C.Attribute, "a [[movenext::frames(N)]] that depends on a template parameter "
                              "must be on the function's definition");
  }
}

void describeStaticMemory(FunctionContext &C) {
  auto &Memory = C.Fn.Memory;
  Memory.Title = titleOf(C);
  readCount(C);
  for (const FunctionDecl *Declared : C.Decl.redecls())
    Memory.Declarations += C.File.Tokens.isInMainFile(Declared->getLocation());
  if (!C.Unit.Rooms) C.Unit.Rooms = std::make_shared<RoomCounter>(C.File.Sema, whyNotFusible);
  Memory.Rooms = C.Unit.Rooms->mostOf(C.knownBodies());
}

} // namespace movenext
