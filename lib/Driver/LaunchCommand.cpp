// movenext compile COMPILER ARGUMENT...

#include "Command.h"
#include "Files.h"
#include "Lowering.h"
#include "OriginalNames.h"
#include "Workplace.h"

#include "movenext/Emit/Emit.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace movenext::driver {
using namespace llvm;
namespace {

struct LoweredSource {
  size_t Index; ///< Among the arguments.
  Inclusions Files;
  std::string Text;
};

class LaunchCommand : public Command {
public:
  LaunchCommand() : Command("compile", "Run a compiler, on lowered copies where it needs them") {}

  int run(ArrayRef<std::string> Words) override {
    if (Words.empty()) return reportUsage("no compiler; try 'movenext compile g++ -c FILE'");
    if (!Lower.buildDirectory().empty()) return reportUsage("'compile' takes no -p");
    Launch Call(Words);
    std::vector<LoweredSource> Sources;
    if (!lowerAll(Call, Sources)) return Failed;
    if (Sources.empty()) return replaceProcess(Call.PassThrough);
    Expected<int> Status = compile(Call, Sources);
    return Status ? *Status : report(Status.takeError());
  }

private:
  cl::list<std::string> Usage{cl::Positional, cl::sub(Sub), cl::desc("COMPILER ARGUMENT...")};
  Lowering Lower{Sub};
  // For movenext_target_sources.
  cl::list<std::string> Prerequisites{"depend", cl::Hidden, cl::sub(Sub), cl::value_desc("file"),
                                      cl::desc("Add this file, and the tool, to the depfile")};
  /// The files of `-include`, once they have to be lowered.
  std::string ForcedIncludes;
  bool IsGcc = false;
  bool IsOld = false; ///< It lacks `-ffile-prefix-map`.

  /// Turns those flags into directives.
  void takeForcedIncludes(Launch &Call) {
    for (Argument &Flag : Call.Arguments) {
      if (Flag.is({"-include"}))
        ForcedIncludes += "#include \"" +
                          (sys::fs::exists(Flag.Value) ? absolutePath(Flag.Value) : Flag.Value) +
                          "\"\n";
      if (Flag.is({"-include", "-include-pch"})) Flag.Words.clear();
    }
  }

  /// Returns false after printing the errors.
  bool lowerAll(Launch &Call, std::vector<LoweredSource> &Sources) {
    std::vector<std::string> Words = Call.Program;
    append_range(Words, wordsOf(Call.Arguments));
    const CompileCommand Compile(Words);
    for (const size_t Index : Call.Suspects) {
      Expected<ParseRequest> Request = requestFor(Call.Arguments[Index].Value, Compile);
      if (report(Request.takeError()) != Done) return false;
      std::optional<Inclusions> Files = findInclusions(Request->CommandLine);
      if (!Files) return false;
      if (Files->HasForcedAsync && ForcedIncludes.empty()) {
        takeForcedIncludes(Call);
        Sources.clear();
        if (!ForcedIncludes.empty()) return lowerAll(Call, Sources);
      }
      if (!Files->HasAsync) continue;
      LoweredSource &Added = Sources.emplace_back(Index, std::move(*Files));
      const std::unique_ptr<ir::Unit> Unit = Lower.runJoined(*Request, Added.Files.Source, "");
      if (!Unit) return false;
      Added.Text = emitUnit(*Unit, {});
    }
    return true;
  }

  Expected<ParseRequest> requestFor(const std::string &Input, const CompileCommand &Compile) {
    Expected<ParseRequest> Request = Lower.requestFor(Input, Compile);
    if (!Request) return Request;
    // It is about to say so itself.
    Request->CompilerAccepts = [](const ir::Unit &) { return true; };
    IsGcc = none_of(Request->CommandLine.View.Macros,
                    [](StringRef Macro) { return Macro.starts_with("__clang__ "); });
    IsOld = any_of(Request->CommandLine.View.Macros, [](StringRef Macro) {
      return Macro == "__GNUC__ 7" || Macro == "__clang_major__ 9";
    });
    if (ForcedIncludes.empty()) return Request;
    Expected<std::string> Text = readFile(Input);
    if (!Text) return Text.takeError();
    Request->CommandLine.Text = withPrelude(ForcedIncludes, *Text, Input);
    return Request;
  }

  Expected<int> compile(Launch &Call, ArrayRef<LoweredSource> Sources) const {
    Expected<std::unique_ptr<Workplace>> Work =
        Workplace::create(Sources.front().Files.Source.Path);
    if (!Work) return Work.takeError();
    OriginalNames Names(Call);
    std::vector<Copy> Replaced;
    for (const auto &[Number, Source] : enumerate(Sources)) {
      // The compiler names its outputs after the source.
      Argument &Input = Call.Arguments[Source.Index];
      const std::string Folder = joinPath((*Work)->path(), std::to_string(Number));
      Input.Words = {joinPath(Folder, sys::path::filename(Input.Value))};
      Expected<std::vector<Copy>> Copies =
          splitInclusions(Source.Files.Source, Source.Text, Input.Words.front(), (*Work)->path());
      if (!Copies) return Copies.takeError();
      if (Error Problem = writeCopies(*Copies)) return Problem;
      for (const Copy &Made : *Copies) Names.add(Made);
      Replaced.push_back(Copies->back());
    }

    std::vector<std::string> Words = Call.Program;
    append_range(Words, wordsOf(Call.Arguments));
    append_range(Words, Names.flags(IsOld));
    // GCC 12 takes a source that starts with #line for a header, where this warning applies. Its C
    // compiler objects to the flag.
    const bool HasC = any_of(Call.Arguments, [](const Argument &One) {
      return One.isInput() ? StringRef(One.Value).ends_with(".c")
                           : One.is({"-x"}) && One.Value == "c";
    });
    if (IsGcc && !HasC) Words.emplace_back("-Wno-subobject-linkage");

    std::string Output = "-";
    for (const Argument &Flag : Call.Arguments)
      if (Flag.is({"-o"})) Output = Flag.Value;
    std::optional<std::string> Captured;
    if (Call.has({"-E"}) && Output == "-") Captured = joinPath((*Work)->path(), "output");
    Expected<int> Status = (*Work)->run(Words, Captured);
    if (!Status) return Status;

    std::vector<std::string> More(Prerequisites.begin(), Prerequisites.end());
    if (!More.empty()) More.push_back(programPath());
    for (const Copy &Source : Replaced)
      if (Error Problem = Names.mendDepfile(Source, More)) return Problem;
    if (const std::string Made = Captured.value_or(Output);
        Call.has({"-E"}) && sys::fs::is_regular_file(Made)) {
      Expected<std::string> Text = readFile(Made);
      if (!Text) return Text.takeError();
      if (Error Problem = writeFile(Output, Names.inPreprocessed(*Text))) return Problem;
    }
    return Status;
  }
};

} // namespace

std::unique_ptr<Command> makeLaunchCommand() { return std::make_unique<LaunchCommand>(); }

} // namespace movenext::driver
