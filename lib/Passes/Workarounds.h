// Everything that the output does only because some compiler mishandles the plain form.
#pragma once

#include "movenext/IR/Function.h"

namespace movenext::workaround {

/// Inside the lambda that receives a pack, only the block of captures is sure to be safe for GCC 12
/// to name.
bool needsBlockForPack(llvm::ArrayRef<ir::Variable *> Captured);

/// GCC 12 crashes on the block's type unless that lambda has a name of its own for it. Renames
/// `Block`, and returns the capture.
ir::Text captureBlockAgain(ir::Function &Fn, std::string &Block);

/// Clang 22 crashes on a type that is made from a capture of a lambda with an explicit object
/// parameter. Renames `Block`.
void nameBlockInPrologue(ir::Function &Fn, std::string &Block);

/// GCC warns about any `new` of an `initializer_list`, GCC 12 refuses one of some nested arrays,
/// and GCC 9 one of an array with a string in it. None minds a slot.
bool needsSlot(const ir::Stmt &Declare);

/// In a generic lambda in a template, GCC 12 cannot reach a `static` of the prologue from the
/// machine. So there the body defines each constant again, and a closure comes from a local class.
/// `repeatConstant` returns whether it has made the Constant statement a definition.
bool repeatConstant(ir::Function &Fn, ir::Stmt &Constant);
/// Then, as in a second lowering that is discarded, those of the prologue may go unused.
void excuseRepeatedConstants(ir::Function &Fn);
bool needsFactoryClass(const ir::Function &Fn);

/// There GCC 12 also crashes on the type of a capture as that of a factory's parameter, if the
/// lambda holds a machine of its own.
bool deducesParameter(const ir::Function &Fn, const ir::Lambda &Lam, const ir::Variable &Var);

/// The type of a factory's parameter otherwise. That for `this` must suit a field that GCC 12 takes
/// for const; see `fieldInType`.
ir::Text factoryParameter(const ir::Function &Fn, const ir::Variable &Var);

/// GCC 12 copies the bytes of a class on the left of `?:`, so that form is spelled out.
bool spellsOutElvis(const ir::ChoiceExpr &Choice);

/// In a member's initialiser, Clang takes a field in a `decltype` for a member of the user's class.
bool canNameFieldsInTypes(const ir::Function &Fn);

/// What to write for a use of a field in the type of another, after `Before`. GCC 12 takes it for
/// const in a const member function or a lambda, and crashes on `decltype(Point{field.inherited})`.
ir::Text fieldInType(const ir::Function &Fn, const ir::Piece &Use, const ir::Text &Before);

/// The type of an input in the constructor. GCC 12 crashes on a local alias there, in a generic
/// lambda in a template.
ir::Text parameterType(const ir::Function &Fn, ir::Variable &Input);

/// GCC 12 refuses a `new` that calls a `consteval` constructor, or fills a vector from braces. GCC
/// 9 refuses one whose braces fill an array from a string. So the field is initialised from a value
/// of its own type.
void buildAsValue(ir::Function &Fn, ir::Stmt &Declare);
/// The same for a member of an aggregate. Returns what follows the address in its `new`.
ir::Text newMember(const ir::Member &Part, const ir::Text &Type, const ir::Text &Init);

/// In a template, GCC 7 loses the captures of a lambda that is in another's capture list. Returns
/// the list `[Block = Value]`, with `Value` moved before it if need be.
ir::Text captureOfLambda(ir::Function &Fn, const std::string &Block, const ir::Text &Value);

/// GCC's `alignof` stops at what the whole file's target needs, unless the class has an `alignas`.
/// A function with a target of its own may have wider vectors.
void revealAlignment(ir::Function &Fn);

} // namespace movenext::workaround
