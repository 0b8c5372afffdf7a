// A constant expression may name a local variable or a parameter, as long as it reads nothing from
// it: `std::array<int, sizes.size()>`, or a call of a lambda without captures. It may not name a
// field, so each such use is given something else that has the same meaning.
#pragma once

#include "FunctionContext.h"

namespace movenext {

struct ConstantUse {
  const clang::DeclRefExpr *Name;
  const clang::Expr *Whole; ///< The constant expression.
  /// The `.` after the name, if what follows is a static member or an enumerator.
  clang::SourceLocation BeforeStatic;
};
using ConstantUses = llvm::DenseMap<const clang::VarDecl *, std::vector<ConstantUse>>;

ConstantUses findConstantUses(const Definition &Function);

/// Lets the variable become a field.
void replaceConstantUses(FunctionContext &Context, ir::Variable &Var,
                         llvm::ArrayRef<ConstantUse> Uses);

} // namespace movenext
