// Without a heap, the operation behind a wait such as `delay` lives in a *room*, and each frame
// brings those that its function can fill at once. This counts them, by following each call to the
// places where the runtime allocates.
//
// The count may fall short, as for a loop that keeps its tasks. The runtime has spare memory for
// that, and stops with a message when that runs out.
#pragma once

#include "Parse/Clang.h"

namespace movenext {

class RoomCounter {
public:
  /// `Obstacle` gives null for an async function whose machine can live inside its caller's.
  RoomCounter(clang::Sema &S, const char *(*Obstacle)(const clang::FunctionDecl &))
      : S(S), AST(S.Context), Obstacle(Obstacle) {}

  /// The size of each room that a call of any of these async functions needs, with those of the
  /// callees inside it. Zero stands for a wait whose type is not known.
  std::vector<uint64_t> mostOf(llvm::ArrayRef<const clang::FunctionDecl *> Functions);

private:
  /// How many there are of each size and type. Two types of one size may be needed together.
  using Rooms = std::map<std::pair<uint64_t, const void *>, unsigned>;
  static constexpr Rooms::key_type Unknown = {0, nullptr};

  /// What the code that is being read takes.
  struct Demand {
    Rooms Held; ///< Until the end of its block or await.
    Rooms Peak; ///< The most that one block or await inside it takes besides.
    bool IsRuntime = false, IsAwaited = false;
  };

  const Rooms &of(const clang::FunctionDecl &Function);
  void read(const clang::Stmt *Node, Demand &Into, Rooms &Lasting);
  Rooms ofMember(clang::QualType Type, llvm::StringRef Name);
  void readDisposal(const clang::VarDecl &Var, Demand &Into);
  void readCall(const clang::CallExpr &Call, Demand &Into);

  clang::Sema &S;
  const clang::ASTContext &AST;
  const char *(*Obstacle)(const clang::FunctionDecl &);
  std::map<const clang::FunctionDecl *, Rooms> Known;
};

} // namespace movenext
