#include "Redirects.h"

#include "Files.h"

#include "movenext/Parse/RawText.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>

namespace movenext::driver {
using namespace llvm;

using CopyTable = std::map<sys::fs::UniqueID, std::string>;

static Expected<CopyTable> readTable(StringRef Path) {
  if (Path.empty()) return CopyTable();
  Expected<std::string> Text = readFile(Path);
  if (!Text) return Text.takeError();
  SmallVector<StringRef> Lines;
  StringRef(*Text).split(Lines, '\n', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  if (Lines.size() % 2) return createStringError("'" + Path + "' must hold pairs of lines");
  CopyTable Copies;
  for (size_t Index = 0; Index < Lines.size(); Index += 2)
    if (sys::fs::UniqueID Header; !sys::fs::getUniqueID(Lines[Index], Header))
      Copies.emplace(Header, Lines[Index + 1]);
  return Copies;
}

Expected<std::string> redirectIncludes(StringRef Text, StringRef Original, StringRef Table) {
  Expected<CopyTable> Copies = readTable(Table);
  if (!Copies) return Copies.takeError();
  const std::string Directory = sys::path::parent_path(absolutePath(Original)).str();

  std::string Result;
  const char *Copied = Text.begin();
  for (const auto [Name, IsQuoted] : RawText(Text).includes()) {
    std::string Path = joinPath(Directory, Name);
    sys::fs::file_status Status;
    if (!IsQuoted || sys::fs::status(Path, Status) || sys::fs::is_directory(Status)) continue;
    if (const auto Copy = Copies->find(Status.getUniqueID()); Copy != Copies->end())
      Path = Copy->second;
    if (Path.find_first_of("\"\n") != std::string::npos)
      return createStringError("'" + Path + "' cannot be written in an #include");
    Result.append(Copied, Name.begin()).append(Path);
    Copied = Name.end();
  }
  return Result.append(Copied, Text.end());
}

} // namespace movenext::driver
