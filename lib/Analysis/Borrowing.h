// What a value of a type could point to. Where AddressFlow cannot read the code, as in the standard
// library, this tells an address that is surely kept from one that merely might be.
#pragma once

#include "Parse/Clang.h"

namespace movenext {

/// Whether the value can refer to an object that it does not own.
bool canBorrow(clang::QualType Holder);

/// Whether it has a pointer, reference or view, at any depth, of a type that lies in `Object`.
bool canPointInto(clang::QualType Holder, clang::QualType Object);

/// A pointer, or a standard class that stands for one: a view, an iterator or a reference.
bool refersToOthers(clang::QualType Type);

} // namespace movenext
