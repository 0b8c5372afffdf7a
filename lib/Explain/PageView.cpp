#include "movenext/Explain/Views.h"

namespace movenext {

// The files of page/, which the build turns into string literals.
constexpr llvm::StringLiteral Skeleton =
#include "page/page.html.inc"
    ;
constexpr llvm::StringLiteral Style =
#include "page/page.css.inc"
    ;
// clang-format off: the order matters.
constexpr char Library[] = ""
#ifdef MOVENEXT_HAS_DAGRE
#include "page/dagre-notice.js.inc"
#include "dagre.js.inc"
#endif
    ;
constexpr llvm::StringLiteral Script =
#include "page/dom.js.inc"
#include "page/highlight.js.inc"
#include "page/diff.js.inc"
#include "page/code.js.inc"
#include "page/tabs.js.inc"
#include "page/diagram.js.inc"
#include "page/frame.js.inc"
#include "page/run.js.inc"
#include "page/address.js.inc"
#include "page/watch.js.inc"
#include "page/main.js.inc"
    ;
// clang-format on

/// A `<` can stand only inside a JSON string, where its escape means the same. Without one, no text
/// can end the script element that holds the data.
static void writeData(const llvm::json::Value &Data, llvm::raw_ostream &Out) {
  std::string Text;
  llvm::raw_string_ostream(Text) << Data;
  for (const char Byte : Text)
    if (Byte == '<')
      Out << "\\u003c";
    else
      Out << Byte;
}

std::string makePage(const llvm::json::Value &Data) {
  std::string Page;
  llvm::raw_string_ostream Out(Page);
  llvm::StringRef Rest = Skeleton;
  const auto CopyUpTo = [&](llvm::StringRef Placeholder) -> llvm::raw_ostream & {
    const auto [Before, After] = Rest.split(Placeholder);
    Rest = After;
    return Out << Before;
  };
  CopyUpTo("@STYLE@") << Style;
  writeData(Data, CopyUpTo("@DATA@"));
  CopyUpTo("@LIBRARY@") << Library;
  CopyUpTo("@SCRIPT@") << Script << Rest;
  return Page;
}

} // namespace movenext
