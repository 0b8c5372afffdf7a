#include "movenext/Frontend/Frontend.h"

#include "Analysis/StandardLibrary.h"
#include "Build/UnitBuilder.h"
#include "movenext/Checks/Checker.h"

#include "clang/Basic/DiagnosticSema.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace movenext {
using namespace clang;
namespace {

/// One run of Clang over the input.
struct Attempt {
  /// Skipping the function bodies in headers saves a third of the time, but hides the
  /// instantiations that they ask for. So the first attempt skips them, and gives up if it meets an
  /// async template, or needs one of them to tell whether a value can be moved.
  bool SkipsBodies;
  llvm::function_ref<void(ir::Unit &)> Lower;
  std::unique_ptr<ir::Unit> Unit = std::make_unique<ir::Unit>();
  bool FindsFlow = false;
  Checker *Checks = nullptr;
  bool GaveUp = false;
};

class Consumer : public ASTConsumer {
public:
  Consumer(CompilerInstance &Compiler, Attempt &Run, bool IsHeader)
      : Compiler(Compiler), Run(Run), Tokens(Compiler.getPreprocessor(), *Run.Unit),
        IsHeader(IsHeader) {}

  bool shouldSkipFunctionBody(Decl *D) override {
    // A constructor shows whether an object minds being moved.
    if (isa_and_nonnull<CXXConstructorDecl>(D->getAsFunction()) && !isInStd(*D)) return false;
    // No plain function of a library can instantiate a template of the user's.
    if (!Run.SkipsBodies)
      return !D->isTemplated() && Compiler.getSourceManager().isInSystemHeader(D->getLocation());
    // The checks read the async functions of the project's headers, to see what they borrow.
    if (!Marks.All.empty() && Marks.All.back().Declaration == D->getAsFunction())
      return Compiler.getSourceManager().isInSystemHeader(D->getLocation());
    // An awaiter's `is_completed` shows whether it minds being moved.
    const IdentifierInfo *Name = cast<NamedDecl>(D)->getIdentifier();
    return !Tokens.isInMainFile(D->getLocation()) && !(Name && Name->isStr("is_completed"));
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (const Decl *D : Group)
      if (const auto *Function = dyn_cast<FunctionDecl>(D);
          Function && Function->isTemplateInstantiation() && Function->hasBody() &&
          (isAsync(*Function) ||
           !Compiler.getSourceManager().isInSystemHeader(Function->getBody()->getBeginLoc())))
        Instantiated.push_back(Function);
    for (; Run.SkipsBodies && Examined < Marks.All.size(); ++Examined) {
      const AsyncMark &Mark = Marks.All[Examined];
      Run.GaveUp |= Mark.Declaration->isTemplated();
      HeaderMarks += !Tokens.isInMainFile(Mark.Attribute);
    }
    // An async lambda in a body that was skipped leaves no mark.
    Run.GaveUp |= Run.SkipsBodies && Group.begin() != Group.end() &&
                  Tokens.AsyncAttributesInHeaders > HeaderMarks &&
                  Tokens.isInMainFile((*Group.begin())->getLocation());
    return !Run.GaveUp;
  }

  void HandleTranslationUnit(ASTContext &AST) override {
    Tokens.finish();
    AnalysedFile File(Compiler.getSema(), Tokens, *Run.Unit, IsHeader);
    Run.Checks->checkLanguage(File, Marks.All, Instantiated);
    if (AST.getDiagnostics().hasFatalErrorOccurred()) return;
    buildUnit(File, Marks.All, Instantiated, Run.FindsFlow);
    Run.GaveUp = Run.SkipsBodies && File.Places.needsSkippedBodies();
    if (Run.GaveUp) return;
    Run.Lower(*Run.Unit);
    for (const ir::Function &Fn : Run.Unit->Functions)
      for (const ir::Error &Problem : Fn.Errors) File.error(Problem.Where, Problem.Message);
    Run.Checks->checkMistakes();
  }

private:
  CompilerInstance &Compiler;
  Attempt &Run;
  AsyncMarks Marks;
  TokenMap Tokens;
  bool IsHeader;
  size_t Examined = 0, HeaderMarks = 0;
  std::vector<const FunctionDecl *> Instantiated;
};

class Action : public ASTFrontendAction {
public:
  explicit Action(Attempt &Run) : Run(Run) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler, StringRef) override {
    return std::make_unique<Consumer>(Compiler, Run, getCurrentFileKind().isHeader());
  }

private:
  Attempt &Run;
};

