#include "Diagram.h"
#include "movenext/Explain/Views.h"

namespace movenext {

// The files of page/, which the build turns into string literals.
constexpr llvm::StringLiteral Skeleton =
#include "page/page.html.inc"
    ;
constexpr llvm::StringLiteral Style =
#include "page/page.css.inc"
    ;
constexpr llvm::StringLiteral Script =
// clang-format off: each script uses those before it.
#include "page/dom.js.inc"
#include "page/code.js.inc"
#include "page/diagram.js.inc"
#include "page/frame.js.inc"
#include "page/run.js.inc"
#include "page/main.js.inc"
    // clang-format on
    ;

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

static llvm::json::Array layOutDiagrams(const Report &Findings,
                                        llvm::function_ref<void(llvm::Error)> Warn) {
  llvm::json::Array Diagrams;
  for (const FunctionReport &Fn : Findings.Functions) {
    llvm::Expected<llvm::json::Object> Diagram = layOutDiagram(Fn);
    if (!Diagram) {
      Warn(Diagram.takeError());
      break;
    }
    Diagrams.push_back(std::move(*Diagram));
  }
  return Diagrams;
}

void writePage(const Report &Findings, const Recording *Run, llvm::raw_ostream &Out,
               llvm::function_ref<void(llvm::Error)> Warn) {
  llvm::json::Object Data = toJSON(Findings, Run);
  Data["diagrams"] = layOutDiagrams(Findings, Warn);

  llvm::StringRef Rest = Skeleton;
  const auto CopyUpTo = [&](llvm::StringRef Placeholder) -> llvm::raw_ostream & {
    const auto [Before, After] = Rest.split(Placeholder);
    Rest = After;
    return Out << Before;
  };
  CopyUpTo("@STYLE@") << Style;
  writeData(std::move(Data), CopyUpTo("@DATA@"));
  CopyUpTo("@SCRIPT@") << Script << Rest;
}

} // namespace movenext
