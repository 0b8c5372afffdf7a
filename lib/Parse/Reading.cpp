#include "Reading.h"

#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/PreprocessorOptions.h"

namespace movenext {
using namespace clang;
namespace {

class InputConsumer : public ASTConsumer {
public:
  InputConsumer(CompilerInstance &Compiler, HeaderBodies Bodies, ir::Unit &Unit,
                llvm::function_ref<bool(const ParsedFile &)> Use, bool &GaveUp)
      : Compiler(Compiler), SkipsBodies(Bodies == HeaderBodies::Skipped), Unit(Unit), Use(Use),
        GaveUp(GaveUp), Tokens(Compiler.getPreprocessor(), Unit) {}

  bool shouldSkipFunctionBody(Decl *D) override {
    // The waits that a function makes are counted through all that it calls.
    if (Compiler.getPreprocessor().isMacroDefined("MOVENEXT_NO_HEAP"))
      return !D->isTemplated() && isInStd(*D);
    // A constructor shows whether an object minds being moved.
    if (isa_and_nonnull<CXXConstructorDecl>(D->getAsFunction()) && !isInStd(*D)) return false;
    // No plain function of a library can instantiate a template of the user's.
    if (!SkipsBodies) return !D->isTemplated() && isInLibrary(*D);
    // The checks read the async functions of the project's headers, to see what they borrow.
    if (!Marks.All.empty() && Marks.All.back().Declaration == D->getAsFunction())
      return isInLibrary(*D);
    // An awaiter's `is_completed` shows whether it minds being moved.
    const IdentifierInfo *Name = cast<NamedDecl>(D)->getIdentifier();
    return !Tokens.isInMainFile(D->getLocation()) && !(Name && Name->isStr("is_completed"));
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (const Decl *D : Group) adoptCoroutineTraits(*D, Compiler.getSema());
    for (const Decl *D : Group)
      if (const auto *Function = dyn_cast<FunctionDecl>(D);
          Function && Function->isTemplateInstantiation() && Function->hasBody() &&
          (isAsync(*Function) ||
           !Compiler.getSourceManager().isInSystemHeader(Function->getBody()->getBeginLoc())))
        Instantiated.push_back(Function);
    for (; SkipsBodies && Examined < Marks.All.size(); ++Examined) {
      const AsyncMark &Mark = Marks.All[Examined];
      GaveUp |= Mark.Declaration->isTemplated();
      HeaderMarks += !Tokens.isInMainFile(Mark.Attribute);
    }
    // An async lambda in a body that was skipped leaves no mark.
    GaveUp |= SkipsBodies && Group.begin() != Group.end() &&
              Tokens.AsyncAttributesInHeaders > HeaderMarks &&
              Tokens.isInMainFile((*Group.begin())->getLocation());
    return !GaveUp;
  }

  void HandleTranslationUnit(ASTContext &AST) override {
    Tokens.finish();
    const bool IsHeader = Compiler.getFrontendOpts().Inputs.front().isHeader();
    GaveUp = !Use({AST, Compiler.getSema(), Tokens, Unit, IsHeader, Marks.All, Instantiated});
  }

private:
  CompilerInstance &Compiler;
  const bool SkipsBodies;
  ir::Unit &Unit;
  llvm::function_ref<bool(const ParsedFile &)> Use;
  bool &GaveUp;
  AsyncMarks Marks;
  TokenMap Tokens;
  size_t Examined = 0, HeaderMarks = 0;
  std::vector<const FunctionDecl *> Instantiated;

  /// A header that is to be lowered has become a part of the main file.
  bool isInLibrary(const Decl &D) const {
    return Compiler.getSourceManager().isInSystemHeader(D.getLocation()) &&
           !Tokens.isInMainFile(D.getLocation());
  }
};

struct AllDependencies : DependencyCollector {
  bool needSystemDependencies() override { return true; }
};

} // namespace

void allowAsyncSyntax(CompilerInstance &Compiler) {
  Compiler.getPreprocessorOpts().addMacroDef("__MOVENEXT__");
  // Clang needs its coroutine built-ins to check a `co_return`. The input must not see them
  // offered.
  if (!Compiler.getLangOpts().Coroutines)
    Compiler.getPreprocessorOpts().addMacroUndef("__cpp_impl_coroutine");
  Compiler.getLangOpts().Coroutines = true;
  // These limits of coroutines do not apply: a machine minds only those that cross an await.
  for (const unsigned Limit :
       {diag::err_vla_in_coroutine_unsupported, diag::err_coro_invalid_addr_of_label})
    Compiler.getDiagnostics().setSeverity(Limit, diag::Severity::Ignored, {});
}

Reading readInput(const CompilerInvocation &Options, const ClangCall &Call, HeaderBodies Bodies,
                  ir::Unit &Unit, DiagnosticConsumer &Diagnostics, raw_ostream &Summary,
                  llvm::function_ref<bool(const ParsedFile &)> Use) {
  const std::unique_ptr<CompilerInstance> Compiler = makeCompiler(Options, Call, Diagnostics);
  allowAsyncSyntax(*Compiler);
  Compiler->getFrontendOpts().SkipFunctionBodies = true;
  Compiler->setVerboseOutputStream(Summary);
  const auto Dependencies = std::make_shared<AllDependencies>();
  Compiler->addDependencyCollector(Dependencies);

  bool GaveUp = false;
  const bool Succeeded = runCompiler(*Compiler, Call.View, [&] {
    return std::make_unique<InputConsumer>(*Compiler, Bodies, Unit, Use, GaveUp);
  });
  if (GaveUp) return Reading::GaveUp;
  Unit.Dependencies = Dependencies->getDependencies();
  return Succeeded ? Reading::Succeeded : Reading::Failed;
}

} // namespace movenext
