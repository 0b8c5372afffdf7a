#include "movenext/IR/Purposes.h"

#include "movenext/IR/Runtime.h"
#include "movenext/IR/Walk.h"

#include "llvm/ADT/StringSwitch.h"

namespace movenext::ir {
using llvm::StringRef;

/// The word from which `Function::numbered` made its name. Empty for a variable of the user's.
static StringRef stemOf(const Variable &Var) {
  const bool IsMade = Var.Role == Variable::Temporary ||
                      (Var.Role == Variable::Local && !Var.Owner->File->is(Var.Where, Var.Name));
  return IsMade ? StringRef(Var.Name).rtrim("0123456789_") : "";
}

static bool holdsOperand(const Variable &Var) {
  return stemOf(Var) == "temp" || stemOf(Var) == "lambda";
}

bool isPendingException(const Variable &Var) { return stemOf(Var) == "pending"; }

std::string excerpt(const Source &File, TokenRange Range) {
  constexpr size_t Limit = 40;
  std::string Words;
  for (TokenIndex Index = Range.First; Index <= Range.Last; ++Index) {
    if (Index != Range.First && File[Index].SpaceBefore) Words += ' ';
    const StringRef Spelling = File[Index].Spelling;
    if (Words.size() + Spelling.size() > Limit || Spelling.contains('\n')) return Words + "...";
    Words += Spelling;
  }
  return Words;
}

/// A default argument has the range of its call, and nothing of what is written there.
static bool buildsDefaultArgument(const Stmt &Build) {
  bool IsWritten = false;
  forEachPiece(Build, [&](const Piece &Part) {
    IsWritten |= Part.Kind == Piece::Use || Part.Kind == Piece::Closure ||
                 (Part.Kind == Piece::Token && Build.Range.contains(Part.Written.First));
  });
  return Build.Value && !IsWritten;
}

static std::string wordsFor(const Stmt &Build) {
  const bool IsOperand = holdsOperand(*Build.Var);
  if (IsOperand && buildsDefaultArgument(Build)) return "holds a default argument";
  if (IsOperand && Build.Range.First != NoToken)
    return "holds `" + excerpt(*Build.Var->Owner->File, Build.Range) + "`";
  return llvm::StringSwitch<const char *>(stemOf(*Build.Var))
      .Case("pending", "holds an exception until the cleanup is done")
      .Case("caught", "holds the caught exception while its handler awaits")
      .Case("jump", "says which return, break, continue or goto follows the cleanup")
      .Case("result", "holds the value of a return until the cleanup is done")
      .Case("condition", "holds the outcome of a test")
      .Case("going", "says whether a fold goes on")
      .Case("built", "says whether a temporary was built")
      .Case("index", "counts the elements of a pack")
      .Case("range", "is what the for loop runs over")
      .Case("position", "is the for loop's iterator")
      .Case("end", "is where the for loop's range ends")
      .Default("");
}

static void findPurposes(const Stmt &Statement, llvm::DenseMap<const Variable *, Purpose> &Found) {
  forEachChild(Statement, [&](const Stmt &Child) { findPurposes(Child, Found); });
  if (Statement.Kind != Stmt::Declare) return;
  std::string Words = wordsFor(Statement);
  if (!Words.empty()) Found[Statement.Var] = {std::move(Words), holdsOperand(*Statement.Var)};
}

llvm::DenseMap<const Variable *, Purpose> findPurposes(const Function &Fn) {
  llvm::DenseMap<const Variable *, Purpose> Found;
  findPurposes(*Fn.Body, Found);
  for (const Variable *Input : Fn.Inputs) {
    const auto &Type = Input->Type.Pieces;
    if (Input->IsThis) Found[Input] = {"stands for `this`"};
    if (Type.size() == 1 && Type.front().String == runtime::CaptureOwner)
      Found[Input] = {"keeps the lambda's captures alive"};
  }
  return Found;
}

} // namespace movenext::ir
