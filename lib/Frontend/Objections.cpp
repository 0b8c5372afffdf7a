#include "Objections.h"

#include "clang/Basic/DiagnosticSema.h"
#include "llvm/Support/Path.h"

namespace movenext {
using namespace clang;

void Objections::BeginSourceFile(const LangOptions &Options, const Preprocessor *PP) {
  Next.BeginSourceFile(Options, PP);
}

void Objections::HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Info) {
  if (IsParsing && Level >= DiagnosticsEngine::Error) Places.push_back(Info.getLocation());
  // GCC evaluates more than Clang does, such as `std::sqrt`.
  if (Info.getID() == diag::err_constexpr_var_requires_const_init ||
      Info.getID() == diag::err_static_assert_expression_is_not_constant)
    Harmless.insert(Info.getLocation());
  if (!IsParsing || !Overrules) Next.HandleDiagnostic(Level, Info);
  NumErrors = Next.getNumErrors();
}

void Objections::EndSourceFile() {
  Next.EndSourceFile();
  NumErrors = Next.getNumErrors();
  NumWarnings = Next.getNumWarnings();
}

void Objections::forget(ParsedFile &File) {
  File.AST.getDiagnostics().Reset(/*soft=*/true);
  File.Faults.clear();
  File.Broken.clear();
}

/// A call that Clang has dropped would leave the tool unaware of an instantiation.
static bool mayUseAsyncTemplate(const ParsedFile &File, ir::TokenIndex Fault) {
  const ir::Source &Source = File.Unit.File;
  llvm::StringSet<> Names;
  for (const AsyncMark &Mark : File.Marks)
    if (const FunctionDecl *Function = Mark.Declaration->getAsFunction();
        Function && Function->isTemplated()) {
      if (!Function->getIdentifier()) return true;
      Names.insert(Function->getName());
    }
  // What an error spoils may be used up to the end of its block.
  while (Fault && !Source.is(Fault - 1, ";")) --Fault;
  for (int Depth = 0; Fault < Source.Tokens.size() && Depth >= 0; ++Fault) {
    if (Names.contains(Source[Fault].Spelling)) return true;
    Depth += Source.is(Fault, "{") - Source.is(Fault, "}");
  }
  return false;
}

bool Objections::spareAsyncFunctions(const ParsedFile &File) const {
  std::set<ir::TokenIndex> Faults = File.Faults;
  for (const SourceLocation Place : Harmless) Faults.erase(File.Tokens.at(Place));
  const auto IsSpoilt = [&](const ir::Function &Fn) {
    return !Fn.Body || File.isBroken(Fn.Range) ||
           Faults.lower_bound(Fn.Range.First) != Faults.upper_bound(Fn.Range.Last);
  };
  const auto MayHideUse = [&](SourceLocation Place) {
    const ir::TokenIndex Fault = File.Tokens.at(Place);
    return Fault != ir::NoToken && mayUseAsyncTemplate(File, Fault);
  };
  return !Places.empty() && llvm::none_of(File.Unit.Functions, IsSpoilt) &&
         llvm::none_of(Places, MayHideUse);
}

std::vector<std::string> Objections::misledDirectories(const ParsedFile &File,
                                                       const CompilerView &View) const {
  const SourceManager &SM = File.AST.getSourceManager();
  std::vector<std::string> Found;
  for (const SourceLocation Place : Places) {
    if (Place.isInvalid() || File.Tokens.isInMainFile(Place)) continue;
    const StringRef Path = SM.getFilename(SM.getExpansionLoc(Place));
    if (!Path.empty() && !Path.contains("include/movenext/") &&
        View.appliesTo(Path, SM.isInSystemHeader(Place)))
      Found.push_back(llvm::sys::path::parent_path(Path).str());
  }
  return Found;
}

} // namespace movenext
