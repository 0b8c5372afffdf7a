#include "movenext/Emit/Emit.h"

#include "SketchPrinter.h"
#include "movenext/IR/Runtime.h"

#include "llvm/Support/raw_ostream.h"

namespace movenext {
using namespace ir;

static std::string lineDirective(unsigned Line, llvm::StringRef File) {
  std::string Result;
  llvm::raw_string_ostream Stream(Result);
  Stream << "#line " << Line << " \"";
  Stream.write_escaped(File) << "\"\n";
  return Result;
}

std::string emitUnit(const Unit &Input, const EmitOptions &Options) {
  return listUnit(Input, Options).Text;
}

Listing listUnit(const Unit &Input, const EmitOptions &Options) {
  const Source &File = Input.File;
  const llvm::StringRef ByteOrderMark = "\xEF\xBB\xBF";
  unsigned Copied = llvm::StringRef(File.Text).starts_with(ByteOrderMark) ? 3 : 0;
  unsigned Line = 1;
  Listing Result;
  Result.append(File.bytes(0, Copied));
  if (Input.ChecksHeaderTemplates)
    Result.append("#undef " + runtime::FileIsLowered + "\n#define " + runtime::FileIsLowered +
                  " 1\n");
  if (Options.Trace) Result.append("#include " + runtime::TraceHeader + "\n");
  if (Options.LineDirectives) Result.append(lineDirective(1, Input.Path));

  for (const Region &Changed : Input.Regions) {
    const TokenIndex First = Changed.Range.First;
    Result.append(File.bytes(Copied, File[First].Begin), Line);
    Writer Out(File, Options);
    Out.setIndent(File.indentation(First));
    Out.moveTo(First);
    TextPrinter(Out, nullptr).print(Changed.Code);
    for (const Text &Moved : Changed.Followers) {
      Out.blankLine();
      Out.moveTo(Moved.firstToken());
      TextPrinter(Out, nullptr).print(Moved);
    }
    Out.finish(Result, File[First].Line, Changed.LastLine);
    Line = Changed.LastLine;
    Copied = File[Changed.Range.Last].End;
  }
  Result.append(llvm::StringRef(File.Text).substr(Copied), Line);
  return Result;
}

Listing printBody(const Function &Fn) {
  Writer Out(*Fn.File, {.LineDirectives = false});
  Out.moveTo(Fn.BodyRange.First);
  Out.write(Fn.Name);
  Out.open();
  SketchPrinter Sketch(Out, Fn);
  Sketch.printCaptures();
  Sketch.printBody();
  Out.moveTo(Fn.BodyRange.Last);
  Out.close();
  Listing Result;
  Out.finish(Result, 0, 0);
  return Result;
}

} // namespace movenext
