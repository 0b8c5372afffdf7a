// Asks the runtime's traits about a user's type.
#pragma once

#include "Parse/Clang.h"

namespace movenext {

/// The class template `movenext::Name`, or null if the file does not include it.
clang::ClassTemplateDecl *findRuntimeTemplate(const clang::ASTContext &AST, llvm::StringRef Name);
/// Instantiates `movenext::Name<Type>`, without the type's `const`. Null if that cannot be done.
clang::QualType instantiateTraits(clang::Sema &S, llvm::StringRef Name, clang::QualType Type,
                                  clang::SourceLocation Where);
/// The type `Class::Name`, or null.
clang::QualType memberType(clang::Sema &S, clang::QualType Class, llvm::StringRef Name,
                           clang::SourceLocation Where);
/// Whether the type, which must not be dependent, is an `async_owner` or has traits like one.
bool isOwner(clang::Sema &S, clang::QualType Type, clang::SourceLocation Where);

} // namespace movenext
