#pragma once

#include "movenext/IR/Stmt.h"
#include "movenext/IR/Variable.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Allocator.h"

#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace movenext::ir {

/// Whether every machine has a member of this name.
inline bool isMachineMember(llvm::StringRef Name) {
  return Name == "state" || Name == "builder" || Name == "move_next";
}

/// Hands out names that mean nothing else in a function.
class Names {
public:
  void reserve(llvm::StringRef Name) { Taken.insert(Name); }
  bool isTaken(llvm::StringRef Name) const { return Taken.contains(Name); }
  /// `Wanted`, with a suffix if that is taken.
  std::string unique(const llvm::Twine &Wanted);

private:
  llvm::StringSet<> Taken;
  llvm::StringMap<unsigned> Suffixes;
};

/// A type, constant or using-declaration that moves from the body to the prologue, where the
/// machine's fields can see it.
struct MovedDeclaration {
  enum Kind : unsigned char { Other, Type, Constant } Kind = Other;
  Text Code;
  std::string Name;
  const Branch *Under = nullptr;
};

struct Error {
  TokenIndex Where;
  std::string Message;
};

/// A way from one await to the next, each named by its token. The function starts at the first
/// token of its body, returns at the last, and lets an exception escape at NoToken.
struct FlowEdge {
  TokenIndex From, To;
  bool NeedsException; ///< Every such path has a throw on it.
};

/// Where a function is defined, and how far down its definition could go with the same meaning.
struct Placement {
  /// The last token of each namespace, class or function around it, from the outermost.
  std::vector<TokenIndex> Scopes;
  std::string Access; ///< Of a member that is defined in its class.

  // These are worked out only if it may have to follow a callee.
  bool IsKnown = false;
  /// It may follow any token before this one.
  TokenIndex Limit = 0;
  std::string Obstacle; ///< What stands at the limit.
  Text Declaration;     ///< What it must leave behind.
};

/// An `if (Condition) return Value;` at the start of a body, which the stub may evaluate as well.
struct BaseCase {
  TokenIndex Where;
  Text Condition, Value;
};

/// An async function or lambda.
struct Function {
  const Source *File = nullptr;
  std::string Name;
  TokenRange Range, BodyRange;
  /// Everything before the stub's body. Until the captures pass, it stops at a lambda's `[`.
  Text Signature;
  struct {
    Text List, AfterList;
    bool HasCopies = false, IsMutable = false, HasExplicitObject = false;
    bool MayHaveDefault = false; ///< A lambda in this place may start with `[&]`.
  } Captures;
  /// Closes what the signature opens, if it puts the body inside another lambda.
  Text Closing;
  Text ReturnType;
  bool IsMain = false;
  /// Those that say how the body is compiled, each after a space.
  Text Attributes;
  Text StateAlignment; ///< Goes before the declaration of `state`.
  bool ReturnsTask = false;
  bool HasExceptions = true;
  /// On bare metal without exceptions, a failed await leaves the function by a jump.
  bool JumpsOnFailure = false;
  bool HasBacktrace = false; ///< It shows in `async_backtrace`.
  /// The `#if` lines of the body, with an `#error` on each side that was not parsed.
  std::vector<std::string> Directives;

  /// What it has in place of a heap. There is no title if it has one.
  struct {
    std::string Title; ///< For the message when its frames run out.
    uint64_t Frames = 1;
    Text DependentFrames; ///< In place of that, in a template.
    bool IsCountWritten = false;
    bool IsAlwaysFused = false;  ///< By the calls in this file.
    unsigned Declarations = 0;   ///< Those in this file.
    std::vector<uint64_t> Rooms; ///< See Analysis/Rooms.h.
  } Memory;

  /// What the stub hands to the machine, in order.
  std::vector<Variable *> Inputs;
  /// Set if it may be a member of an `async_owner`: the input for the object, and the name of the
  /// field that tells when that is gone.
  struct {
    Variable *Object = nullptr;
    std::string Watch;
  } Owner;
  std::vector<MovedDeclaration> Moved;
  Stmt *Body = nullptr;
  /// Only for a function that forks.
  std::vector<BaseCase> BaseCases;
  /// Empty unless `ParseRequest::FindsFlow`.
  std::vector<FlowEdge> Flow;

  /// Fusion gives a callee a companion function, which returns its machine.
  struct {
    std::string Obstacle; ///< Why it cannot have one, if it cannot.
    Text BeforeName, AfterName, TemplateArguments;
    std::string Name;
    /// By which a header offers it to other files; see Build/HeaderCallees.cpp.
    std::string Macro;
    /// Set for a function that is defined outside its class or namespace. Its companion is a local
    /// class, which callers find by this number; see gen/companion.hpp.
    std::string Key;
    bool TakesObject = false; ///< Such a one stands for a member that has a `this`.
    bool IsUsed = false;
    bool IsCopy = false;          ///< The stub keeps a machine of its own.
    bool StubMayBeUnused = false; ///< Compilers would warn if every call were fused.
  } Companion;
  /// The awaited calls of async functions.
  std::vector<CallSite *> Calls;
  Placement Place;
  /// It is defined in a header, and has only a name, a companion and an estimate of its size.
  bool IsInHeader = false;
  /// The directives that go before the function.
  std::vector<std::string> Macros;

  /// A header cannot know whether the variables of a template will have `dispose_async`. So such a
  /// function is lowered as if none had, and has a second lowering for when one does.
  Function *Disposing = nullptr;
  bool IsDisposing = false; ///< It is that second one, which is a block in the stub of the first.
  Text Condition;           ///< Then it runs only in the instantiations for which this holds.

