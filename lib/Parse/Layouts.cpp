#include "movenext/Parse/Layouts.h"

#include "Clang.h"

#include "clang/AST/RecordLayout.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace movenext {
using namespace clang;
namespace {

class Measurer : public ASTConsumer {
public:
  explicit Measurer(std::vector<ClassLayout> &Layouts) : Layouts(Layouts) {}

  void Initialize(ASTContext &Context) override { AST = &Context; }

  void HandleTagDeclDefinition(TagDecl *Tag) override {
    const auto *Class = dyn_cast<CXXRecordDecl>(Tag);
    if (Class && Class->isLocalClass() && Class->getIdentifier() && !Class->isDependentContext() &&
        AST->getSourceManager().isWrittenInMainFile(Class->getLocation()))
      Classes.push_back(Class);
  }

  void HandleTranslationUnit(ASTContext &) override {
    for (const CXXRecordDecl *Class : Classes) {
      if (Class->isInvalidDecl()) continue;
      const ASTRecordLayout &Record = AST->getASTRecordLayout(Class);
      ClassLayout &Layout = Layouts.emplace_back();
      Layout.Line = AST->getSourceManager().getSpellingLineNumber(Class->getLocation());
      Layout.Instantiation = templateArguments(Class->getParent());
      Layout.Size = Record.getSize().getQuantity();
      Layout.Alignment = Record.getAlignment().getQuantity();
      addFields(*Class, 0, Layout);
    }
  }

private:
  std::vector<ClassLayout> &Layouts;
  ASTContext *AST = nullptr;
  std::vector<const CXXRecordDecl *> Classes;

  PrintingPolicy policy() const {
    PrintingPolicy Policy = AST->getPrintingPolicy();
    Policy.AnonymousTagLocations = false;
    Policy.SuppressUnwrittenScope = true;
    return Policy;
  }

  std::string templateArguments(const DeclContext *Scope) const {
    if (!Scope) return {};
    std::string Result = templateArguments(Scope->getParent());
    const TemplateArgumentList *Arguments = nullptr;
    if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
      Arguments = Function->getTemplateSpecializationArgs();
    if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Scope))
      Arguments = &Class->getTemplateArgs();
    llvm::raw_string_ostream Stream(Result);
    if (Arguments) printTemplateArgumentList(Stream, Arguments->asArray(), policy());
    return Result;
  }

  /// The type as it is written, unless that is one of the tool's own roundabout spellings.
  std::string spell(QualType Type) const {
    while (const auto *Alias = dyn_cast<TypedefType>(Type)) {
      if (!Alias->getDecl()->getDeclContext()->isFunctionOrMethod()) break;
      Type = AST->getQualifiedType(Alias->desugar(), Type.getLocalQualifiers());
    }
    std::string Written = Type.getAsString(policy());
    const bool IsRoundabout =
        llvm::any_of(std::array{"decltype", "builder_for", "_type"},
                     [&](StringRef Word) { return StringRef(Written).contains(Word); });
    return IsRoundabout ? Type.getCanonicalType().getAsString(policy()) : Written;
  }

  void addFields(const RecordDecl &Record, uint64_t Base, ClassLayout &Layout) const {
    for (const FieldDecl *Field : Record.fields()) {
      const uint64_t Offset = Base + AST->getFieldOffset(Field) / AST->getCharWidth();
      const QualType Type = Field->getType();
      if (Field->isAnonymousStructOrUnion())
        addFields(*Type->getAsRecordDecl(), Offset, Layout);
      else
        Layout.Fields.push_back({Field->getNameAsString(), spell(Type), Offset,
                                 AST->getTypeSize(Type) / AST->getCharWidth()});
    }
  }
};

class MeasureAction : public ASTFrontendAction {
public:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
    return std::make_unique<Measurer>(Layouts);
  }

  std::vector<ClassLayout> Layouts;
};

} // namespace

std::vector<ClassLayout> measureLocalClasses(const ParseRequest &Request, StringRef Code) {
  std::vector<const char *> Arguments;
  Arguments.reserve(Request.CommandLine.size());
  for (const std::string &Argument : Request.CommandLine) Arguments.push_back(Argument.c_str());
  DiagnosticOptions Defaults;
  CreateInvocationOptions Options;
  Options.Diags = CompilerInstance::createDiagnostics(*llvm::vfs::getRealFileSystem(), Defaults,
                                                      new IgnoringDiagConsumer);
  const std::shared_ptr<CompilerInvocation> Invocation = createInvocation(Arguments, Options);
  if (!Invocation) return {};
  Invocation->getDependencyOutputOpts() = {};
  Invocation->getDiagnosticOpts().IgnoreWarnings = true;
  Invocation->getDiagnosticOpts().ErrorLimit = 0;
  Invocation->getPreprocessorOpts().addRemappedFile(
      Invocation->getFrontendOpts().Inputs.front().getFile(),
      llvm::MemoryBuffer::getMemBufferCopy(Code).release());

  CompilerInstance Compiler(Invocation);
  Compiler.createVirtualFileSystem();
  Compiler.createDiagnostics(new IgnoringDiagConsumer);
  MeasureAction Measure;
  Compiler.ExecuteAction(Measure);
  return std::move(Measure.Layouts);
}

} // namespace movenext
