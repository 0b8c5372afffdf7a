// Finds the async functions of a file, builds each, and works out which text they replace.

#include "UnitBuilder.h"

#include "Analysis/AwaitGraph.h"
#include "Analysis/Configuration.h"
#include "Analysis/Instances.h"
#include "Assumptions.h"
#include "Builders.h"
#include "ParallelRegions.h"
#include "StaticMemory.h"

namespace movenext {
using namespace clang;
using ir::NoToken, ir::Text, ir::TokenIndex, ir::TokenRange;
namespace {

struct AwaitFinder : ConstDynamicRecursiveASTVisitor {
  explicit AwaitFinder(const AnalysedFile &File) : File(File) {}
  const AnalysedFile &File;
  llvm::DenseSet<TokenIndex> Found;
  bool VisitCallExpr(const CallExpr *Call) override {
    if (awaitOperand(*Call, File.AST)) Found.insert(File.Tokens.at(Call->getBeginLoc()));
    return true;
  }
};

/// By the key of their template.
using Instantiations = llvm::DenseMap<TokenIndex, std::vector<const FunctionDecl *>>;

Instantiations findInstantiations(const AnalysedFile &File) {
  Instantiations Found;
  for (const FunctionDecl *Instance : instancesIn(File))
    Found[File.Tokens.at(writtenBody(*Instance)->getBeginLoc())].push_back(Instance);
  return Found;
}

const char *whyNotAsync(const FunctionDecl &Function, const LambdaExpr *Lambda) {
  if (isa<CXXConstructorDecl>(Function)) return "a constructor cannot be async";
  if (isa<CXXDestructorDecl>(Function)) return "a destructor cannot be async";
  if (Function.isConstexpr() && !Lambda) return "a constexpr function cannot be async";
  if (Function.isVariadic()) return "a C-style variadic function cannot be async";
  if (Lambda && !Lambda->hasExplicitResultType()) {
    const QualType Deduced = Function.getReturnType();
    return Deduced->isVoidType() || Deduced->isDependentType() || Deduced->isUndeducedType()
               ? nullptr
               : "an async lambda that returns a value needs a return type, such as '-> "
                 "movenext::task<int>'";
  }
  if (Function.getDeclaredReturnType()->getContainedDeducedType())
    return "an async function needs a written return type, such as 'movenext::task<int>'";
  return nullptr;
}

bool wantsBacktraces(const AnalysedFile &File) {
  Preprocessor &PP = File.Sema.getPreprocessor();
  const MacroInfo *Switch = PP.getMacroInfo(PP.getIdentifierInfo("MOVENEXT_BACKTRACES"));
  if (!Switch) return File.Unit.UsesBacktraces;
  return Switch->getNumTokens() != 1 || PP.getSpelling(Switch->getReplacementToken(0)) != "0";
}

class UnitBuilder {
public:
  UnitBuilder(AnalysedFile &File, Instantiations Instances, bool FindsFlow)
      : File(File), Source(File.Unit.File), Instances(std::move(Instances)), FindsFlow(FindsFlow) {}

  void run(llvm::ArrayRef<AsyncMark> Marks) {
    findDefinitions(Marks);
    for (const Definition &Found : Definitions) declare(Found);
    buildEach(Definitions, 0, nullptr, Units.front());
    refuseStrayAwaits();
    refuseStrayFinallys();
    if (!File.AST.getDiagnostics().hasErrorOccurred() && File.Faults.empty()) return buildRegions();
    // The passes still run, for their refusals. Fusion has none, and needs whole functions.
    for (ir::Function &Fn : File.Unit.Functions) Fn.Companion.Obstacle = "the file has errors";
  }

private:
  AnalysedFile &File;
  const ir::Source &Source;
  Instantiations Instances;
  bool FindsFlow;
  /// The file's, and a copy for each second lowering.
  std::deque<UnitContext> Units{1};
  /// The `await` and `finally` tokens that belong to some async function.
  llvm::DenseSet<TokenIndex> Claimed;
  std::vector<Definition> Definitions;
  std::deque<FunctionContext> Contexts;
  Rewrites TopLevel;
  std::vector<TokenRange> Changed;

  /// An await that is in the tree, but where the lowering has no place for one. The checks report
  /// those that are outside async functions.
  void refuseStrayAwaits() const {
    const auto IsClaimed = [&](TokenIndex Await) { return Claimed.contains(Await); };
    if (llvm::all_of(File.Tokens.Awaits, IsClaimed)) return;
    AwaitFinder Finder(File);
    for (const Definition &Found : Definitions) Finder.TraverseStmt(&Found.Body);
    for (const TokenIndex Await : File.Tokens.Awaits)
      if (!IsClaimed(Await) && !File.hasFault({Await, Await}) &&
          (Finder.Found.contains(Await) || File.Faults.empty()))
        File.error(Await,
                   "'await' can only be used in the body of an [[async]] function or lambda");
  }

