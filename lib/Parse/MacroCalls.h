// Works out which tokens each invocation of a macro has made, at any depth, and which of those are
// its arguments. The output can then keep the invocation even though an argument has changed.
#pragma once

#include "Clang.h"
#include "movenext/IR/Source.h"

namespace movenext {

class MacroCallFinder {
public:
  explicit MacroCallFinder(const clang::SourceManager &SM) : SM(SM) {}

  /// Call for each macro that is about to be expanded in the main file.
  void note(const clang::Token &Name, const clang::MacroInfo &Macro, clang::SourceRange Range);
  /// Fills `Source::MacroCalls`, given the location of each token.
  void find(llvm::ArrayRef<clang::SourceLocation> Locations, ir::Source &File) const;

private:
  /// How a token comes of one invocation.
  struct Share {
    /// The token's location as that invocation left it.
    clang::SourceLocation Token;
    /// What it stands for in the replacement list, which may be a nested invocation.
    clang::SourceRange Replaces;
    /// Set if it comes of an argument: its number, and the token's location there.
    std::optional<unsigned> Parameter;
    clang::SourceLocation InArgument;
  };
  /// By the location of the macro's name.
  using Shares = llvm::SmallMapVector<clang::SourceLocation, Share, 4>;
  struct Run;

  const clang::SrcMgr::ExpansionInfo &expansionOf(clang::SourceLocation Loc) const;
  void spoilAround(clang::SourceLocation Loc);
  void trace(clang::SourceLocation Token, Shares &Found) const;
  void extend(Run &Open, const Share &Next, ir::TokenIndex Index) const;

  const clang::SourceManager &SM;
  /// The invocations that would do the same with other arguments, by the location of their name.
  llvm::DenseMap<clang::SourceLocation, std::pair<llvm::StringRef, const clang::MacroInfo *>> Plain;
};

} // namespace movenext
