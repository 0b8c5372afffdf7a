// A fused call needs its callee's companion above it. So a caller follows the last callee that it
// fuses, as far as its placement allows:
//
//   task<> g();                          task<> g();
//   [[async]] task<> f() { await g(); }  task<> f();
//   [[async]] task<> g() { ... }         auto make_g_machine() { ... }  task<> g() { ... }
//                                        task<> f() { ... }
//
// A function moves with all that is written in it. Of functions that call each other in a circle,
// only calls that go up the file are fused.

#include "movenext/Passes/Passes.h"

#include "llvm/ADT/SCCIterator.h"

namespace movenext {
namespace {

/// An outermost async function.
struct Nest {
  std::vector<ir::Function *> Functions; ///< Itself first.
  std::vector<Nest *> Callees;
  /// The token that it ends with or follows, and the access there.
  ir::TokenIndex End = 0;
  llvm::StringRef Access;

  ir::Function &outermost() const { return *Functions.front(); }
};

} // namespace
} // namespace movenext

template <> struct llvm::GraphTraits<movenext::Nest *> {
  using NodeRef = movenext::Nest *;
  using ChildIteratorType = std::vector<NodeRef>::iterator;
  static NodeRef getEntryNode(NodeRef Root) { return Root; }
  // NOLINTBEGIN(readability-identifier-naming)
  static ChildIteratorType child_begin(NodeRef Node) { return Node->Callees.begin(); }
  static ChildIteratorType child_end(NodeRef Node) { return Node->Callees.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace movenext {
using namespace ir;
namespace {

class Arranger {
public:
  explicit Arranger(Unit &Input) : Input(Input) {}

  std::vector<Function *> run() {
    for (Function &Fn : Input.Functions) {
      if (Nests.empty() || Nests.rbegin()->first < Fn.Range.First)
        Nests[Fn.Range.Last] = {{}, {}, Fn.Range.Last, Fn.Place.Access};
      nestOf(Fn).Functions.push_back(&Fn);
    }
    Nest Root;
    for (Nest &Caller : llvm::make_second_range(Nests)) {
      Root.Callees.push_back(&Caller);
      forEachCall(Caller, [&](CallSite &, Nest &Callee) { Caller.Callees.push_back(&Callee); });
    }
    std::vector<Function *> Order;
    for (auto Next = llvm::scc_begin(&Root); Next->front() != &Root; ++Next) {
      std::vector<Nest *> Circle = *Next;
      llvm::sort(Circle, [](const Nest *A, const Nest *B) { return A->End < B->End; });
      for (Nest *Caller : Circle) {
        place(*Caller);
        Placed.insert(Caller);
        llvm::append_range(Order, Caller->Functions);
      }
    }
    return Order;
  }

private:
  Unit &Input;
  std::map<TokenIndex, Nest> Nests; ///< By their last tokens.
  llvm::DenseSet<const Nest *> Placed;
  /// That of the last function to follow each token. A label after it restores the token's own.
  llvm::DenseMap<TokenIndex, llvm::StringRef> AccessAfter;

  Nest &nestOf(const Function &Fn) { return Nests.lower_bound(Fn.Range.First)->second; }

  /// Those that may be fused, to another nest of this file.
  void forEachCall(const Nest &Caller, llvm::function_ref<void(CallSite &, Nest &)> Visit) {
    for (const Function *Fn : Caller.Functions)
      for (CallSite *Call : Fn->Calls)
        if (Call->Obstacle.empty() && Call->Callee->Companion.Obstacle.empty() &&
            !Call->Callee->IsInHeader && &nestOf(*Call->Callee) != &Caller)
          Visit(*Call, nestOf(*Call->Callee));
  }

  /// The region that has the token, or else the next one.
  std::vector<Region>::iterator regionAt(TokenIndex Token) const {
    return llvm::partition_point(Input.Regions,
                                 [&](const Region &Each) { return Each.Range.Last < Token; });
  }

  /// The end of the callee, or of its namespace, in the caller's own scope. Otherwise NoToken.
  TokenIndex placeBelow(const Placement &Caller, const Nest &Callee) const {
    const Placement &There = Callee.outermost().Place;
    if (llvm::ArrayRef(There.Scopes).take_front(Caller.Scopes.size()) !=
        llvm::ArrayRef(Caller.Scopes))
      return NoToken;
    const bool IsDeeper = There.Scopes.size() > Caller.Scopes.size();
    const TokenIndex End = IsDeeper ? There.Scopes[Caller.Scopes.size()] : Callee.End;
    if (End == NoToken || (IsDeeper && !There.Access.empty())) return NoToken;
    const auto Found = regionAt(End);
    const bool IsInRegion = Found != Input.Regions.end() && Found->Range.contains(End);
    return (IsInRegion ? Found->Range.Last == End : !Input.File[End].isFromMacro()) ? End : NoToken;
  }

  void place(Nest &Caller) {
    Function &Fn = Caller.outermost();
    forEachCall(Caller, [&](CallSite &Call, const Nest &Callee) {
      if (!Placed.contains(&Callee)) return void(Call.Obstacle = RecursiveCall);
      if (Callee.End < Fn.Range.First) return;
      const TokenIndex End = placeBelow(Fn.Place, Callee);
      if (End == NoToken || End >= Fn.Place.Limit) {
        Call.Obstacle = Callee.outermost().Range.First > Fn.Range.First
                            ? "it is defined later in the file, and "
                            : "it has to follow a callee that is defined later in the file, and ";
        Call.Obstacle += End == NoToken && Fn.Place.Limit ? "in another scope" : Fn.Place.Obstacle;
      } else if (End > Caller.End) {
        Caller.End = End;
        Caller.Access = Callee.Access;
      }
    });
    if (Caller.End != Fn.Range.Last) move(Fn, Caller);
  }

  void move(Function &Fn, const Nest &To) {
    Text &Left = regionAt(Fn.Range.First)->Code;
    Left = Fn.Place.Declaration + (Fn.Place.Declaration.empty() ? "/* " : " /* ") + Fn.Name +
           " is defined below the callees that it fuses. */";
    auto Target = regionAt(To.End);
    if (Target == Input.Regions.end() || Target->Range.Last != To.End)
      Target = Input.Regions.insert(
          Target, {{To.End, To.End}, Text::token(To.End), Input.File[To.End].Line});
    std::vector<Text> &Followers = Target->Followers;
    llvm::StringRef &Access = AccessAfter.try_emplace(To.End, To.Access).first->second;
    if (Access != To.Access) Followers.pop_back();
    if (Access != Fn.Place.Access) Followers.emplace_back(Fn.Place.Access + ":");
    Followers.emplace_back(Text::async(Fn)).Pieces[0].Written = Fn.Range;
    Access = Fn.Place.Access;
    if (Access != To.Access) Followers.emplace_back(To.Access.str() + ":");
  }
};

} // namespace

std::vector<Function *> arrangeFunctions(Unit &Input) { return Arranger(Input).run(); }

} // namespace movenext
