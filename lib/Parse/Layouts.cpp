#include "movenext/Parse/Layouts.h"

#include "Invocation.h"

#include "clang/AST/RecordLayout.h"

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
    if (const auto *Memory = dyn_cast<ClassTemplateSpecializationDecl>(Tag);
        Memory && !Memory->isDependentContext() &&
        Memory->getQualifiedNameAsString() == "movenext::detail::static_frames")
      Memories[Memory->getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl()] = Memory;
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
      const CXXRecordDecl *Memory = Memories.lookup(Class);
      if (!Memory || Memory->isInvalidDecl()) continue;
      Layout.StaticSize = AST->getASTRecordLayout(Memory).getSize().getQuantity();
      Layout.Frames = AST->getAsConstantArrayType(Memory->field_begin()->getType())->getZExtSize();
    }
  }

private:
  std::vector<ClassLayout> &Layouts;
  ASTContext *AST = nullptr;
  std::vector<const CXXRecordDecl *> Classes;
  llvm::DenseMap<const CXXRecordDecl *, const CXXRecordDecl *> Memories; ///< By machine.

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

} // namespace

std::vector<ClassLayout> measureLocalClasses(ClangCall Call, StringRef Code) {
  std::vector<ClassLayout> Layouts;
  const std::unique_ptr<CompilerInvocation> Options = makeInvocation(Call.Words);
  if (!Options) return Layouts;
  Options->getDiagnosticOpts().ErrorLimit = 0;
  Call.Text = Code.str();
  IgnoringDiagConsumer Silence;
  runCompiler(*makeCompiler(*Options, Call, Silence), Call.View,
              [&] { return std::make_unique<Measurer>(Layouts); });
  return Layouts;
}

} // namespace movenext
