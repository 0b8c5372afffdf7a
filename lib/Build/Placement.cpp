// A caller can fuse only a callee whose companion is defined above it, so it may have to move down.
// It means the same there if nothing that it passes can change a name, a type or a macro for it.
// Whatever is not known to be harmless is its limit.

#include "Placement.h"

namespace movenext {
using namespace clang;
using ir::Text, ir::TokenIndex, ir::TokenRange;
namespace {

/// The offset of the first thing in the text that looks like an unqualified call of `Name`.
size_t firstCall(StringRef Code, StringRef Name) {
  for (size_t At = Code.find(Name); At != StringRef::npos; At = Code.find(Name, At + 1)) {
    const StringRef Before = Code.take_front(At), After = Code.substr(At + Name.size()).ltrim();
    if ((After.starts_with("(") || After.starts_with("<")) && !Before.ends_with("->") &&
        !Before.ends_with("::") &&
        (Before.empty() || !(isAsciiIdentifierContinue(Before.back()) || Before.back() == '.')))
      return At;
  }
  return StringRef::npos;
}

/// Looks at the declarations that follow a function in its namespace, and stops at the first that
/// could matter to it.
class NamespaceScan : public ConstDynamicRecursiveASTVisitor {
public:
  NamespaceScan(FunctionContext &Context, const llvm::StringSet<> &Mentioned)
      : C(Context), Mentioned(Mentioned) {}

  const Decl *Found = nullptr;

  bool TraverseStmt(const Stmt *) override { return true; }
  bool VisitDecl(const Decl *D) override {
    if (matters(*D)) Found = D;
    return !Found;
  }

private:
  FunctionContext &C;
  const llvm::StringSet<> &Mentioned;

  /// Whether the entity is first declared above the end of the function.
  bool isOld(const Decl &D) const {
    const SourceLocation First = D.getCanonicalDecl()->getLocation();
    return First.isInvalid() || C.File.AST.getSourceManager().isBeforeInTranslationUnit(
                                    First, C.File.Tokens.location(C.Range.Last));
  }

  /// The declaration of a friend, or one in a block, leaves the name hidden.
  bool wasVisible(const Decl &D) const {
    const Decl &First = *D.getCanonicalDecl();
    return isOld(D) && !First.getFriendObjectKind() && !First.isLocalExternDecl();
  }

  /// A template that the function instantiates could find a new function by its arguments.
  bool mayBeFound(const FunctionDecl &New) const {
    if (New.param_empty()) return false;
    const bool TakesClass = llvm::any_of(New.parameters(), [](const ParmVarDecl *Parameter) {
      return !Parameter->getType()
                  .getNonReferenceType()
                  ->getPointeeOrArrayElementType()
                  ->isBuiltinType();
    });
    const auto [Known, IsNew] = C.Unit.FirstCalls.try_emplace({New.getName(), TakesClass});
    if (IsNew && !isCalledInHeader(New.getName(), /*OrInLibrary=*/TakesClass))
      Known->second = firstCall(C.Source.Text, New.getName());
    return Known->second < C.Source[C.Range.Last].End;
  }

  /// The parse has skipped most bodies in headers, so this goes by their text.
  bool isCalledInHeader(StringRef Name, bool OrInLibrary) const {
    const SourceManager &SM = C.File.AST.getSourceManager();
    const SrcMgr::SLocEntry &Main = SM.getSLocEntry(SM.getMainFileID());
    for (unsigned Index = 0; Index < SM.local_sloc_entry_size(); ++Index) {
      const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(Index);
      if (!Entry.isFile() || &Entry == &Main ||
          (!OrInLibrary && SrcMgr::isSystem(Entry.getFile().getFileCharacteristic())))
        continue;
      const auto Code = Entry.getFile().getContentCache().getBufferDataIfLoaded();
      if (Code && firstCall(*Code, Name) != StringRef::npos) return true;
    }
    return false;
  }

