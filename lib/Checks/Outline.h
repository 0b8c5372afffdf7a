// Which function each token of the main file belongs to. This goes by declarations and brackets,
// because Clang drops an expression that has an error in it, together with its lambdas.
#pragma once

#include "Analysis/AnalysedFile.h"

namespace movenext {

class Outline {
public:
  struct Part {
    /// Null outside functions, which includes the members of a local class, and in a function whose
    /// declaration could not be read.
    const clang::FunctionDecl *Function = nullptr;
    /// Also set for the body that follows an `[[async]]` which is out of place.
    bool IsAsync = false;
  };

  explicit Outline(const AnalysedFile &File);

  Part at(ir::TokenIndex Token) const;
  /// The whole declaration of the outermost function around the token, or an empty range.
  ir::TokenRange definitionAround(ir::TokenIndex Token) const;

private:
  void addScope(const clang::DeclContext &Scope);
  void addDeclaration(const clang::Decl *D);
  void addUnmarkedBodies();
  void add(ir::TokenRange Braces, Part Owner);
  ir::TokenRange bracesAfter(ir::TokenIndex Token) const;

  const AnalysedFile &File;
  const ir::Source &Source;
  llvm::DenseSet<const clang::FunctionDecl *> Marked;
  /// By their first token, and with their last.
  std::map<ir::TokenIndex, std::pair<ir::TokenIndex, Part>> Parts;
  /// The part that each token starts to belong to, up to the next entry.
  std::map<ir::TokenIndex, Part> Owners;
  std::vector<ir::TokenRange> Definitions;
};

} // namespace movenext