  /// Other files may define it too, and lower it in another way.
  bool IsShared = false;
  /// It has statics or types, so that a program must run only one lowering of it.
  bool HasIdentity = false;
  /// Ends the names of a shared function's machine and companion; see Editions.cpp.
  std::string Edition;
  /// The macros for the editions of the headers' machines inside this one, which end the names too.
  std::set<std::string> HeaderEditions;

  /// A template in a header, whose lowering holds only for instantiations that the tool has
  /// checked.
  bool NeedsCheckedInstantiations = false;

  /// The hoisted fields, in order. Those of one group share storage.
  std::vector<std::vector<Variable *>> Layout;
  size_t GroupsBeforeInputs = 0;
  /// The copy of `state` that inner switches test, if there are any.
  std::string ResumedAt;
  /// Set when a compiler could warn about the generated code; see `MOVENEXT_BEGIN_MACHINE`.
  bool InvitesWarnings = false;
  // Where it stands, which some compilers mind.
  bool IsConst = false; ///< It is a const member function or a lambda.
  bool IsInMemberInitializer = false;
  bool IsInstantiatedTwice = false; ///< It is, or is in, a generic lambda in a template.
  bool IsTemplateForGcc7 = false;

  /// For `setjmp`, `alloca`, a computed `goto`, or attributes or pragmas that its callers lack.
  bool NeedsOwnStackFrame = false;
  bool MayBePacked = false; ///< A `#pragma pack` may be in force.
  bool IsMarkedHot = false; ///< It has `[[gnu::hot]]`.

  // Decided by tuning.
  /// What a copy of its body amounts to, with the callees that are copied into it.
  struct {
    size_t Tokens = 0, Awaits = 0;
    bool RestsOnHeader = false; ///< But only if that holds for a header's machine inside it.
  } Copied;
  bool StartsOnStack = false;

  /// Shared with the functions nested in this one.
  std::shared_ptr<Names> Namer;
  std::string BuilderAlias;
  std::vector<Error> Errors;

  std::deque<Variable> Variables;
  std::deque<Lambda> Lambdas;
  std::deque<Branch> Branches;
  std::deque<Expansion> Expansions;

  /// The edition after `Stem`, or alone if that is empty.
  std::string withEdition(const std::string &Stem) const;
  /// The edition as a constant expression.
  std::string editionNumber() const;
  /// A fresh name made of `Stem` and the next number.
  std::string numbered(llvm::StringRef Stem);
  /// A fresh name that no nested function needs to mention, so that those may use it too.
  std::string privateName(const llvm::Twine &Wanted);
  std::string privateNumbered(llvm::StringRef Stem);
  Variable &addVariable(enum Variable::Role Role, std::string VariableName);
  template <class Node = PlainExpr> Node &addExpr(Text Code, TokenRange Where = {}) {
    Expr &Added = *Exprs.emplace_back(std::make_unique<Node>());
    Added.Code = std::move(Code);
    Added.Range = Where;
    return static_cast<Node &>(Added);
  }
  /// An expression that adds text around another.
  Expr &addWrapper(const Text &Before, Expr &Inner, const Text &After);
  Stmt &addStmt(enum Stmt::Kind Kind, TokenRange Where, Text Code = {});
  Stmt &addBlock(TokenRange Where, std::vector<Stmt *> Children);
  Stmt &addIf(TokenRange Where, Expr &Condition, std::vector<Stmt *> Then);
  Stmt &addDeclare(TokenRange Where, Variable &Var, InitStyle Style, Text Init);
  /// A temporary of a built-in scalar type.
  Variable &addScalar(llvm::StringRef Stem, llvm::StringRef Type);

private:
  std::vector<std::unique_ptr<Expr>> Exprs;
  std::deque<Stmt> Stmts;
  llvm::StringMap<unsigned> Counters;
  llvm::StringSet<> PrivateNames;
};

/// A stretch of the file that the output replaces. It starts and ends outside any macro invocation.
struct Region {
  TokenRange Range;
  Text Code;
  unsigned LastLine = 0;
  /// What has moved here from further up, each on lines of its own.
  std::vector<Text> Followers = {};
};

/// One input file.
struct Unit {
  std::string Path;
  Source File;
  /// In source order.
  std::deque<Function> Functions;
  /// By the first token of the body, which a function's instantiations share.
  llvm::DenseMap<TokenIndex, Function *> ByBody;
  /// The async functions of headers that it awaits, by the macros for their companions.
  llvm::StringMap<Function> HeaderCallees;
  std::vector<Region> Regions;
  /// It instantiates async templates from headers, and the tool has checked that it may.
  bool ChecksHeaderTemplates = false;
  /// It, a header that it includes, or the rest of its program calls `async_backtrace`.
  bool UsesBacktraces = false;
  /// The runtime's port, by its macros.
  bool IsBareMetal = false, HasHeap = true;
  /// Another source with its flags can compile the runtime's shared functions for it.
  bool HasPlainRuntime = false;
  /// A pragma may compile its functions for another processor than the runtime's.
  bool MayChangeTarget = false;
  bool MayBePacked = false;
  /// Every file that the parse read.
  std::vector<std::string> Dependencies;
  /// Keeps the spellings of tokens that macros made.
  llvm::BumpPtrAllocator Strings;
};

} // namespace movenext::ir