  /// An error may have dropped the block that a `[[finally]]` stands before.
  void refuseStrayFinallys() const {
    for (const TokenIndex Finally : File.Tokens.FinallyAttributes)
      if (!Claimed.contains(Finally) && !File.hasFault({Finally, Finally}) &&
          llvm::none_of(Definitions, [&](const Definition &Found) {
            return Found.Range.contains(Finally) && File.hasFault(Found.Range);
          }))
        File.error(
            Finally,
            "[[finally]] can only follow a try statement or a plain block in an async function");
  }

  /// Whether the declaration that goes on after the token has an error, which may have lost it.
  bool isFollowedByFault(TokenIndex Token) const {
    TokenIndex End = Token;
    while (End < Source.Tokens.size() && !Source.is(End, "{") && !Source.is(End, ";")) ++End;
    return File.hasFault({Token + 1, End});
  }

  void findDefinitions(llvm::ArrayRef<AsyncMark> Marks) {
    LambdaFinder Finder;
    for (const Decl *D : File.AST.getTranslationUnitDecl()->noload_decls())
      if (File.Tokens.isInMainFile(D->getLocation())) Finder.TraverseDecl(D);
    llvm::DenseMap<const Decl *, const LambdaExpr *> Lambdas;
    for (const LambdaExpr *Lambda : Finder.Found) Lambdas[Lambda->getCallOperator()] = Lambda;
    llvm::DenseMap<TokenIndex, const FunctionDecl *> Marked;
    for (const AsyncMark &Mark : Marks)
      Marked[File.Tokens.at(Mark.Attribute)] = Mark.Declaration->getAsFunction();

    std::multimap<TokenIndex, Definition> Ordered;
    for (const TokenIndex Attribute : File.Tokens.AsyncAttributes) {
      const FunctionDecl *Function = Marked.lookup(Attribute);
      if (!Function) {
        if (!isFollowedByFault(Attribute)) File.error(Attribute, MisplacedAsync);
        continue;
      }
      const LambdaExpr *Lambda = Lambdas.lookup(Function);
      if (const char *Reason = whyNotAsync(*Function, Lambda)) File.error(Attribute, Reason);
      if (!Function->doesThisDeclarationHaveABody()) {
        removeAsyncAttribute(File, Attribute, TopLevel);
        const TokenRange List = File.attributeList(Attribute);
        Changed.push_back({List.First, List.Last + 1});
        continue;
      }
      // An error may have left the function without a body, or the body without an end.
      const Stmt *Body = writtenBody(*Function);
      if (!Body || File.Tokens.at(Body->getEndLoc()) == NoToken) continue;
      const Decl *Whole = Function->getDescribedFunctionTemplate();
      const TokenIndex Begin =
          File.Tokens.at(Lambda ? Lambda->getBeginLoc() : Function->getOuterLocStart());
      TokenRange Range = {std::min(Begin, File.attributeList(Attribute).First),
                          File.Tokens.at(writtenBody(*Function)->getEndLoc())};
      if (Whole && !Lambda)
        Range.First = std::min(Range.First, File.Tokens.at(Whole->getBeginLoc()));
      if (!Lambda) Range.First = File.withAttributes(Range.First);
      const TokenIndex Key = File.keyOf(*Function);
      Ordered.emplace(Range.First, Definition{File,
                                              *Function,
                                              Lambda,
                                              Attribute,
                                              Range,
                                              {Key, Range.Last},
                                              Function->isTemplated() ? Instances.lookup(Key)
                                                                      : std::vector{Function}});
    }
    for (const Definition &Found : llvm::make_second_range(Ordered)) Definitions.push_back(Found);
  }

  ir::Function &addFunction(const Definition &Found) {
    ir::Function &Fn = File.Unit.Functions.emplace_back();
    Fn.File = &Source;
    Fn.Name = Found.Decl.getIdentifier() ? Found.Decl.getName()
              : Found.Lambda             ? "lambda"
                                         : "operator";
    Fn.Range = Found.Range;
    Fn.BodyRange = Found.BodyRange;
    Fn.HasExceptions = File.AST.getLangOpts().CXXExceptions;
    Fn.JumpsOnFailure = File.Unit.IsBareMetal && !Fn.HasExceptions;
    Fn.HasBacktrace = !File.Unit.IsBareMetal && wantsBacktraces(File);
    return Fn;
  }

  void declare(const Definition &Found) {
    ir::Function &Fn = addFunction(Found);
    File.Unit.ByBody[Fn.BodyRange.First] = &Fn;
    TopLevel.addHole(Fn.Range, [&Fn] { return Text::async(Fn); });
    Changed.push_back(Fn.Range);
  }

  /// The functions for `List` are those of the unit from `Number` on.
  void buildEach(llvm::ArrayRef<Definition> List, size_t Number, FunctionContext *Outer,
                 UnitContext &Unit) {
    while (!List.empty()) {
      const llvm::ArrayRef<Definition> Nest = List.take_while(
          [&](const Definition &Inner) { return List.front().Range.contains(Inner.Range.First); });
      ir::Function &Fn = File.Unit.Functions[Number];
      Fn.Namer = Outer ? Outer->Fn.Namer : std::make_shared<ir::Names>();
      for (TokenIndex Index = Fn.Range.First; !Outer && Index <= Fn.Range.Last; ++Index)
        if (Source[Index].IsIdentifier) Fn.Namer->reserve(Source[Index].Spelling);
      for (const char *Member : {"state", "builder", "move_next"}) Fn.Namer->reserve(Member);
      buildNest(Nest, Number, Outer, Unit);
      List = List.drop_front(Nest.size());
      Number += Nest.size();
    }
  }

