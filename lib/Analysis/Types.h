// Questions about types.
#pragma once

#include "StandardLibrary.h"

namespace movenext {

/// Whether it is declared anywhere inside the namespace `movenext`.
bool isInRuntime(const clang::Decl &D);

/// Whether the type is a specialisation of the class template `movenext::Name`.
bool isRuntimeType(clang::QualType Type, llvm::StringRef Name);

/// Whether the type has a destructor to run once it is lowered. An async closure may gain one.
bool hasDestructor(clang::QualType Type);

/// Whether an object of the type may be moved by copying its bytes.
bool isRelocatable(const clang::ASTContext &AST, clang::QualType Type);

bool hasImmediateConstructor(clang::QualType Type);

bool isMovable(clang::Sema &S, clang::QualType Type);
bool lacksDefaultConstructor(clang::Sema &S, const clang::Type &Object);

/// Whether `T x(e)` could pick a constructor or conversion that `T x = e` would not.
bool hasExplicitConversion(clang::QualType From, clang::QualType To);

} // namespace movenext
