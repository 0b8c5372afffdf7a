// Which object a reference, pointer or view leads to. The answer is empty unless it is certain.
#pragma once

#include "Holders.h"

namespace movenext {

struct Referent {
  enum Kind : unsigned char {
    Temporary,   ///< Ends with its full expression.
    Local,       ///< `Var`, an automatic variable or a by-value parameter.
    ThreadLocal, ///< `Var`.
    /// The caller's: what the parameter `Var` refers or points to, the same for a lambda's
    /// capture of `Var`, or `*this` if `Var` is null.
    Borrowed,
  } Kind;
  const clang::ValueDecl *Var;
  clang::QualType Type;
  /// If set, what is borrowed is what this slot of `Var` leads to.
  Slot Via = {};
};

/// The object that a glvalue is, or is a part of, or is owned by.
std::optional<Referent> objectOf(const Body &In, const clang::Expr &Glvalue);
std::optional<Referent> objectOf(const Body &In, const clang::ValueDecl &Var);

/// The same for what a pointer, view or iterator points to.
std::optional<Referent> targetOf(const Body &In, const clang::Expr &Pointer);

/// What a lambda of the function reaches through its capture of the variable.
std::optional<Referent> capturedBy(const Body &In, const clang::FunctionDecl &Lambda,
                                   const clang::ValueDecl &Var);

/// The caller's object that `this` points to, if the function has one.
std::optional<Referent> thisOf(const Body &In);

/// What a parameter or variable of the type would lead to, if it were initialised with the value.
std::optional<Referent> boundTo(const Body &In, clang::QualType Type, const clang::Expr &Value);

/// The same for a value that is not converted yet, as in a call that forwards it.
std::optional<Referent> forwardedTo(const Body &In, clang::QualType Type, const clang::Expr &Value);

/// What a slot of the type leads to, if its content came from there.
std::optional<Referent> heldFrom(const Body &In, clang::QualType Type, const Origin &Source);

/// The caller's object that the node, a name, a slot or `this`, may touch.
std::optional<Referent> borrowedAt(const Body &In, const clang::Stmt &Node);

/// The expression that acts on the object which a name or `this` leads to. In `f(name, await g())`
/// that is the call of `f`, which comes after the await. Null if the object is left alone.
const clang::Stmt *pointOfUse(const Body &In, const clang::Expr &Name);

} // namespace movenext
