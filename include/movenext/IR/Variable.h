#pragma once

#include "movenext/IR/Text.h"

#include <string>

namespace movenext::ir {

/// A part of the body in which a type may mean what it cannot outside: a branch of an
/// `if constexpr` that depends on a template parameter, or the scope of a `using`.
struct Branch {
  const Branch *Outer;
  Text Condition;
  bool IsDeclaration = false; ///< `Condition` is the statement that opens the scope.
};

/// A pack expansion with an await in its pattern, which runs as a loop over the elements.
struct Expansion {
  Variable *Index;
  Variable *Built; ///< The elements' temporaries, in the order they were made.
  Text Anchor;     ///< A type that names one of the expanded packs.
};

/// A parameter, local or temporary of one async function.
struct Variable {
  enum Role : unsigned char {
    Parameter,
    Capture, ///< What an async lambda takes from outside, `this` included.
    Local,
    Static,    ///< A `static` local. It stays where it is declared.
    Caught,    ///< A handler's reference to its exception, bound again on each resume.
    Binding,   ///< A structured binding that is only another name for `Meaning`.
    Temporary, ///< Made by a pass.
    Awaiter,
  } Role;
  Function *Owner;
  /// As written. Lambdas always know the variable by this name.
  std::string Name;
  TokenIndex Where = NoToken;

  /// The declared type. Empty if nothing can ask for it, because no await follows the declaration.
  Text Type;
  /// The last of the user's words in `Type`, if it ends in one.
  enum class Ending : unsigned char { Other, Name, LValue, RValue } TypeEnd = Ending::Other;
  bool TypeIsElaborated = false; ///< It has a word such as `struct`.
  /// Written before a field's declaration.
  Text Alignment;
  /// What it stands for: in the stub, for a Parameter or Capture. For an Awaiter, the operand.
  Text Meaning;
  /// Set if `Type` is valid only in that branch.
  const Branch *Under = nullptr;
  /// Says whether a temporary that only some paths build has been built.
  Variable *BuiltFlag = nullptr;
  /// Set for a temporary of which each element of that expansion has one.
  const Expansion *Element = nullptr;
  /// Why the variable cannot be a field, if it cannot.
  std::string Refusal;

  /// How the stub hands it to the machine.
  enum Passing : unsigned char { AsIs, Moved, ByType } Passing = AsIs;

  /// Whether its `dispose_async()` is awaited when control leaves `Scope`.
  enum class Disposed : unsigned char { Never, ByType, Always } Disposal = Disposed::Never;
  TokenRange Scope;

  /// What it is to the wait of an abandoned function. Known only in a function with disposals.
  enum class Kind : unsigned char {
    Other,
    Holder,  ///< It has one of the next kind somewhere inside.
    Awaited, ///< A channel or a task_source, whose end a task may be waiting for.
    Group,
  } Kind = Kind::Other;

  bool TypeIsPrefix = true; ///< `Type Name` is a valid declaration.
  bool IsPack = false;
  bool IsThis = false;
  bool IsScalarParameter = false;
  bool IsThreadLocal = false;
  bool IsEmpty = false;       ///< It is likely to take a byte or two.
  bool IsAssignable = false;  ///< A scalar that `=` can initialise.
  bool HasDestructor = true;  ///< Or may have one, in a template.
  bool EndsUnaware = false;   ///< No user code runs when it is destroyed.
  bool Escapes = false;       ///< Something may keep its address.
  bool IsRelocatable = false; ///< A copy of its bytes is as good, unless it escapes.
  bool NameIsShared = false;  ///< Its name means something else too, somewhere in the function.
  bool IsUnused = false;
  bool IsCopied = false;            ///< A capture by value.
  bool IsImmediateOrVector = false; ///< Its class has a `consteval` constructor, or it is a vector.
  /// An array from a string, or a nested one of characters or of a class with no default
  /// constructor.
  bool IsUnusualArray = false;
  bool HoldsString = false; ///< A string literal fills it, or an array inside it.
  bool IsReference = false;
  bool IsForwarding = false; ///< A reference that the language declares as `auto&&`.
  bool MayExtendTemporary = false;

  // Decided by the storage pass.
  /// If not empty, a field needs this slot type, and is dereferenced for use.
  Text SlotType;

  // Decided by hoisting.
  bool IsField = false;
  std::string Reason;      ///< Why it is a field.
  std::string StorageName; ///< The name in the machine, if that differs from `Name`.
  std::string Alias;       ///< The name of its type in the prologue, if it needs one.
  std::string SlotAlias;
  std::string PackName; ///< The tuple that holds a pack, or the temporaries of an expansion.

  // Decided by the declarations pass.
  Text FieldType;
  Text BuiltType; ///< After `new`, or in the constructor.

  // Decided by the states pass.
  std::string GuardName;
  /// It is in scope at the awaits from `FirstState` up to, but not including, `EndState`.
  unsigned FirstState = 0, EndState = ~0U;

  Variable(enum Role Role, Function &Owner, std::string Name)
      : Role(Role), Owner(&Owner), Name(std::move(Name)) {}

  const std::string &storageName() const { return StorageName.empty() ? Name : StorageName; }
  bool isInSlot() const { return IsField && !SlotType.empty(); }
  /// Its type, in a form that can stand before a name.
  Text declaredType() const {
    return IsPack ? "decltype(" + Meaning + ")" : Alias.empty() ? Type : Text(Alias);
  }
  /// The type of an lvalue reference to it, if its own type is not an rvalue reference.
  Text referenceType() const {
    return Alias.empty() && TypeEnd >= Ending::LValue ? Type : declaredType() + "&";
  }
  bool isDisposed() const { return Disposal != Disposed::Never; }
  bool isGroup() const { return Kind == Kind::Group && isDisposed(); }
  bool isFromStub() const { return Role == Parameter || Role == Capture; }
};

/// A lambda expression in an async function.
struct Lambda {
  Text Code;
  /// The function's variables that it mentions.
  std::vector<Variable *> Uses;
  const Branch *Under = nullptr;
  /// It is no lambda, but a block that has to see the variables by their own names too.
  bool IsStatement = false;
  /// Set by hoisting if a field's type depends on the closure type. The lambda then moves to the
  /// prologue, inside a function of this name.
  std::string Factory;

  // Decided by the closures pass.
  /// They go around `Code`, or stand for it if it has a factory.
  Text Before, After;
  std::vector<Text> ParameterTypes; ///< The factory's, one for each of `Uses`.
  bool IsInClass = false;           ///< The factory is a function of a local class.
};

} // namespace movenext::ir
