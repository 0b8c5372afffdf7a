#include "Copies.h"

#include "Files.h"

#include "movenext/Parse/RawText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace movenext::driver {
using namespace llvm;
using Directive = Inclusion::Directive;

constexpr StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

std::string anchorOf(StringRef Directory) {
  SmallString<128> Whole(Directory);
  std::ignore = sys::fs::make_absolute(Whole);
  return (Whole.str().rtrim('/') + "/./").str();
}

/// The path as it can stand between the quotes of an include.
static Expected<std::string> includeName(StringRef Path, StringRef Directory) {
  std::string Whole = ((sys::path::is_absolute(Path) ? "" : anchorOf(Directory)) +
                       sys::path::remove_leading_dotslash(Path))
                          .str();
  if (Whole.find_first_of("\"\n") == std::string::npos) return Whole;
  return createStringError("'" + Whole + "' cannot be written in an #include");
}

Expected<std::string> anchorIncludes(const std::string &Text, StringRef Original,
                                     StringRef Directory) {
  std::string Result;
  const char *Copied = Text.data();
  for (const auto [Name, IsQuoted] : RawText(Text).includes()) {
    const std::string Path = joinPath(sys::path::parent_path(Original), Name);
    if (!IsQuoted || !sys::fs::is_regular_file(joinPath(Directory, Path))) continue;
    Expected<std::string> Whole = includeName(Path, Directory);
    if (!Whole) return Whole;
    Result.append(Copied, Name.begin()).append(*Whole);
    Copied = Name.end();
  }
  return Result.append(Copied, Text.data() + Text.size());
}

static std::string numbered(unsigned Line, StringRef File) {
  std::string Result = std::to_string(Line) + " \"";
  raw_string_ostream(Result).write_escaped(File);
  return Result + '"';
}

std::string withPrelude(StringRef Prelude, StringRef Text, StringRef Path) {
  Text.consume_front(ByteOrderMark);
  return (Prelude + "#line " + numbered(1, Path) + "\n" + Text).str();
}

/// The lines before and after a header. Their comment tells them from all others.
static std::pair<std::string, std::string> markersOf(const Directive &Include,
                                                     const Inclusion &From) {
  const auto End = [&](const Inclusion &File) {
    return (File.IsSystem ? " 3" : "") + (" // movenext " + utohexstr(uintptr_t(&Include)) + "\n");
  };
  const Inclusion &Header = Include.Inner.front();
  return {"# " + numbered(1, Header.Path) + " 1" + End(Header),
          "\n\n# " + numbered(Include.Line, Include.File) + " 2" + End(From)};
}

Expected<std::string> joinInclusions(const Inclusion &Source, StringRef Directory) {
  std::string Result;
  size_t Copied = StringRef(Source.Text).starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0;
  const auto Append = [&](Expected<std::string> Part) {
    if (Part) Result += *Part;
    return Part.takeError();
  };
  const auto CopyUpTo = [&](size_t End) {
    return Append(anchorIncludes(Source.Text.substr(Copied, End - Copied), Source.Path, Directory));
  };
  for (const Directive &Include : Source.Directives) {
    if (Error Problem = CopyUpTo(Include.Begin)) return Problem;
    Copied = Include.End;
    if (Include.Kind == Directive::Enters) {
      const auto [Before, After] = markersOf(Include, Source);
      Result += Before;
      if (Error Problem = Append(joinInclusions(Include.Inner.front(), Directory))) return Problem;
      Result += After;
      continue;
    }
    if (Include.Kind == Directive::Finds) {
      Result += "#include \"";
      if (Error Problem = Append(includeName(Include.Path, Directory))) return Problem;
      Result += '"';
    }
    Result.append(StringRef(Source.Text).slice(Include.Begin, Include.End).count('\n'), '\n');
  }
  if (Error Problem = CopyUpTo(Source.Text.size())) return Problem;
  return Result;
}

/// Adds the copies of the file's headers, and returns its own text.
static Expected<std::string> splitOff(const Inclusion &File, StringRef Text, StringRef Directory,
                                      std::vector<Copy> &Copies) {
  std::string Own;
  for (const Directive &Include : File.Directives) {
    if (Include.Kind != Directive::Enters) continue;
    const Inclusion &Header = Include.Inner.front();
    const auto [Before, After] = markersOf(Include, File);
    const size_t Begin = Text.find(Before), End = Text.find(After);
    if (Begin == StringRef::npos || End == StringRef::npos)
      return createStringError("an async function cannot contain the #include of '" + Header.Path +
                               "', nor start or end in another file");
    Expected<std::string> Inner =
        splitOff(Header, Text.slice(Begin + Before.size(), End), Directory, Copies);
    if (!Inner) return Inner;
    Copy &Made = Copies.emplace_back();
    Made.Original = Header.Path;
    Made.Text = (Header.IsSystem ? "#pragma GCC system_header\n#line " : "#line ") +
                numbered(1, Header.Path) + "\n" + *Inner;
    Made.Path = joinPath(joinPath(Directory, utohexstr(xxh3_64bits(Made.Text), true, 16)),
                         sys::path::filename(Header.Path));
    Expected<std::string> Name = includeName(Made.Path, "");
    if (!Name) return Name;
    Own += Text.take_front(Begin);
    Own += "#include \"" + *Name + "\"\n#line " + numbered(Include.Line, Include.File) + "\n";
    Text = Text.drop_front(End + After.size());
  }
  return Own + Text.str();
}

Expected<std::vector<Copy>> splitInclusions(const Inclusion &Source, StringRef Lowered,
                                            StringRef Path, StringRef HeaderDirectory) {
  std::vector<Copy> Copies;
  Expected<std::string> Text = splitOff(Source, Lowered, absolutePath(HeaderDirectory), Copies);
  if (!Text) return Text.takeError();
  Copies.push_back({Source.Path, Path.str(), std::move(*Text)});
  return Copies;
}

void removeOtherCopies(StringRef HeaderDirectory, ArrayRef<Copy> Kept) {
  std::error_code Reason;
  for (sys::fs::directory_iterator Next(absolutePath(HeaderDirectory), Reason), End;
       !Reason && Next != End; Next.increment(Reason)) {
    const StringRef Folder = Next->path(), Name = sys::path::filename(Folder);
    if (Name.size() == 16 && all_of(Name, isHexDigit) && none_of(Kept, [&](const Copy &Made) {
          return sys::path::parent_path(Made.Path) == Folder;
        }))
      std::ignore = sys::fs::remove_directories(Folder);
  }
}

Error writeCopies(ArrayRef<Copy> Copies) {
  for (const Copy &Next : Copies) {
    // A failure shows in the next step.
    std::ignore = sys::fs::create_directories(sys::path::parent_path(Next.Path));
    if (Error Problem = updateFile(Next.Path, Next.Text)) return Problem;
  }
  return Error::success();
}

} // namespace movenext::driver
