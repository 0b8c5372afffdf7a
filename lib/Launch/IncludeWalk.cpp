#include "movenext/Launch/TextScan.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace movenext::driver {
using namespace llvm;

bool IncludeWalk::addIfExists(StringRef Directory, StringRef Name, bool IsSystem) {
  SmallString<128> Path(sys::path::is_absolute(Name) ? "" : Directory);
  sys::path::append(Path, Name);
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status) || !sys::fs::is_regular_file(Status)) return false;
  if (Seen.insert(Status.getUniqueID()).second)
    Files.push_back({std::string(Path), Name.str(), IsSystem});
  return true;
}

void IncludeWalk::search(StringRef Name, bool IsQuoted, bool TakesAll) {
  if (!Searched.insert(((TakesAll ? "*" : IsQuoted ? "\"" : "<") + Name).str()).second) return;
  bool IsFound = false;
  for (const Directory &Next : Directories)
    if ((IsQuoted || Next.Kind != Directory::QuotedOnly) && (TakesAll || !IsFound))
      IsFound |= addIfExists(Next.Path, Name, Next.Kind == Directory::System);
}

void IncludeWalk::add(StringRef Name, StringRef Beside) {
  if (!addIfExists(Beside, Name, /*IsSystem=*/false))
    search(Name, /*IsQuoted=*/true, /*TakesAll=*/false);
}

void IncludeWalk::skip(StringRef Path) {
  if (sys::fs::UniqueID Identity; !sys::fs::getUniqueID(Path, Identity)) Seen.insert(Identity);
}

/// Drops the spaces, comments and spliced line breaks at the start of the text.
static StringRef afterBlanks(StringRef Text) {
  for (;;) {
    Text = Text.ltrim(" \t");
    if (Text.consume_front("/*"))
      Text = Text.split("*/").second;
    else if (!Text.consume_front("\\\n") && !Text.consume_front("\\\r\n"))
      return Text;
  }
}

/// The same at the end.
static StringRef beforeBlanks(StringRef Text) {
  for (;;) {
    Text = Text.rtrim(" \t");
    if (Text.consume_back("*/"))
      Text = Text.substr(0, Text.rfind("/*"));
    else if (!Text.consume_back("\\\n") && !Text.consume_back("\\\r\n"))
      return Text;
  }
}

static bool endsInDirectiveStart(StringRef Text) {
  Text = beforeBlanks(Text);
  if (!Text.consume_back("#") && !Text.consume_back("%:")) return false;
  Text = beforeBlanks(Text);
  return Text.empty() || Text.back() == '\n' || Text.back() == '\r' || Text == "\xEF\xBB\xBF";
}

void IncludeWalk::addIncludes(const File &From, StringRef Text) {
  constexpr StringLiteral Keyword = "include";
  for (size_t At = 0; (At = Text.find(Keyword, At)) != StringRef::npos; At += Keyword.size()) {
    if (!endsInDirectiveStart(Text.take_front(At))) continue;
    StringRef Rest = Text.drop_front(At + Keyword.size());
    const bool IsNext = Rest.consume_front("_next");
    Rest = afterBlanks(Rest);
    const bool IsQuoted = Rest.consume_front("\"");
    if (!IsQuoted && !Rest.consume_front("<")) {
      HasComputedInclude |= !From.IsSystem;
      continue;
    }
    const StringRef Name = Rest.substr(0, Rest.find_first_of(IsQuoted ? "\"\n" : ">\n"));
    if (!IsQuoted || !addIfExists(sys::path::parent_path(From.Path), Name, From.IsSystem) || IsNext)
      search(Name, IsQuoted, IsNext);
  }
}

bool IncludeWalk::any(function_ref<bool(const File &, StringRef)> Test) {
  // The list grows meanwhile.
  for (size_t Index = 0; Index < Files.size(); ++Index) { // NOLINT(modernize-loop-convert)
    const auto Buffer = MemoryBuffer::getFile(Files[Index].Path, /*IsText=*/false,
                                              /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
    if (!Buffer) continue;
    if (Test(Files[Index], (*Buffer)->getBuffer())) return true;
    addIncludes(Files[Index], (*Buffer)->getBuffer());
  }
  return false;
}

} // namespace movenext::driver
