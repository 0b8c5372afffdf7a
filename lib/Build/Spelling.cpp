#include "Spelling.h"

#include "Analysis/Expressions.h"
#include "movenext/IR/Runtime.h"

#include "clang/AST/QualTypeNames.h"

namespace movenext {
using namespace clang;
using ir::Text;
namespace {

class Speller {
public:
  explicit Speller(FunctionContext &Context) : C(Context), Policy(C.File.AST.getPrintingPolicy()) {
    Policy.SuppressUnwrittenScope = true;
    Policy.SuppressInlineNamespace =
        llvm::to_underlying(PrintingPolicy::SuppressInlineNamespaceMode::All);
  }

  /// Empty if the type has no usable name.
  std::string spell(QualType Type) const {
    std::string Name = spellUnqualified(Type);
    if (Name.empty()) return {};
    const std::string Qualifiers = Type.getQualifiers().getAsString();
    if (Qualifiers.empty()) return Name;
    return Type->isPointerType() ? Name + " " + Qualifiers : Qualifiers + " " + Name;
  }

  /// The qualified name of something declared outside the function.
  std::string spell(const NamedDecl &D) const {
    if (!D.getIdentifier() || isReservedInAllContexts(D.isReserved(C.File.AST.getLangOpts())))
      return {};
    if (isDeclaredLater(D)) return {};
    const DeclContext *Scope = D.getDeclContext()->getRedeclContext();
    while (Scope->isInlineNamespace() ||
           (Scope->isNamespace() && cast<NamespaceDecl>(Scope)->isAnonymousNamespace()))
      Scope = Scope->getParent()->getRedeclContext();
    const std::string Name = D.getName().str();
    if (Scope->isTranslationUnit()) return Name == "std" ? Name : "::" + Name;
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      return join(spell(*Namespace), Name);
    const auto *Class = dyn_cast<TagDecl>(Scope);
    if (!Class || (D.getAccess() != AS_public && D.getAccess() != AS_none &&
                   !Class->Encloses(C.Decl.getDeclContext())))
      return {};
    return join(spell(C.File.AST.getCanonicalTagType(Class)), Name);
  }

  const PrintingPolicy &policy() const { return Policy; }

private:
  FunctionContext &C;
  PrintingPolicy Policy;

  /// An instantiation may have such a type, but the template cannot name it.
  bool isDeclaredLater(const NamedDecl &D) const {
    const SourceLocation First = D.getCanonicalDecl()->getLocation();
    return !D.isCXXClassMember() && First.isValid() &&
           C.File.AST.getSourceManager().isBeforeInTranslationUnit(C.Body.getEndLoc(), First);
  }

  static std::string join(const std::string &Scope, const std::string &Name) {
    return Scope.empty() ? "" : Scope + "::" + Name;
  }

  /// A typedef in a namespace is the best name. One in a class is used only if the type has no
  /// other.
  std::string spellUnqualified(QualType Type) const {
    std::string Member;
    for (const auto *Alias = Type->getAs<TypedefType>(); Alias;
         Alias = Alias->desugar()->getAs<TypedefType>()) {
      std::string Name = spell(*Alias->getDecl());
      if (Name.empty() || Alias->desugar().hasQualifiers()) continue;
      if (!Alias->getDecl()->isCXXClassMember()) return Name;
      if (Member.empty()) Member = std::move(Name);
    }
    const std::string Name = spellCanonical(Type.getCanonicalType().getUnqualifiedType());
    if (Name == "std::basic_string<char>") return "std::string";
    return Name.empty() ? Member : Name;
  }

