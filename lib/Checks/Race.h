// What a function's conditions come to while one of its tasks is still running, after that has lost
// a `when_any` or been passed over by a `when_each`.
#pragma once

#include "Body.h"

namespace movenext {

struct Race {
  /// The `when_any`, or the `next()` of a `when_each`. Null if there has been none.
  const clang::CallExpr *Call = nullptr;
  /// The index that `when_any` gave, if its tasks are named one by one.
  std::optional<int64_t> Winner;

  struct Value {
    enum Kind : unsigned char {
      Unrelated, ///< It says nothing about the task.
      Unknown,   ///< It may.
      Known,
      Index, ///< The result of `when_any`, whichever that was.
      Item,  ///< The result of `next()`, which is not the end.
    } Kind;
    int64_t Number = 0;
  };

  /// `Holder` is the variable that has the running task in it, or null.
  Value evaluate(const Body &In, const clang::ValueDecl *Holder, const clang::Expr &E) const;
  /// Whether the expression is the race's own task, or the task that won.
  bool isDecided(const Body &In, const clang::Expr &Task) const;
};

} // namespace movenext
