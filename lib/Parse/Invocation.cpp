#include "Invocation.h"

#include "Imitation.h"

#include "clang/Basic/TargetInfo.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace movenext {
using namespace clang;

std::unique_ptr<CompilerInvocation> makeInvocation(ArrayRef<std::string> CommandLine,
                                                   raw_ostream &Errors) {
  auto Words = llvm::map_to_vector(CommandLine, std::mem_fn(&std::string::c_str));
  Words.insert(Words.begin() + 1, "-ferror-limit=0");
  DiagnosticOptions DriverOptions;
  DriverOptions.IgnoreWarnings = true;
  TextDiagnosticPrinter DriverPrinter(Errors, DriverOptions);
  DriverPrinter.setPrefix("movenext");
  CreateInvocationOptions Options;
  Options.Diags = CompilerInstance::createDiagnostics(
      *llvm::vfs::getRealFileSystem(), DriverOptions, &DriverPrinter, /*ShouldOwnClient=*/false);
  std::unique_ptr<CompilerInvocation> Invocation = createInvocation(Words, Options);
  // The names of processors and their features are not checked before this.
  if (Invocation && !Options.Diags->hasErrorOccurred()) {
    TargetOptions Target = Invocation->getTargetOpts();
    const IntrusiveRefCntPtr<TargetInfo> Checked =
        TargetInfo::CreateTargetInfo(*Options.Diags, Target);
  }
  return Options.Diags->hasErrorOccurred() ? nullptr : std::move(Invocation);
}

std::string objectionTo(const std::vector<std::string> &Words) {
  std::string Errors;
  llvm::raw_string_ostream Stream(Errors);
  makeInvocation(Words, Stream);
  return Errors;
}

std::unique_ptr<CompilerInstance> makeCompiler(const CompilerInvocation &Options,
                                               const ClangCall &Call,
                                               DiagnosticConsumer &Diagnostics) {
  auto Compiler = std::make_unique<CompilerInstance>(std::make_shared<CompilerInvocation>(Options));
  // The compiler that builds the output gives both.
  Compiler->getDependencyOutputOpts() = {};
  Compiler->getDiagnosticOpts().IgnoreWarnings = true;
  if (Call.Text)
    Compiler->getPreprocessorOpts().addRemappedFile(
        Compiler->getFrontendOpts().Inputs.front().getFile(),
        llvm::MemoryBuffer::getMemBufferCopy(*Call.Text).release());
  Compiler->createVirtualFileSystem();
  Compiler->createDiagnostics(&Diagnostics, /*ShouldOwnClient=*/false);
  return Compiler;
}

bool runCompiler(CompilerInstance &Compiler, const CompilerView &View,
                 llvm::function_ref<std::unique_ptr<ASTConsumer>()> MakeConsumer) {
  struct Action : ASTFrontendAction {
    llvm::function_ref<std::unique_ptr<ASTConsumer>()> Make;
    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
      return Make();
    }
  } Parse;
  const auto Make = [&] {
    imitate(Compiler.getPreprocessor(), View);
    return MakeConsumer();
  };
  Parse.Make = Make;
  return Compiler.ExecuteAction(Parse);
}

} // namespace movenext
