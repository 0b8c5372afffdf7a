// Writes out what the user left to the compiler: the type of an implicit temporary, or a default.
// A spelling must not be private, local, or a detail of one standard library.
#pragma once

#include "CallerNames.h"

namespace movenext {

/// A type that one instantiation of the function has at some place.
struct TypeInInstance {
  clang::QualType Type;
  const clang::FunctionDecl *Instance;
};

/// Finds one spelling for a type that the source never writes, such as that of an implicit
/// temporary. It must be valid at `Where` in every instantiation. Returns empty text if there is
/// none.
ir::Text spellType(FunctionContext &Context, llvm::ArrayRef<TypeInInstance> Types,
                   ir::TokenIndex Where);

/// For an argument whose conversion differs between instantiations, or between the elements of a
/// pack. `To` is null where the argument is passed as it is.
struct ConversionInInstance {
  clang::QualType From, To;
};

/// The type of the reference that such an argument is bound to, as a table over the type of the
/// argument, for which an Operand piece stands. Returns empty text if no table would do.
ir::Text spellConversions(FunctionContext &Context, llvm::ArrayRef<ConversionInInstance> Known);

struct SpelledDefault {
  std::string Code; ///< Empty if it cannot be written.
  bool IsBraced = false;
};

/// A default argument or member initialiser as an expression that means the same at `Where`.
SpelledDefault spellDefault(FunctionContext &Context, CallerNames &Callers,
                            const clang::Expr &Default, ir::TokenIndex Where);

} // namespace movenext
