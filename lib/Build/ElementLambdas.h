// A lambda in the pattern of a pack expansion is another lambda for each element. It cannot move to
// the prologue like that, and compilers reject a machine inside it. So a generic lambda goes around
// it, and takes the element as a parameter:
//
//   [xs] { return T(xs); }      [&](auto& xs_element, auto T_tag) {
//                                 using T_element = typename decltype(T_tag)::type;
//                                 return [xs_element] { return T_element(xs_element); };
//                               }(xs, found<T>{})
#pragma once

#include "FunctionContext.h"

namespace movenext {

/// What goes around a lambda that names one element of a pack. For any other it is empty.
struct ElementWrapper {
  ir::Text Before, After, Call;
  std::vector<std::pair<ir::TokenRange, std::string>> Renames;
  /// The names of packs, which the lambda itself no longer has.
  std::vector<ir::TokenIndex> Packs;

  void rename(Rewrites &In) const;
};

ElementWrapper wrapForElement(FunctionContext &Context, const clang::LambdaExpr &Lambda);

/// Whether the lambda is in a place where it may have a default capture.
bool canCapture(const clang::LambdaExpr &Lambda);

struct Pack {
  ir::Text Name;
  bool IsType;
};
/// One of the packs that a pattern expands.
Pack firstPack(FunctionContext &Context, const clang::Expr &Pattern);

} // namespace movenext