  static bool isSpecialisation(const Decl &D) {
    if (const auto *Function = dyn_cast<FunctionDecl>(&D))
      return Function->getTemplateSpecializationKind() != TSK_Undeclared;
    if (const auto *Var = dyn_cast<VarDecl>(&D))
      return Var->getTemplateSpecializationKind() != TSK_Undeclared;
    const auto *Class = dyn_cast<CXXRecordDecl>(&D);
    return Class && Class->getTemplateSpecializationKind() != TSK_Undeclared;
  }

  bool functionMatters(const FunctionDecl &Function) const {
    const bool AddsDefault = llvm::any_of(Function.parameters(), [](const ParmVarDecl *Parameter) {
      return Parameter->hasDefaultArg() && !Parameter->hasInheritedDefaultArg();
    });
    if (wasVisible(Function) && !AddsDefault) return false;
    // Only a new class leads to a new member or friend.
    if (Function.getLexicalDeclContext()->isRecord() || Function.isCXXClassMember())
      return isOld(Function);
    return !Function.getIdentifier() || Mentioned.contains(Function.getName()) ||
           mayBeFound(Function);
  }

  bool matters(const Decl &D) const {
    if (isSpecialisation(D)) return true;
    if (const auto *Function = dyn_cast<FunctionDecl>(&D)) return functionMatters(*Function);
    if (const auto *Tag = dyn_cast<TagDecl>(&D);
        Tag && Tag->isThisDeclarationADefinition() && isOld(*Tag))
      return true;
    if (D.isTemplateParameter() || isa<ParmVarDecl>(D) ||
        !D.getDeclContext()->getRedeclContext()->isFileContext() ||
        isa<FunctionTemplateDecl, LinkageSpecDecl, StaticAssertDecl, EmptyDecl>(D))
      return false;
    if (isa<NamespaceDecl>(D) && isOld(D)) return false;
    // A definition can only make a variable a constant, or give an array its bound.
    if (const auto *Var = dyn_cast<VarDecl>(&D);
        Var && wasVisible(D) && !Var->getType()->isArrayType() &&
        !Var->mightBeUsableInConstantExpressions(C.File.AST))
      return false;
    // A using-declaration or an anonymous union brings in more than its own name.
    const auto *Named = dyn_cast<NamedDecl>(&D);
    const auto *Record = dyn_cast<RecordDecl>(&D);
    if (!isa<NamespaceDecl, NamespaceAliasDecl, TypeDecl, TemplateDecl, VarDecl, BindingDecl,
             EnumConstantDecl>(D) ||
        (Record && Record->isAnonymousStructOrUnion()))
      return true;
    return Named->getIdentifier() && Mentioned.contains(Named->getName());
  }
};

class LimitFinder {
public:
  explicit LimitFinder(FunctionContext &Context) : C(Context), Place(Context.Fn.Place) {}

  void run() {
    if (const char *Reason = whyFixed()) return limit(0, Reason);
    Place.Limit = ir::NoToken;
    scanDirectives();
    if (!IsInClass) {
      scanNamespace();
      leaveDeclaration();
    } else {
      scanClass();
    }
  }

private:
  FunctionContext &C;
  ir::Placement &Place;
  const bool IsInClass = C.Decl.getLexicalDeclContext()->isRecord();

  void limit(TokenIndex At, const llvm::Twine &Reason) {
    if (At >= Place.Limit && !Place.Obstacle.empty()) return;
    Place.Limit = At;
    Place.Obstacle = Reason.str();
  }

  void stopAt(TokenIndex At, const llvm::Twine &What) {
    if (At == ir::NoToken) At = C.Range.Last;
    limit(At, "the caller cannot move past " + What);
  }
  void stopAt(const Decl &D) {
    stopAt(C.at(D.getBeginLoc()),
           "the declaration on line " +
               llvm::Twine(C.File.AST.getSourceManager().getPresumedLineNumber(D.getLocation())));
  }

