// Makes the function's variables, and notes what each name refers to.
#pragma once

#include "Analysis/Control.h"
#include "Analysis/Forks.h"
#include "ElementLambdas.h"

namespace movenext {

struct NameTable {
  struct Mention {
    ir::TokenIndex Where;
    bool IsTypeOnly = false;
  };
  llvm::DenseMap<const clang::ValueDecl *, ir::Variable *> Variables;
  llvm::DenseMap<const ir::Variable *, std::vector<Mention>> Mentions;
  /// The same, by token, for the lambdas.
  std::multimap<ir::TokenIndex, ir::Variable *> MentionsByToken;
  std::set<std::pair<const ir::Variable *, ir::TokenIndex>> Writes;
  /// References to enumerators, which may be qualified.
  llvm::DenseMap<const clang::ValueDecl *, std::vector<ir::TokenIndex>> EnumeratorUses;
  /// Each identifier that is looked up unqualified, and where.
  llvm::StringMap<std::vector<ir::TokenIndex>> Identifiers;

  /// `this` first, if it is used.
  std::vector<ir::Variable *> Captures;
  ElementWrapper Wrapper;                              ///< Around this function, if it is a lambda.
  std::vector<const clang::LambdaExpr *> PlainLambdas; ///< At any depth.
  /// The lambdas that are in no other.
  std::vector<std::pair<ir::TokenRange, ElementWrapper>> Lambdas;
  Forks Forking;

  void mention(ir::Variable &Var, Mention How) {
    Mentions[&Var].push_back(How);
    if (!How.IsTypeOnly) MentionsByToken.emplace(How.Where, &Var);
  }
  auto mentionsIn(ir::TokenRange Range) const {
    return llvm::make_second_range(llvm::make_range(MentionsByToken.lower_bound(Range.First),
                                                    MentionsByToken.upper_bound(Range.Last)));
  }
};

NameTable scanNames(FunctionContext &Context, const Control &Flow);

/// The part of that which rewrites `this`, written or implied.
void scanSelf(FunctionContext &Context, NameTable &Names);

} // namespace movenext