  std::string spellCanonical(QualType Type) const {
    const auto Wrap = [](const char *Before, const std::string &Inner, const std::string &After) {
      return Inner.empty() ? "" : Before + Inner + After;
    };
    if (Type->isNullPtrType()) return "decltype(nullptr)";
    if (Type->isBuiltinType()) return Type.getAsString(Policy);
    if (Type->isPointerType() || Type->isReferenceType()) {
      const QualType Target = Type->getPointeeType();
      if (Type->isPointerType() && (Target->isFunctionType() || Target->isArrayType()))
        return Wrap("std::add_pointer_t<", spell(Target), ">");
      return Wrap("", spell(Target),
                  Type->isPointerType()           ? "*"
                  : Type->isLValueReferenceType() ? "&"
                                                  : "&&");
    }
    if (const auto *Function = Type->getAs<FunctionProtoType>()) {
      std::vector<std::string> Parameters;
      for (const QualType Parameter : Function->param_types())
        Parameters.push_back(spell(Parameter));
      if (llvm::is_contained(Parameters, "") || Function->isVariadic() ||
          Function->getMethodQuals())
        return {};
      return Wrap("", spell(Function->getReturnType()),
                  "(" + llvm::join(Parameters, ", ") +
                      (Function->isNothrow() ? ") noexcept" : ")"));
    }
    const TagDecl *Tag = Type->getAsTagDecl();
    if (!Tag) return {};
    const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Tag);
    if (!Instance) return spell(*Tag);
    ArrayRef<TemplateArgument> Arguments = Instance->getTemplateArgs().asArray();
    while (!Arguments.empty() && Arguments.back().getIsDefaulted())
      Arguments = Arguments.drop_back();
    std::vector<std::string> Spelled;
    spellArguments(Arguments, Spelled);
    if (llvm::is_contained(Spelled, "")) return {};
    return Wrap("", spell(*Instance->getSpecializedTemplate()),
                "<" + llvm::join(Spelled, ", ") + ">");
  }

  void spellArguments(ArrayRef<TemplateArgument> Arguments,
                      std::vector<std::string> &Spelled) const {
    for (const TemplateArgument &Argument : Arguments) {
      if (Argument.getKind() == TemplateArgument::Pack) {
        spellArguments(Argument.pack_elements(), Spelled);
        continue;
      }
      std::string &Name = Spelled.emplace_back();
      if (Argument.getKind() == TemplateArgument::Type) Name = spell(Argument.getAsType());
      if (Argument.getKind() == TemplateArgument::Template)
        Name = spell(*Argument.getAsTemplate().getAsTemplateDecl());
      if (Argument.getKind() != TemplateArgument::Integral) continue;
      const QualType Type = Argument.getIntegralType();
      Name = llvm::toString(Argument.getAsIntegral(), 10);
      if (Type->isEnumeralType())
        Name = spell(Type).empty() ? "" : "static_cast<" + spell(Type) + ">(" + Name + ")";
    }
  }
};

/// Prints an expression with every name qualified.
struct QualifyingHelper : PrinterHelper {
  QualifyingHelper(FunctionContext &Context, CallerNames &Callers, ir::TokenIndex Where)
      : Callers(Callers), Names(Context), Where(Where) {}

  bool handledStmt(Stmt *S, raw_ostream &Out) override {
    if (const std::optional<std::string> Answer = Callers.answer(*S, Where))
      return write(*Answer, Out);
    if (const auto *Reference = dyn_cast<DeclRefExpr>(S)) {
      if (!Reference->getDecl()->getIdentifier()) return false;
      Failed |= Reference->hasExplicitTemplateArgs();
      return write(Names.spell(*Reference->getDecl()), Out);
    }
    Failed |= isa<LambdaExpr, CXXNewExpr, UnaryExprOrTypeTraitExpr, CXXTypeidExpr>(S);
    if (const auto *Temporary = dyn_cast<CXXTemporaryObjectExpr>(S)) {
      const bool HasBraces = Temporary->isListInitialization();
      const bool ArgumentHasBraces = Temporary->isStdInitListInitialization();
      write(Names.spell(Temporary->getType()), Out);
      Out << (ArgumentHasBraces ? "" : HasBraces ? "{" : "(");
      llvm::ListSeparator Comma;
      for (const Expr *Argument : Temporary->arguments())
        if (!isa<CXXDefaultArgExpr>(Argument))
          Argument->printPretty(Out << Comma, this, Names.policy());
      Out << (ArgumentHasBraces ? "" : HasBraces ? "}" : ")");
      return true;
    }
    const auto *Cast = dyn_cast<ExplicitCastExpr>(S);
    if (!Cast) return false;
    const auto *Functional = dyn_cast<CXXFunctionalCastExpr>(Cast);
    const bool HasBraces = Functional && Functional->isListInitialization();
    Out << (HasBraces ? "" : "((");
    write(Names.spell(Cast->getTypeAsWritten()), Out);
    Out << (HasBraces ? "" : ")(");
    Cast->getSubExpr()->printPretty(Out, this, Names.policy());
    Out << (HasBraces ? "" : "))");
    return true;
  }

