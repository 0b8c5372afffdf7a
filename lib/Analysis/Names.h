// Recognises a declaration of the runtime or of the standard library by its name.
#pragma once

#include "Parse/ParsedFile.h"

namespace movenext {

enum class Library : unsigned char { Std, Runtime };
using NameList = std::initializer_list<llvm::StringRef>;

bool isIn(Library Which, const clang::Decl &D);
bool isNamed(const clang::NamedDecl *D, NameList Names);
/// Whether the type is one of these classes, or a specialisation of one of these templates.
bool isClass(clang::QualType Type, Library Which, NameList Names);
/// The node as a call, if it calls a function or method that has one of these names.
const clang::CallExpr *calls(const clang::Stmt *Node, Library Which, NameList Names);

} // namespace movenext