  const char *whyFixed() const {
    const FunctionDecl &Decl = C.Decl;
    if (C.Lambda) return "the caller is a lambda";
    if (Decl.getFriendObjectKind()) return "the caller is a friend";
    if (IsInClass && !Decl.getIdentifier()) return "the caller is an operator";
    if (Decl.getTemplateSpecializationKind() != TSK_Undeclared)
      return "the caller is an explicit specialisation";
    // An explicit instantiation needs the definition, and a default may be given only once.
    if (Decl.isTemplated() && !IsInClass) {
      if (llvm::any_of(C.Instances, [](const FunctionDecl *Instance) {
            return Instance->getTemplateSpecializationKind() != TSK_ImplicitInstantiation;
          }))
        return "the caller is explicitly instantiated";
      if (const TemplateParameterList *List = Decl.getDescribedTemplateParams();
          List && llvm::any_of(*List, [](const NamedDecl *Parameter) {
            const auto *Type = dyn_cast<TemplateTypeParmDecl>(Parameter);
            return !Type || Type->hasDefaultArgument();
          }))
        return "the caller's template parameters cannot be declared twice";
    }
    const ir::Token &First = C.Source[C.Range.First], &Last = C.Source[C.Range.Last];
    if ((First.isFromMacro() && First.Macro.First != C.Range.First) ||
        (Last.isFromMacro() && Last.Macro.Last != C.Range.Last))
      return "the caller is a part of a macro";
    if (C.Range.First > 0 &&
        !llvm::is_contained({";", "{", "}", ":"}, C.Source[C.Range.First - 1].Spelling))
      return "the caller's declaration starts in an unusual way";
    return nullptr;
  }

  /// Its own conditions and loop hints move with it.
  void scanDirectives() {
    const unsigned Begin = C.Source[C.Range.First].Begin, End = C.Source[C.Range.Last].End;
    using Directive = TokenMap::Directive;
    if (llvm::any_of(C.File.Tokens.Directives, [&](const Directive &Own) {
          return Begin <= Own.Offset && Own.Offset < End && Own.Kind > Directive::Endif;
        }))
      return limit(0, "the caller changes a macro");
    for (const auto &[At, Found] :
         llvm::make_range(C.Source.Pragmas.lower_bound(C.Range.First), C.Source.Pragmas.end()))
      if (At == C.Range.First ? StringRef(Found.Text).starts_with("omp")
                              : Found.Kind != ir::Pragma::LoopHint) {
        stopAt(At, "a pragma");
        break;
      }
    const auto Next = C.Source.Directives.lower_bound(End);
    if (Next == C.Source.Directives.end()) return;
    const auto After = llvm::partition_point(
        C.Source.Tokens, [&](const ir::Token &Tok) { return Tok.Begin < Next->first; });
    stopAt(static_cast<TokenIndex>(After - C.Source.Tokens.begin()), "a preprocessor directive");
  }

  /// The names that are looked up in the scopes around the tokens.
  llvm::StringSet<> namesIn(TokenRange Range) const {
    llvm::StringSet<> Names;
    for (TokenIndex Index = Range.First; Index <= Range.Last; ++Index) {
      const bool IsMember = (C.Source.is(Index - 1, ".") || C.Source.is(Index - 1, "->")) &&
                            !C.Source.is(Index + 1, "::") && !C.Source.is(Index + 1, "<");
      if (C.Source[Index].IsIdentifier && !IsMember) Names.insert(C.Source[Index].Spelling);
    }
    return Names;
  }

  /// Those of this file in the same braces.
  std::vector<const Decl *> laterDeclarations() const {
    const Decl *Whole = C.Decl.getDescribedFunctionTemplate();
    std::vector<const Decl *> Later;
    for (const Decl *Next = (Whole ? Whole : &C.Decl)->getNextDeclInContext(); Next;
         Next = Next->getNextDeclInContext())
      if (!Next->isImplicit() &&
          TokenRange{C.Range.Last + 1, ir::NoToken - 1}.contains(C.at(Next->getLocation())))
        Later.push_back(Next);
    return Later;
  }

  void scanNamespace() {
    const llvm::StringSet<> Mentioned = namesIn(C.Range);
    NamespaceScan Scan(C, Mentioned);
    for (const Decl *Next : laterDeclarations())
      if (C.at(Next->getBeginLoc()) >= Place.Limit || !Scan.TraverseDecl(Next)) break;
    if (Scan.Found) stopAt(*Scan.Found);
  }