  bool write(const std::string &Name, raw_ostream &Out) {
    Failed |= Name.empty();
    Out << Name;
    return true;
  }

  CallerNames &Callers;
  Speller Names;
  ir::TokenIndex Where;
  bool Failed = false;
};

/// Adds the name of each template parameter that stands for `Type` in this instantiation.
void addTemplateParameters(const FunctionContext &C, const TypeInInstance &Wanted,
                           std::vector<std::string> &Names) {
  const auto Match = [&](const TemplateParameterList &Parameters,
                         ArrayRef<TemplateArgument> Arguments) {
    for (const auto &[Parameter, Argument] : llvm::zip(Parameters, Arguments))
      if (Argument.getKind() == TemplateArgument::Type && Parameter->getIdentifier() &&
          !Parameter->isImplicit() && C.File.AST.hasSameType(Argument.getAsType(), Wanted.Type))
        Names.push_back(Parameter->getName().str());
  };
  if (const FunctionTemplateDecl *Template = C.Decl.getDescribedFunctionTemplate();
      Template && Wanted.Instance->getTemplateSpecializationArgs())
    Match(*Template->getTemplateParameters(),
          Wanted.Instance->getTemplateSpecializationArgs()->asArray());
  if (const auto *Class =
          dyn_cast<ClassTemplateSpecializationDecl>(Wanted.Instance->getDeclContext())) {
    const auto *Pattern = dyn_cast<CXXRecordDecl>(C.Decl.getDeclContext());
    const TemplateParameterList *Parameters = C.Decl.getNumTemplateParameterLists()
                                                  ? C.Decl.getTemplateParameterList(0)
                                              : Pattern ? Pattern->getDescribedTemplateParams()
                                                        : nullptr;
    if (Parameters) Match(*Parameters, Class->getTemplateInstantiationArgs().asArray());
  }
}

/// Adds `typename T::name` for each public typedef of the parameters' classes that stands for
/// `Type`.
void addMemberTypes(const FunctionContext &C, const TypeInInstance &Wanted,
                    std::vector<std::string> &Names) {
  if (Wanted.Instance->getNumParams() != C.Decl.getNumParams()) return;
  for (const auto &[Input, Parameter] : llvm::zip(
           ArrayRef(C.Fn.Inputs).take_back(C.Decl.getNumParams()), Wanted.Instance->parameters())) {
    const ir::Variable &Var = *Input;
    if (Var.IsPack) return;
    const QualType Type = Parameter->getType().getNonReferenceType();
    const std::string Plain = "std::decay_t<decltype(" + Var.Meaning.Pieces[0].String + ")>";
    if (C.File.AST.hasSameUnqualifiedType(Type, Wanted.Type)) Names.push_back(Plain);
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    if (!Class || !Class->hasDefinition()) continue;
    for (const Decl *Member : Class->getDefinition()->decls())
      if (const auto *Alias = dyn_cast<TypedefNameDecl>(Member);
          Alias && Alias->getAccess() == AS_public && !Alias->getName().starts_with("_") &&
          C.File.AST.hasSameType(Alias->getUnderlyingType(), Wanted.Type))
        Names.push_back("typename " + Plain + "::" + Alias->getName().str());
  }
}

} // namespace

