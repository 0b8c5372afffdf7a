// The clauses of an OpenMP pragma name variables, and its defaults treat a local otherwise than a
// member. So the pragma and its statement see each field as a local reference, as a lambda does:
//
//   #pragma omp parallel for reduction(+ : sum)      { auto& sum_ref = sum; { auto& sum = sum_ref;
//   for (...) sum += x;                                _Pragma("omp ...") for (...) sum += x; } }

#include "ParallelRegions.h"

#include "movenext/Parse/RawText.h"

namespace movenext {
using namespace clang;
using ir::Text, ir::TokenIndex, ir::TokenRange;
namespace {

bool isParallel(const ir::Pragma &Found) {
  const StringRef Family = llvm::getToken(Found.Text).first;
  return Family == "omp" || Family == "acc";
}

/// Whether it is about the statement that follows, and not one of its own.
bool governsStatement(const ir::Pragma &Found) {
  const RawText Words(Found.Text);
  const auto Is = [&](size_t Index, std::initializer_list<StringRef> Any) {
    return Index < Words.Tokens.size() && llvm::is_contained(Any, Words.Tokens[Index].Text);
  };
  const auto Standalone = {StringRef("update"), StringRef("enter"), StringRef("exit")};
  return isParallel(Found) && !Is(1, Standalone) && !(Is(1, {"target"}) && Is(2, Standalone)) &&
         !Is(1, {"barrier", "cancel", "cancellation", "declare", "depobj", "error", "flush",
                 "nothing", "taskwait", "taskyield", "threadprivate", "wait"});
}

std::string asOperator(StringRef Pragma) {
  std::string Result = "_Pragma(\"";
  while (!Pragma.empty()) {
    if (Pragma.consume_front("\\\n") || Pragma.consume_front("\\\r\n")) continue;
    const char Next = Pragma.front();
    Pragma = Pragma.drop_front();
    if (Next == '"' || Next == '\\') Result += '\\';
    Result += llvm::isSpace(Next) ? ' ' : Next;
  }
  return Result + "\") ";
}

class RegionMarker {
public:
  RegionMarker(FunctionContext &Context, const Control &Flow, const NameTable &Names)
      : C(Context), Flow(Flow), Names(Names) {}

  void visit(const Stmt &Parent) {
    for (const Stmt *Child : Parent.children()) {
      if (!Child || isa<LambdaExpr>(Child)) continue;
      const size_t Outer = InScope.size();
      if (!mark(*Child)) visit(*Child);
      InScope.resize(Outer);
      if (const auto *Declaration = dyn_cast<DeclStmt>(Child))
        for (const Decl *D : Declaration->decls()) declare(dyn_cast<VarDecl>(D));
    }
  }

  void declare(const VarDecl *Declared) {
    if (ir::Variable *Var = Names.Variables.lookup(Declared)) InScope.push_back(Var);
    if (const auto *Whole = dyn_cast_or_null<DecompositionDecl>(Declared))
      for (const BindingDecl *Part : Whole->bindings())
        if (ir::Variable *Var = Names.Variables.lookup(Part)) InScope.push_back(Var);
  }

private:
  FunctionContext &C;
  const Control &Flow;
  const NameTable &Names;
  std::vector<ir::Variable *> InScope;

  bool isEnabled() const {
    Preprocessor &PP = C.File.Sema.getPreprocessor();
    return PP.isMacroDefined("_OPENMP") || PP.isMacroDefined("_OPENACC");
  }

  /// A jump into or out of the statement is an error to a compiler that heeds the pragma.
  bool hasJump(TokenRange Range) const {
    return llvm::any_of(Flow.Jumps, [&](const Control::Jump &Jump) {
      return Range.contains(C.at(Jump.Statement->getBeginLoc())) &&
             !(Jump.Target && Range.contains(C.at(Jump.Target->getBeginLoc())));
    });
  }

  /// GCC takes no reference in `for (index = 0; ...)`, so such a variable is copied in and out.
  void findCounters(const Stmt &Node, llvm::SetVector<ir::Variable *> &Found) const {
    const auto *Loop = dyn_cast<ForStmt>(&Node);
    const auto *Start = Loop ? dyn_cast_or_null<BinaryOperator>(Loop->getInit()) : nullptr;
    if (const auto *Name = Start ? dyn_cast<DeclRefExpr>(Start->getLHS()) : nullptr)
      if (ir::Variable *Var = Names.Variables.lookup(Name->getDecl());
          Var && Var->Role != ir::Variable::Static && !Var->Escapes &&
          !Name->getDecl()->getType()->isReferenceType())
        Found.insert(Var);
    for (const Stmt *Child : Node.children())
      if (Child) findCounters(*Child, Found);
  }