  /// Whether the place of the declaration decides that of an entry in a virtual table.
  static bool addsEntry(const Decl &D) {
    const auto *Method = dyn_cast<CXXMethodDecl>(&D);
    if (!Method || !(Method->isVirtual() || Method->hasAttr<OverrideAttr>())) return false;
    // An override in single inheritance has its base's.
    for (const CXXRecordDecl *Class = Method->getParent(); Class && Class->getNumBases();
         Class = Class->bases_begin()->getType()->getAsCXXRecordDecl())
      if (Class->isDependentContext() || Class->getNumBases() > 1 || Class->getNumVBases())
        return true;
    return Method->size_overridden_methods() == 0;
  }

  /// A body sees the whole class from anywhere in it, but a declaration sees only what is above it.
  void scanClass() {
    llvm::StringSet<> Mentioned = namesIn({C.Range.First, C.BodyRange.First});
    for (const ParmVarDecl *Parameter : C.Decl.parameters())
      if (!isNamedIn({C.Range.First, C.at(Parameter->getLocation()) - 1}, Parameter->getName()) &&
          !isNamedIn({C.at(Parameter->getLocation()) + 1, C.BodyRange.First}, Parameter->getName()))
        Mentioned.erase(Parameter->getName());
    Mentioned.erase(C.Decl.getName());
    const auto IsMentioned = [&](const Decl *D) {
      const auto *Named = dyn_cast<NamedDecl>(D);
      return Named && Named->getIdentifier() && Mentioned.contains(Named->getName());
    };
    for (const Decl *Next : laterDeclarations()) {
      TokenRange Head = C.range(Next->getSourceRange());
      if (Head.First >= Place.Limit || Head.Last == ir::NoToken) return stopAt(*Next);
      const FunctionDecl *Function = Next->getAsFunction();
      if (Function && Function->doesThisDeclarationHaveABody() && writtenBody(*Function))
        Head.Last = C.at(writtenBody(*Function)->getBeginLoc());
      const TokenIndex Name = C.at(Next->getLocation());
      const auto *Enum = dyn_cast<EnumDecl>(Next);
      if (IsMentioned(Next) || (Enum && llvm::any_of(Enum->enumerators(), IsMentioned)) ||
          isNamedIn({Head.First, Name - 1}, C.Decl.getName()) ||
          isNamedIn({Function ? Name + 1 : Name, Head.Last}, C.Decl.getName()) ||
          (addsEntry(C.Decl) && addsEntry(*Next)))
        return stopAt(*Next);
    }
  }

  bool isNamedIn(TokenRange Range, StringRef Name) const {
    for (TokenIndex Index = Range.First; Index <= Range.Last && Index < ir::NoToken; ++Index)
      if (C.Source.is(Index, Name)) return true;
    return false;
  }

  /// What it passes may need its declaration, with any default arguments.
  void leaveDeclaration() {
    const bool HasDefaults = llvm::any_of(C.Decl.parameters(), [](const ParmVarDecl *Parameter) {
      return Parameter->hasDefaultArg() && !Parameter->hasInheritedDefaultArg();
    });
    if (HasDefaults) return limit(0, "the caller has default arguments");
    const FunctionDecl *Previous = C.Decl.getPreviousDecl();
    if (C.Decl.getQualifier() || isMain(C.Decl) ||
        (Previous && !Previous->getFriendObjectKind() && !Previous->isLocalExternDecl()))
      return;
    Place.Declaration = C.Fn.Signature + ";";
  }
};

} // namespace

void findScopes(FunctionContext &C) {
  ir::Placement &Place = C.Fn.Place;
  for (const DeclContext *Scope = C.Decl.getLexicalDeclContext(); !Scope->isTranslationUnit();
       Scope = Scope->getLexicalParent())
    Place.Scopes.insert(Place.Scopes.begin(), C.at(cast<Decl>(Scope)->getEndLoc()));
  if (C.Decl.getLexicalDeclContext()->isRecord())
    Place.Access = C.Decl.getFriendObjectKind() ? "friend" : getAccessSpelling(C.Decl.getAccess());
}

void findLimit(FunctionContext &C) {
  if (!std::exchange(C.Fn.Place.IsKnown, true)) LimitFinder(C).run();
}

} // namespace movenext