struct AllDependencies : DependencyCollector {
  bool needSystemDependencies() override { return true; }
};

void configure(CompilerInvocation &Invocation) {
  Invocation.getFrontendOpts().SkipFunctionBodies = true;
  Invocation.getPreprocessorOpts().addMacroDef("__MOVENEXT__");
  // Clang needs its coroutine built-ins to check a `co_return`. The input must not see them
  // offered.
  if (!Invocation.getLangOpts().Coroutines)
    Invocation.getPreprocessorOpts().addMacroUndef("__cpp_impl_coroutine");
  Invocation.getLangOpts().Coroutines = true;
  Invocation.getDependencyOutputOpts() = {};
  // The compiler that builds the output gives the warnings.
  Invocation.getDiagnosticOpts().IgnoreWarnings = true;
}

bool run(const CompilerInvocation &Template, const CheckOptions &Warnings, Attempt &Run) {
  auto Invocation = std::make_shared<CompilerInvocation>(Template);
  configure(*Invocation);
  std::string Messages;
  llvm::raw_string_ostream Stream(Messages);
  Stream.enable_colors(Invocation->getDiagnosticOpts().ShowColors);

  Checker Checks(Warnings, Invocation->getDiagnosticOpts(), Stream);
  Run.Checks = &Checks;
  CompilerInstance Compiler(Invocation);
  Compiler.createVirtualFileSystem();
  Compiler.createDiagnostics(&Checks.consumer(), /*ShouldOwnClient=*/false);
  Compiler.setVerboseOutputStream(Stream);
  // These limits of coroutines do not apply: a machine minds only those that cross an await.
  for (const unsigned Limit :
       {diag::err_vla_in_coroutine_unsupported, diag::err_coro_invalid_addr_of_label})
    Compiler.getDiagnostics().setSeverity(Limit, diag::Severity::Ignored, {});
  const auto Dependencies = std::make_shared<AllDependencies>();
  Compiler.addDependencyCollector(Dependencies);

  Action Parse(Run);
  const bool Succeeded = Compiler.ExecuteAction(Parse);
  if (Run.GaveUp) return false;
  llvm::errs() << Messages;
  Run.Unit->Dependencies = Dependencies->getDependencies();
  return Succeeded;
}

} // namespace

std::unique_ptr<ir::Unit> parse(const ParseRequest &Request,
                                llvm::function_ref<void(ir::Unit &)> Lower) {
  std::vector<const char *> Arguments;
  Arguments.reserve(Request.CommandLine.size());
  for (const std::string &Argument : Request.CommandLine) Arguments.push_back(Argument.c_str());
  Arguments.insert(Arguments.begin() + 1, "-ferror-limit=0");
  DiagnosticOptions DriverOptions;
  DriverOptions.IgnoreWarnings = true;
  TextDiagnosticPrinter DriverPrinter(llvm::errs(), DriverOptions);
  DriverPrinter.setPrefix("movenext");
  CreateInvocationOptions Options;
  Options.Diags = CompilerInstance::createDiagnostics(
      *llvm::vfs::getRealFileSystem(), DriverOptions, &DriverPrinter, /*ShouldOwnClient=*/false);
  const std::unique_ptr<CompilerInvocation> Invocation = createInvocation(Arguments, Options);
  if (!Invocation || Options.Diags->hasErrorOccurred()) return nullptr;

  for (const bool SkipsBodies : {true, false}) {
    Attempt Run{SkipsBodies, Lower};
    Run.Unit->Path = Request.Input;
    Run.Unit->UsesBacktraces = Request.UsesBacktraces;
    Run.FindsFlow = Request.FindsFlow;
    if (run(*Invocation, Request.Warnings, Run)) return std::move(Run.Unit);
    if (!Run.GaveUp) break;
  }
  return nullptr;
}

} // namespace movenext
