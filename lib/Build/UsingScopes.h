// A using-directive or using-declaration that an await follows has to reach the types of the
// fields, which are outside its block. If it would change nothing elsewhere in the function, it
// moves to the prologue. Otherwise it stays, and each type that needs it is spelled in a Branch
// that repeats it.
#pragma once

#include "FunctionContext.h"

namespace movenext {

/// Whether the statement only makes names visible that are declared elsewhere.
bool onlyImportsNames(const clang::DeclStmt &Statement);

/// Whether it might change the meaning of any of these tokens.
bool mayAffect(const FunctionContext &Context, const clang::DeclStmt &Import, ir::TokenRange Range);

} // namespace movenext
