// A using-directive or using-declaration that an await follows has to reach the types of the
// fields, which are outside its block. If it would change nothing elsewhere in the function, it
// moves to the prologue. Otherwise it stays, and each type that needs it is spelled in a Branch
// that repeats it.
#pragma once

#include "NameScan.h"

namespace movenext {

/// Whether the statement only makes names visible that are declared elsewhere.
bool onlyImportsNames(const clang::DeclStmt &Statement);

/// The branches around the statement that is being built.
class BranchStack {
public:
  BranchStack(FunctionContext &Context, const NameTable &Names) : C(Context), Names(Names) {}

  /// The innermost. Whoever builds a block restores it.
  const ir::Branch *Under = nullptr;

  void enterIf(ir::Text Condition);
  void enterImport(const clang::DeclStmt &Import, ir::Text Code);

  /// Whether the statement might change the meaning of any of these tokens.
  bool mayAffect(const clang::DeclStmt &Import, ir::TokenRange Range) const;
  /// Whether the tokens might mean something else outside the branches, for want of a `using`.
  bool needsImports(ir::TokenRange Range) const;

private:
  FunctionContext &C;
  const NameTable &Names;
  llvm::DenseMap<const ir::Branch *, const clang::DeclStmt *> Imports;
};

} // namespace movenext
