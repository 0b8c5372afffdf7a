#include "movenext/Emit/Emit.h"
#include "movenext/Frontend/Frontend.h"
#include "movenext/Passes/Passes.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ToolOutputFile.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Support/thread.h"

using namespace llvm;
using namespace movenext;

static cl::opt<std::string> Input(cl::Positional, cl::Required, cl::desc("INPUT"));
static cl::opt<std::string> Output("o", cl::init("-"), cl::desc("Write to this file"));
static cl::opt<bool> NoLineDirectives("no-line-directives", cl::desc("Leave out #line"));
static cl::opt<bool> NoFusion("no-fusion", cl::desc("Give every call a task of its own"));

int main(int Count, char **Arguments) {
  const InitLLVM Init(Count, Arguments);
  char **Flags = std::find(Arguments, Arguments + Count, StringRef("--"));
  if (!cl::ParseCommandLineOptions(static_cast<int>(Flags - Arguments), Arguments, "", &errs()))
    return 2;
  SmallString<128> Include(sys::fs::getMainExecutable(Arguments[0], &Input));
  sys::path::append(Include, "..", "..", "include");
  sys::path::remove_dots(Include, /*remove_dot_dot=*/true);

  ParseRequest Request{Input,
                       {"clang++", "-std=gnu++17", "-resource-dir", MOVENEXT_CLANG_RESOURCE_DIR}};
  if (Flags != Arguments + Count)
    Request.CommandLine.insert(Request.CommandLine.end(), Flags + 1, Arguments + Count);
  append_values(Request.CommandLine, "-idirafter", Include.str().str(), "-fsyntax-only",
                Input.getValue());

  int Status = 1;
  // Clang and the passes recurse as deeply as the input nests.
  thread(std::optional<unsigned>(1U << 30), [&] {
    const auto Unit = parse(Request, [](ir::Unit &Parsed) { lower(Parsed, {!NoFusion}); });
    if (!Unit) return;
    if (Error Failure = writeToOutput(Output, [&](raw_ostream &Out) {
          Out << emitUnit(*Unit, {!NoLineDirectives});
          return Error::success();
        }))
      return logAllUnhandledErrors(std::move(Failure), WithColor::error(errs(), "movenext"));
    Status = 0;
  }).join();
  return Status;
}
