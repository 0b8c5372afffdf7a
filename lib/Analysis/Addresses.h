// Whether a program could tell that an object has moved, or has ended early. It could if anything
// holds the object's address, and an answer is "no" only where AddressFlow proves that nothing
// does.
#pragma once

#include "AddressFlow.h"

namespace movenext {

/// What it does to move a new object, and to destroy what is left behind.
enum class MoveEffect : unsigned char {
  None,
  Visible,  ///< The user's code runs, and puts right whatever needs it.
  Unproved, ///< A constructor may have kept the old address.
  Stale,    ///< A constructor is seen to keep it.
};

class Addresses {
public:
  explicit Addresses(clang::Sema &Sema) : Sema(Sema) {}

  /// What becomes of the variable that is named at this place, in the worst of the functions.
  Exposure ofMention(clang::SourceLocation Name,
                     llvm::ArrayRef<const clang::FunctionDecl *> Instances);

  /// Whether nothing learns the address of the object that `Init` builds, or of what it owns.
  bool isBuiltInPrivate(const clang::Expr &Init);

  /// Whether nobody could tell if the temporary ended as soon as its consumer has returned.
  bool canEndEarly(const clang::MaterializeTemporaryExpr &Temporary, const clang::Stmt *Consumer);
  /// The same for a value that is thrown away.
  bool canEndEarly(const clang::Expr &Discarded);

  /// Whether nobody could tell if this awaiter's bytes were moved just before `on_completed`.
  bool canRelocateAwaiter(const clang::Expr &Awaiter);

  MoveEffect effectOfMove(clang::QualType Type);
  /// Whether a new object may be left with a stale address if it is kept, and then moved to the
  /// member or parameter that `Consumer` has for it.
  bool mayGoStale(clang::QualType Type, const clang::Stmt *Consumer);

  /// Whether the parse skipped a body that `effectOfMove` needed. The other answers only choose
  /// optimisations.
  bool needsSkippedBodies() const { return ForCopy.MissedBody || ForMove.MissedBody; }

private:
  Exposure ofConstruction(clang::QualType Type);
  MoveEffect findEffectOfMove(const clang::CXXRecordDecl &Class);

  clang::Sema &Sema;
  AddressFlow InBody{AddressFlow::Shallow}, ForBytes{AddressFlow::Deep};
  AddressFlow ForCopy{AddressFlow::Deep}, ForMove{AddressFlow::DeepButHeap};
  llvm::DenseMap<const clang::CXXRecordDecl *, Exposure> Constructions;
  llvm::DenseMap<const clang::CXXRecordDecl *, MoveEffect> Moves;
};

} // namespace movenext
