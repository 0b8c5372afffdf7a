// What the linker, or the loader, may do to a function.
#pragma once

#include "Parse/Clang.h"

namespace movenext {

/// Whether a call may reach another definition than the one in this file.
bool mayBeReplaced(const clang::FunctionDecl &Function);

/// Whether other files may define the function too, under the same symbols. A lambda and a member
/// of a local class go with the function or variable that they are in.
bool hasVagueLinkage(const clang::FunctionDecl &Function);

/// Whether a program could tell two copies of the body apart: by a static variable, or by a type
/// that is declared in it.
bool hasIdentity(const clang::FunctionDecl &Function);

} // namespace movenext
