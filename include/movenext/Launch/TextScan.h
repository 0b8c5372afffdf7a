// Looks at source files without a preprocessor, and so at both sides of every `#if`. It takes a
// small fraction of the time of compiling them.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem/UniqueID.h"

#include <deque>
#include <set>
#include <string>
#include <vector>

namespace movenext::driver {

/// What a text has of async functions, outside its comments and literals.
struct AsyncSigns {
  explicit AsyncSigns(llvm::StringRef Text);

  /// The attribute of the first function that is defined outside every `#if` and macro, or null.
  const char *Definition = nullptr;
  /// It has the attribute somewhere other than on a mere declaration.
  bool MayDefine = false;
  bool HasAwait = false;
};

/// Follows the includes of some files.
class IncludeWalk {
public:
  struct File {
    std::string Path;
    /// As it was included.
    std::string Name;
    bool IsSystem = false;

    bool isRuntime() const { return llvm::StringRef(Name).starts_with("movenext/"); }
  };
  struct Directory {
    std::string Path;
    enum Kind : unsigned char { QuotedOnly, Plain, System } Kind = Plain;
  };

  explicit IncludeWalk(std::vector<Directory> Directories) : Directories(std::move(Directories)) {}

  /// Adds the file that a quoted include in that directory would find.
  void add(llvm::StringRef Name, llvm::StringRef Beside = ".");
  /// Leaves out a file that has not been added yet.
  void skip(llvm::StringRef Path);
  /// Reads each file, and what it includes, until `Test` holds for one.
  bool any(llvm::function_ref<bool(const File &, llvm::StringRef Text)> Test);

  /// Those found so far.
  std::deque<File> Files;
  /// Outside the system's headers, a macro gives the name of some include.
  bool HasComputedInclude = false;

private:
  bool addIfExists(llvm::StringRef Directory, llvm::StringRef Name, bool IsSystem);
  void search(llvm::StringRef Name, bool IsQuoted, bool TakesAll);
  void addIncludes(const File &From, llvm::StringRef Text);

  std::vector<Directory> Directories;
  llvm::StringSet<> Searched;
  std::set<llvm::sys::fs::UniqueID> Seen;
};

} // namespace movenext::driver