Text spellType(FunctionContext &C, llvm::ArrayRef<TypeInInstance> Types, ir::TokenIndex Where) {
  const Speller Names(C);
  std::vector<std::string> Common;
  for (const TypeInInstance &Wanted : Types) {
    std::vector<std::string> Valid = {Names.spell(Wanted.Type),
                                      Names.spell(Wanted.Type.getCanonicalType())};
    // A class of the function itself goes by its own name, as that was last written.
    if (const TagDecl *Tag = Wanted.Type->getAsTagDecl();
        Tag && Tag->getIdentifier() && Tag->getDeclContext()->isFunctionOrMethod()) {
      const ir::TokenIndex Declared = C.at(Tag->getLocation());
      if (Declared < Where &&
          (C.Fn.BodyRange.contains(Declared) || Tag->getDeclContext()->Encloses(&C.Decl))) {
        const Text Name = C.Code.text({Declared, Declared});
        Valid.push_back(Name.Pieces[0].Kind == ir::Piece::Literal ? Name.Pieces[0].String
                                                                  : Tag->getName().str());
      }
    }
    if (Wanted.Instance != &C.Decl) addTemplateParameters(C, Wanted, Valid);
    addMemberTypes(C, Wanted, Valid);
    llvm::erase(Valid, "");
    if (&Wanted == Types.begin()) Common = Valid;
    llvm::erase_if(Common,
                   [&](const std::string &Name) { return !llvm::is_contained(Valid, Name); });
  }
  return Common.empty() ? Text() : Text(Common.front());
}

Text spellConversions(FunctionContext &C, llvm::ArrayRef<ConversionInInstance> Known) {
  const ASTContext &AST = C.File.AST;
  llvm::MapVector<QualType, QualType> Targets;
  for (const auto &[From, To] : Known) {
    const QualType Target = To.isNull() ? To : To.getCanonicalType().getUnqualifiedType();
    const QualType Source = AST.getSignatureParameterType(From).getCanonicalType();
    if (Targets.insert({Source.getUnqualifiedType(), Target}).first->second != Target) return {};
  }
  const Speller Names(C);
  Text Table = runtime::BoundAs + "<" + Text::operand(0);
  for (const auto &[From, To] : Targets) {
    if (To.isNull()) continue;
    const std::string Source = Names.spell(From), Target = Names.spell(To);
    if (Source.empty() || Target.empty()) return {};
    Table += ", " + Source + ", " + Target;
  }
  return Table + ">";
}

SpelledDefault spellDefault(FunctionContext &C, CallerNames &Callers, const Expr &Default,
                            ir::TokenIndex Where) {
  const Expr *Written = writtenCore(&Default);
  const auto *Construct = dyn_cast<CXXConstructExpr>(Written);
  const auto *List = dyn_cast<InitListExpr>(Written);
  if ((List || (Construct && !isa<CXXTemporaryObjectExpr>(Construct))) &&
      operandsOf(*Written).empty())
    return {"{}", /*IsBraced=*/true};
  if (List && List->getSyntacticForm()) Written = List->getSyntacticForm();
  QualifyingHelper Helper(C, Callers, Where);
  std::string Result;
  llvm::raw_string_ostream Out(Result);
  Written->printPretty(Out, &Helper, Helper.Names.policy());
  const bool IsBraced =
      isa<InitListExpr, CXXStdInitializerListExpr>(Written) ||
      (Construct && !isa<CXXTemporaryObjectExpr>(Construct) && Construct->isListInitialization());
  return {Helper.Failed ? "" : Result, IsBraced};
}

} // namespace movenext
