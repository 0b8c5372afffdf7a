#pragma once

#include "llvm/ADT/StringRef.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace movenext {

/// What the preprocessor of the user's compiler knows before it reads a file.
struct CompilerView {
  /// The operators of `#if` that one compiler may lack, or answer in its own way.
  static constexpr llvm::StringLiteral AllTests[] = {
      "__has_attribute", "__has_builtin", "__has_cpp_attribute", "__has_declspec_attribute",
      "__has_extension", "__has_feature", "__has_warning",       "__is_identifier"};

  /// What follows `#define` for each of its macros. With none, Clang keeps its own view.
  std::vector<std::string> Macros;
  /// Those of `AllTests` that it has.
  std::vector<std::string> Tests;
  /// Its value of a test such as `__has_builtin(x)`.
  std::function<long(llvm::StringRef Test)> Evaluate;
  /// Where it looks for headers by itself.
  std::vector<std::string> Directories;
  /// Those in which Clang has failed to read a header that took it for that compiler.
  std::vector<std::string> Exempt;

  /// Whether a header is to be read with these macros, and not with Clang's own.
  bool appliesTo(llvm::StringRef Path, bool IsSystem) const;
};

/// How Clang is to read one file.
struct ClangCall {
  /// A `clang++` command line, starting with the program's name.
  std::vector<std::string> Words;
  CompilerView View;
  /// Stands in for the contents of the file.
  std::optional<std::string> Text = std::nullopt;
};

/// What Clang would refuse this command line for, or nothing.
std::string objectionTo(const std::vector<std::string> &Words);

} // namespace movenext
