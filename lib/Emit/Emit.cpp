#include "movenext/Emit/Emit.h"

#include "StmtPrinter.h"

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
  const Source &File = Input.File;
  const llvm::StringRef ByteOrderMark = "\xEF\xBB\xBF";
  unsigned Copied = llvm::StringRef(File.Text).starts_with(ByteOrderMark) ? 3 : 0;
  std::string Result = File.bytes(0, Copied).str();
  if (Input.ChecksHeaderTemplates)
    Result += "#undef MOVENEXT_FILE_IS_LOWERED\n#define MOVENEXT_FILE_IS_LOWERED 1\n";
  if (Options.LineDirectives) Result += lineDirective(1, Input.Path);

  for (const Region &Changed : Input.Regions) {
    const TokenIndex First = Changed.Range.First;
    Result += File.bytes(Copied, File[First].Begin);
    Writer Out(File, Options.LineDirectives);
    Out.setIndent(File.indentation(First));
    Out.moveTo(First);
    TextPrinter(Out, nullptr).print(Changed.Code);
    Result += Out.finish(File[First].Line, Changed.LastLine);
    Copied = File[Changed.Range.Last].End;
  }
  Result += llvm::StringRef(File.Text).substr(Copied);
  return Result;
}

std::string printBody(const Function &Fn) {
  Writer Out(*Fn.File, /*LineDirectives=*/false);
  Out.write(Fn.Name);
  Out.open();
  StmtPrinter(Out, Fn, "turn", "done").printBody();
  Out.close();
  return Out.finish(0, 0) + "\n";
}

} // namespace movenext
