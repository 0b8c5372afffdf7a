// What the tool takes for granted about the standard library, whose code it does not read. Whatever
// is not listed here may do anything.
#pragma once

#include "Names.h"

namespace movenext {

/// Whether the type is the standard class, or an instance of the standard template, of such a name.
bool isStdClass(clang::QualType Type, NameList Names);

/// An allocator, a comparison or a tag: nobody can tell when one is made or destroyed.
bool isEmptyStdClass(clang::QualType Type);

/// Whether the type is made of numbers and standard containers alone, as `std::vector<std::string>`
/// is. It has no room for another object's address, and none of the user's code acts on it.
bool isPlainData(clang::QualType Type);

/// Whether destroying the object runs none of the user's code.
bool endsQuietly(clang::QualType Type);
/// Whether destroying one cannot tell that an exception is in flight. Besides those, this holds for
/// the user's classes that have no destructor of their own, and only such parts.
bool endsUnaware(clang::QualType Type);

/// Whether it is a standard function that takes only plain data and text. Such a function can keep
/// an address nowhere but in its result.
bool takesPlainData(const clang::FunctionDecl &Function);

/// `std::move` and its like, which return their argument.
bool isReferenceCast(const clang::NamedDecl &Function);

/// The `<<` that writes plain data or text to a `std::ostream`.
bool printsPlainData(const clang::FunctionDecl &Function);

/// `memcpy`, `printf` and the other C functions that are done with a pointer when they return.
/// One that returns a pointer returns its first, or one into that.
bool onlyBorrowsPointers(const clang::FunctionDecl &Function);

/// The types among the arguments of a class template's instance.
std::vector<clang::QualType> typeArgumentsOf(const clang::CXXRecordDecl &Class);

/// The types of the objects that lie in the bytes of one of this class, standard or not.
std::vector<clang::QualType> partsOf(const clang::CXXRecordDecl &Class);

} // namespace movenext