  /// A function, and then those that are written in it. `First` is set for a second lowering.
  void buildNest(llvm::ArrayRef<Definition> Nest, size_t Number, FunctionContext *Outer,
                 UnitContext &Unit, const ir::Function *First = nullptr) {
    ir::Function &Fn = File.Unit.Functions[Number];
    FunctionContext &C = Contexts.emplace_back(Nest.front(), Unit, Fn, Outer);
    for (size_t Next = 1; Next < Nest.size(); ++Next)
      C.Code.addHole(Nest[Next].Range,
                     [&Inner = File.Unit.Functions[Number + Next]] { return Text::async(Inner); });
    const Control Flow = findControl(C, C.HasUnseenDisposals);
    // A second lowering starts from the same names, so that it fits the same signature.
    UnitContext *Before = Flow.OmitsDisposals ? &Units.emplace_back(Unit) : nullptr;
    const auto Namer = Before ? std::make_shared<ir::Names>(*Fn.Namer) : nullptr;
    build(C, Flow, First);
    buildEach(Nest.drop_front(), Number + 1, &C, Unit);
    if (!Before || !Fn.Body) return;

    const size_t Second = File.Unit.Functions.size();
    for (const Definition &Found : Nest) addFunction(Found);
    Fn.Disposing = &File.Unit.Functions[Second];
    Fn.Disposing->IsDisposing = Fn.Disposing->InvitesWarnings = true;
    Fn.Disposing->Namer = Namer;
    buildNest(Nest, Second, Outer, *Before, &Fn);
  }

  /// A function with an error is built all the same, for the refusals that only building finds.
  void build(FunctionContext &C, const Control &Flow, const ir::Function *First) {
    ir::Function &Fn = C.Fn;
    Claimed.insert_range(Flow.Claimed);
    if (Flow.IsBroken) File.Broken.insert(Fn.BodyRange.First);
    if (File.isBroken(Fn.Range)) return;
    Fn.NeedsOwnStackFrame = Flow.NeedsOwnStackFrame;
    const clang::DiagnosticErrorTrap Errors(File.AST.getDiagnostics());
    NameTable Names = scanNames(C, Flow);
    CallerNames Callers(C);
    Rewrites Signature = buildSignature(C, Names);
    if (First) {
      Fn.Signature = Fn.Closing = {};
      Fn.Namer = First->Namer;
      Fn.BuilderAlias = Fn.Namer->unique("builder_type");
    }
    buildDirectives(C);
    markParallelRegions(C, Flow, Names);
    const Recursion Own = buildBody(C, Flow, Names, Callers);
    assertAssumptions(C, Flow, Names);
    buildCompanion(C, Signature, Own, Callers.asksInPrologue());
    if (!File.Unit.HasHeap) describeStaticMemory(C);
    if (Errors.hasErrorOccurred()) Fn.Body = nullptr;
    if (Fn.Body && FindsFlow && File.Faults.empty()) Fn.Flow = findAwaitGraph(C, Flow);
  }

  /// A macro invocation is replaced whole, so two functions may fall into one region.
  void buildRegions() {
    std::vector<ir::Region> &Regions = File.Unit.Regions;
    llvm::sort(Changed, [](TokenRange A, TokenRange B) { return A.First < B.First; });
    for (TokenRange Range : Changed) {
      if (Source[Range.First].isFromMacro()) Range.First = Source[Range.First].Macro.First;
      if (Source[Range.Last].isFromMacro()) Range.Last = Source[Range.Last].Macro.Last;
      if (Regions.empty() || Regions.back().Range.Last < Range.First)
        Regions.push_back({Range, {}});
      Regions.back().Range.Last = std::max(Regions.back().Range.Last, Range.Last);
    }
    for (ir::Region &Replaced : Regions) {
      const ir::Token &Last = Source[Replaced.Range.Last];
      Replaced.Code = TopLevel.text(Replaced.Range);
      Replaced.LastLine =
          Last.Line + static_cast<unsigned>(Source.bytes(Last.Begin, Last.End).count('\n'));
    }
  }
};

} // namespace

void buildUnit(AnalysedFile &File, bool FindsFlow) {
  Preprocessor &PP = File.Sema.getPreprocessor();
  File.Unit.IsBareMetal = PP.isMacroDefined("MOVENEXT_BARE_METAL");
  File.Unit.HasHeap = !PP.isMacroDefined("MOVENEXT_NO_HEAP");
  File.Unit.HasPlainRuntime = hasPlainRuntime(PP);
  UnitBuilder(File, findInstantiations(File), FindsFlow).run(File.Marks);
}

} // namespace movenext
