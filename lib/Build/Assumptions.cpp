// An object with no destructor may end before an await, or be copied byte by byte. The compiler
// could see its type differently, through an `#if` in a system header or through other flags. Then
// the build has to stop:
//
//   Zone zone;      Zone zone;
//                   static_assert(std::is_trivially_destructible_v<Zone>, "...");

#include "Assumptions.h"

#include "Analysis/Types.h"
#include "Spelling.h"

namespace movenext {
using namespace clang;
using ir::Text, ir::TokenRange;
namespace {

bool isRuntimes(const Decl &D) {
  const DeclContext *Scope = D.getDeclContext();
  while (Scope->getParent() && !Scope->getParent()->isTranslationUnit()) Scope = Scope->getParent();
  return Scope->isNamespace() && cast<NamespaceDecl>(Scope)->getName() == "movenext";
}

/// Whether the type is up to a header other than the language's own, and can be asserted on.
bool mayDiffer(const ASTContext &AST, QualType Type) {
  Type = AST.getBaseElementType(Type.getNonReferenceType());
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class) {
    const auto *Alias = Type->getAs<TypedefType>();
    return Type->isDependentType() ||
           (Alias && !isInStd(*Alias->getDecl()) && !isRuntimes(*Alias->getDecl()) &&
            !Alias->getDecl()->getName().ends_with("_t"));
  }
  if (!Class->hasDefinition() || Class->isLambda() || isRuntimes(*Class)) return false;
  if (const CXXDestructorDecl *End = Class->getDestructor();
      End && (End->getAccess() != AS_public || End->isDeleted()))
    return false;
  if (!isInStd(*Class)) return true;
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  return Instance &&
         llvm::any_of(Instance->getTemplateArgs().asArray(), [&](const TemplateArgument &Part) {
           return Part.getKind() == TemplateArgument::Type && mayDiffer(AST, Part.getAsType());
         });
}

/// In a template, only its initialiser shows that.
bool isClosure(const ValueDecl &Declared) {
  const auto *Var = dyn_cast<VarDecl>(&Declared);
  return Var && !isa<ParmVarDecl>(Var) && Var->getType()->getContainedAutoType() &&
         Var->getInit() && isa<LambdaExpr>(Var->getInit()->IgnoreImplicit());
}

class Asserter : public ConstDynamicRecursiveASTVisitor {
public:
  Asserter(FunctionContext &Context, const Control &Flow, const NameTable &Names)
      : C(Context), Flow(Flow) {
    for (const auto &[Declared, Var] : Names.Variables) {
      const QualType Type = Declared->getType();
      if (Var->Role == ir::Variable::Parameter
              ? Type->isDependentType() || Type->isReferenceType() || hasDestructor(Type)
              : Var->Role != ir::Variable::Local || Var->HasDestructor ||
                    (Var->IsReference && !Var->MayExtendTemporary))
        continue;
      // GCC 12 fails on some deduced types when a generic lambda's machine names them once more.
      if (C.Fn.IsInstantiatedTwice && Type->isDependentType()) continue;
      if (mayDiffer(C.File.AST, Type) && !Var->Name.empty() && !isClosure(*Declared))
        Doubtful.insert(Var);
    }
  }

  void run() {
    visit(*C.Fn.Body);
    for (ir::Variable *Input : C.Fn.Inputs) add(Input, AtStart);
    if (!C.Decl.isTemplated()) TraverseStmt(&C.Body);
    llvm::copy(AtStart, std::inserter(C.Fn.Body->Children, C.Fn.Body->Children.begin()));
  }

  bool TraverseLambdaExpr(const LambdaExpr *) override { return true; }

  /// A temporary has no name, so its type needs one.
  bool VisitMaterializeTemporaryExpr(const MaterializeTemporaryExpr *Temporary) override {
    const QualType Type = Temporary->getType().getUnqualifiedType();
    if (Temporary->getExtendingDecl() || !Type->isRecordType() || hasDestructor(Type) ||
        !mayDiffer(C.File.AST, Type))
      return true;
    TokenRange Rest = C.range(Temporary->getSourceRange());
    while (Rest.Last < C.BodyRange.Last && !C.Source.is(Rest.Last, ";")) ++Rest.Last;
    if (!Flow.awaitsIn(Rest) || !Named.insert(Type.getCanonicalType()).second) return true;
    if (const Text Name = spellType(C, {{Type, &C.Decl}}, C.BodyRange.First); !Name.empty())
      AtStart.push_back(assertion(Name, C.BodyRange.First));
    return true;
  }

private:
  using Statements = std::vector<ir::Stmt *>;

  FunctionContext &C;
  const Control &Flow;
  llvm::DenseSet<const ir::Variable *> Doubtful;
  llvm::DenseSet<QualType> Named;
  Statements AtStart;

  ir::Stmt *assertion(const Text &Type, ir::TokenIndex Where) const {
    ir::Stmt &Assertion =
        C.Fn.addStmt(ir::Stmt::Verbatim, {Where, Where},
                     "static_assert(std::is_trivially_destructible_v<" + Type + ">, ");
    Assertion.Tail = "\"movenext saw no destructor; give it this compiler and its flags\");";
    return &Assertion;
  }

  /// Whether the name that a local was declared with still means its type after the declaration.
  bool canRepeatType(const ir::Variable &Var) const {
    return Var.Role == ir::Variable::Local && !Var.Under && Var.TypeIsPrefix &&
           Var.Type.Pieces.size() == 1 && Var.Type.Pieces[0].Kind == ir::Piece::Token &&
           llvm::none_of(C.Fn.Variables, [&](const ir::Variable &Other) {
             return C.Source.is(Var.Type.firstToken(), Other.Name);
           });
  }

  void add(ir::Variable *Var, Statements &Out) const {
    if (!Doubtful.contains(Var)) return;
    const Text Type = canRepeatType(*Var) ? Var->Type : Text::typeOf(*Var);
    Out.push_back(assertion(Var->IsReference ? "std::remove_reference_t<" + Type + ">" : Type,
                            Var->Role == ir::Variable::Parameter ? C.BodyRange.First : Var->Where));
  }

  void visit(ir::Stmt &Statement) {
    if (Statement.Kind >= ir::Stmt::For && Statement.Kind <= ir::Stmt::RangeFor) {
      Statements &Body = Statement.Children[2]->Children;
      Statements First;
      visit(*Statement.Children[2]);
      for (const ir::Stmt *Header : ArrayRef(Statement.Children).take_front(2))
        for (const ir::Stmt *Part : Header->Children) add(Part->Var, First);
      Body.insert(Body.begin(), First.begin(), First.end());
      return;
    }
    Statements Children;
    for (ir::Stmt *Child : Statement.Children) {
      visit(*Child);
      Children.push_back(Child);
      if (Child->Kind == ir::Stmt::Declare) add(Child->Var, Children);
    }
    Statement.Children = std::move(Children);
  }
};

} // namespace

void assertAssumptions(FunctionContext &C, const Control &Flow, const NameTable &Names) {
  if (!Flow.Awaits.empty()) Asserter(C, Flow, Names).run();
}

} // namespace movenext
