// Follows a reference, view or callable through the struct, pair, tuple or optional that holds it.
#pragma once

#include "Body.h"

namespace movenext {

/// A place in a value: the index of a member or an element, for each level from the outside in.
struct Slot {
  llvm::SmallVector<unsigned, 2> Path;
  /// As it is declared, so perhaps a reference. Null for no slot at all.
  clang::QualType Type;

  explicit operator bool() const { return !Type.isNull(); }
  bool operator==(const Slot &Other) const {
    return Path == Other.Path && Type.isNull() == Other.Type.isNull();
  }
};

/// Where the content of a slot came from.
struct Origin {
  /// What the slot was initialised with, perhaps before a conversion. Null if it is the caller's.
  const clang::Expr *Value = nullptr;
  /// The slot has the address of `Value`.
  bool IsAddress = false;
  /// `Value` is a part of an earlier statement.
  bool IsEarlier = false;
  /// For the caller's: the parameter or capture, or null for `*this`, and the slot in that.
  const clang::ValueDecl *Var = nullptr;
  Slot Within;
};

/// The declared type of the member or element that the expression names, or null.
clang::QualType slotType(const clang::Expr &Part);

/// Empty unless nothing can have changed the slot since. With an empty path, the slot is the
/// expression itself.
std::optional<Origin> originOf(const Body &In, const clang::Expr &Holder, const Slot &Wanted);
std::optional<Origin> originOf(const Body &In, const clang::ValueDecl &Holder, const Slot &Wanted);

} // namespace movenext