  bool mark(const Stmt &Statement) {
    const TokenIndex First = C.at(Statement.getBeginLoc());
    std::vector<ir::Pragma> Pragmas;
    for (const auto &[_, Found] : llvm::make_range(C.Source.Pragmas.equal_range(First)))
      Pragmas.push_back(Found);
    if (llvm::none_of(Pragmas, governsStatement) || isa<DeclStmt>(Statement)) return false;
    const TokenRange Range = C.range(Statement);
    if (Flow.mustLower(Range) && isEnabled())
      C.File.error(First, "a statement that an OpenMP or OpenACC pragma governs cannot await");
    // A macro that makes both the pragma and the statement stays as it is.
    const auto IsInMacro = [&](const ir::Pragma &Found) {
      return Found.Offset == C.Source[First].Begin || Found.Offset == C.Source[First - 1].Begin;
    };
    if (Flow.mustLower(Range) || hasJump(Range) || llvm::any_of(Pragmas, IsInMacro)) return true;

    llvm::SetVector<ir::Variable *> Uses;
    for (ir::Variable *Var : Names.mentionsIn(Range))
      if (!Range.contains(Var->Where)) Uses.insert(Var);
    Text Members, Before, After;
    llvm::SetVector<ir::Variable *> Counters;
    findCounters(Statement, Counters);
    for (ir::Variable *Var : Counters) {
      if (!Uses.contains(Var)) continue;
      const std::string Kept = C.Fn.Namer->unique("counter");
      Before += "auto& " + Kept + " = " + Var->Name + "; { auto " + Var->Name + " = " + Kept + "; ";
      After = " " + Kept + " = " + Var->Name + "; }" + After;
    }
    llvm::StringSet<> Seen;
    for (const ir::Pragma &Found : Pragmas) {
      for (const RawToken &Word : RawText(Found.Text).Tokens)
        if (isParallel(Found) && Seen.insert(Word.Text).second)
          Members += resolve(Word.Text, Range, Uses);
      Before += asOperator(Found.Text);
      const unsigned End = C.Source.Invocations.lookup(Found.Offset);
      C.File.Unit.File.Skipped[Found.Offset] = End ? End : C.Source.Directives.at(Found.Offset);
    }
    C.Fn.InvitesWarnings = true;
    C.Code.addHole(
        Range, [&C = C, Range, Start = "{ " + Members + Before, After, All = Uses.takeVector()] {
          ir::Lambda &Region = C.Fn.Lambdas.emplace_back();
          Region.IsStatement = true;
          Region.Code = Start + C.Code.text(Range) + After + " }";
          Region.Uses.assign(All.begin(), All.end());
          return Text::closure(Region);
        });
    return true;
  }

  /// Notes a variable that a clause names. For a member, returns the reference that stands for it.
  Text resolve(StringRef Name, TokenRange Range, llvm::SetVector<ir::Variable *> &Uses) {
    for (ir::Variable *Var :
         llvm::concat<ir::Variable *const>(llvm::reverse(InScope), Names.Captures))
      if (Var->Name == Name && !Var->IsThis) {
        Uses.insert(Var);
        return {};
      }
    const auto *Class = dyn_cast<CXXRecordDecl>(C.Decl.getDeclContext());
    if (!Class || Names.Captures.empty() || !Names.Captures.front()->IsThis ||
        !Class->lookup(&C.File.AST.Idents.get(Name)).find_first<FieldDecl>())
      return {};
    for (TokenIndex Index = Range.First; Index <= Range.Last; ++Index)
      if (C.Source.is(Index, Name) && C.Code.isEdited(Index)) C.Code.edit(Index).Before = {};
    return "[[maybe_unused]] auto& " + Text(Name) + " = " + Text::use(*Names.Captures.front()) +
           "->" + Name + "; ";
  }
};

} // namespace

void markParallelRegions(FunctionContext &C, const Control &Flow, const NameTable &Names) {
  const auto &All = C.Source.Pragmas;
  if (All.upper_bound(C.BodyRange.First) == All.upper_bound(C.BodyRange.Last)) return;
  RegionMarker Marker(C, Flow, Names);
  for (const ParmVarDecl *Parameter : C.Decl.parameters()) Marker.declare(Parameter);
  Marker.visit(C.Body);
}

} // namespace movenext
