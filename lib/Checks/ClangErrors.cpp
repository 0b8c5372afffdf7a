// Clang is handed a call for `await`, and `co_return` for the `return` of an async function. Its
// errors about those are put in the terms of what the user wrote.

#include "Checks.h"

#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"

namespace movenext {
using namespace clang;
using ir::NoToken, ir::TokenIndex, ir::TokenRange;
namespace {

/// The name that AwaitParser.cpp hands Clang for an `await`.
constexpr StringRef AwaitMarker = "operator\"\"await";

/// Turns `'movenext::await_result_t<task<int>>' (aka 'int')` into `'int'`.
void hideResultAlias(std::string &Text) {
  for (size_t Alias = 0; (Alias = Text.find("await_result_t<", Alias)) != std::string::npos;) {
    const size_t Open = Text.rfind('\'', Alias), Close = Text.find('\'', Alias);
    const StringRef Aka = "' (aka ";
    if (Open == std::string::npos || !StringRef(Text).substr(Close).starts_with(Aka)) return;
    Text.erase(Text.find("')", Close + Aka.size()) + 1, 1);
    Text.erase(Open, Close + Aka.size() - Open);
    Alias = Open;
  }
}

class Rewording {
public:
  Rewording(Program &P, Finding &Error)
      : P(P), SM(P.AST.getSourceManager()), Source(P.File.Unit.File), Error(Error),
        At(P.File.Tokens.at(Error.Where)), IsInAsync(P.Parts.at(At).IsAsync) {}

  void run() {
    if (notAwaitable() || awaitAsName() || awaitInConstant() || wrongReturn() || forgottenAsync() ||
        tryWithoutCatch() || bareKeyword() || misplacedAttribute())
      return;
    const bool IsInResult = llvm::any_of(Error.Notes, [&](const Message &Note) {
      return isInParsingHeader(Note.Where) && StringRef(Note.Text).starts_with("passing argument");
    });
    if (IsInResult) nameTheResult();
    if (isFollowOn() || (!IsInResult && !P.File.Tokens.isInMainFile(Error.Where) &&
                         llvm::any_of(Error.Notes, [&](auto &Note) { return isTrace(Note); })))
      makeFollowOn();
    llvm::erase_if(Error.Notes, [&](const Message &Note) { return isTrace(Note); });
    suggestAwait();
    hideResultAlias(Error.Text);
    for (Message &Note : Error.Notes) hideResultAlias(Note.Text);
  }

private:
  Program &P;
  const SourceManager &SM;
  const ir::Source &Source;
  Finding &Error;
  const TokenIndex At;
  const bool IsInAsync;

  bool says(StringRef Words) const { return StringRef(Error.Text).contains(Words); }
  bool isAt(SourceLocation Loc, StringRef Spelling) const {
    return isSpelled(Loc, Spelling, P.AST);
  }
  SourceLocation location(TokenIndex Index) const { return P.File.Tokens.location(Index); }

  bool replace(enum Finding::Kind Kind, SourceLocation Where, const Twine &Text) {
    // Only the notes that say which instantiation it is still apply.
    llvm::erase_if(Error.Notes, [&](const Message &Note) {
      return isTrace(Note) || !StringRef(Note.Text).starts_with("in instantiation of");
    });
    static_cast<Message &>(Error) = {Where, Text.str()};
    Error.Kind = Kind;
    return true;
  }

  bool isInParsingHeader(SourceLocation Loc) const {
    return Loc.isValid() && SM.getFilename(SM.getFileLoc(Loc)).ends_with("detail/parsing.hpp");
  }

  bool isTrace(const Message &Said) const {
    const StringRef Text = Said.Text;
    return isInParsingHeader(Said.Where) || Text.contains("movenext::detail::parsing_") ||
           Text.contains("parsing_await") || Text.contains(AwaitMarker) ||
           (Text.contains("'co_return'") && !isAt(Said.Where, "co_return"));
  }

  /// Whether it comes of a declaration or a `try` that another error refuses.
  bool isFollowOn() const {
    if (isTrace(Error) || (Error.ID == diag::err_attributes_not_allowed && finallyBefore(At + 5)))
      return true;
    if (IsInAsync && (says("'await_") || says("'yield_value'")) && followsCoroutineKeyword())
      return true;
    if (!says("coroutine") && Error.ID != diag::err_constexpr_non_literal_return) return false;
    return isAt(Error.Where, "return") || IsInAsync ||
           llvm::any_of(P.Bodies, [&](const Body *Other) {
             return Other->IsAsync && Other->Decl.getLocation() == Error.Where;
           });
  }

  bool followsCoroutineKeyword() const {
    for (TokenIndex Index = At; Index && !Source.is(Index, ";"); --Index)
      if (Source.is(Index, "co_await") || Source.is(Index, "co_yield")) return true;
    return false;
  }

  void makeFollowOn() {
    SourceLocation Where = Error.Where;
    for (const Message &Note : Error.Notes)
      if (!P.File.Tokens.isInMainFile(Where)) Where = Note.Where;
    replace(Finding::FollowOn, Where,
            "this async function is not valid; check its return type, and how it is declared");
  }

  bool notAwaitable() {
    if (!says("'parsing_await'") || !isAt(Error.Where, "await") ||
        !llvm::is_contained<std::initializer_list<unsigned>>(
            {diag::err_ovl_no_viable_function_in_call, diag::err_ovl_deleted_call}, Error.ID))
      return false;
    for (const Message &Note : Error.Notes)
      if (isInParsingHeader(Note.Where) && Note.Types.size() == 2)
        return replace(Finding::Mistake, Error.Where, whyNotAwaitable(P, Note.Types.front()));
    return replace(Finding::Mistake, Error.Where, "this operand is not awaitable");
  }

  bool awaitAsName() {
    // The marker is undeclared only if the runtime is not included.
    if (At == NoToken || Error.ID == diag::err_undeclared_use) return false;
    const bool IsAtAwait = Source.is(At, "await") &&
                           (says(AwaitMarker) || says("operator") || Error.Where != location(At) ||
                            says("expected identifier") || says("unqualified-id"));
    if (!IsAtAwait && !(Source.is(At - 1, "await") && says("expected"))) return false;
    return replace(Finding::Refusal, location(IsAtAwait ? At : At - 1),
                   "'await' is a keyword: it needs an operand, and cannot be a name");
  }

  bool awaitInConstant() {
    if (!says("constant") || says("constexpr function")) return false;
    std::vector<TokenRange> Places = {{At, At}};
    for (const CharSourceRange Range : Error.Ranges)
      Places.push_back(P.File.Tokens.range(Range.getAsRange()));
    for (const TokenRange Place : Places) {
      const auto Await = llvm::lower_bound(P.File.Tokens.Awaits, Place.First);
      if (Await != P.File.Tokens.Awaits.end() && Place.contains(*Await))
        return replace(Finding::Refusal, location(*Await),
                       "'await' cannot be used in a constant expression, since its result is "
                       "known only at run time");
    }
    return false;
  }

  bool wrongReturn() {
    if (Error.ID != diag::err_no_member || !isAt(Error.Where, "return")) return false;
    if (says("'return_void'"))
      return replace(Finding::Mistake, Error.Where, "this async function must return a value");
    if (!says("'return_value'")) return false;
    // An operand with an error in it has no type, and may have been meant to have no value.
    TokenIndex End = At;
    while (End < Source.Tokens.size() && !Source.is(End, ";")) ++End;
    if (P.File.hasFault({At + 1, End})) return false;
    if (says("movenext::stream<"))
      return replace(
          Finding::Mistake, Error.Where,
          "a stream cannot return a value; produce it with 'await movenext::emit(value)'");
    return replace(Finding::Mistake, Error.Where,
                   "this async function has no result, so it cannot return a value; await the "
                   "value if it is a task, or return a 'task<T>'");
  }

  /// The `return` of a plain function gives the value that its task should have.
  bool forgottenAsync() {
    const FunctionDecl *Function = P.Parts.at(At).Function;
    if (IsInAsync || !Function || !isTask(Function->getReturnType())) return false;
    const bool IsBare = Source.is(At, "return") && Source.is(At + 1, ";");
    const bool IsValue = Source.is(At - 1, "return") &&
                         (Source.is(At, "{") || says("returned value") || says("return object"));
    if ((!IsBare && !IsValue) || llvm::count_if(Error.Types, isTask) > 1) return false;
    if (llvm::any_of(P.File.Tokens.Awaits,
                     [&](TokenIndex Await) { return P.Parts.at(Await).Function == Function; })) {
      makeFollowOn();
      return true;
    }
    replace(Finding::Mistake, Error.Where,
            "only an async function can return its task's result, and " + quoted(*Function) +
                " is not one");
    Error.note(Function->getLocation(),
               "mark it [[async]], or return a task, such as 'movenext::from_result(value)'");
    return true;
  }

  /// Whether `[[finally]]` stands just before the token.
  bool finallyBefore(TokenIndex Brace) const {
    return Source.is(Brace, "{") && llvm::binary_search(P.File.Tokens.FinallyAttributes, Brace - 3);
  }

  bool tryWithoutCatch() {
    if (Error.ID != diag::err_expected_catch) return false;
    const bool IsBare = Source.is(At, "finally");
    if (!IsBare && !finallyBefore(At)) return false;
    const TokenIndex Close = IsBare ? At - 1 : At - 6;
    const TokenIndex Open = Source.is(Close, "}") ? Source.partner(Close) : NoToken;
    if (!Source.is(Open - 1, "try")) return false;
    replace(Finding::Refusal, location(Open - 1),
            "a 'try' needs a 'catch'; [[finally]] can follow a plain block, so remove the 'try'");
    Error.fix({FixItHint::CreateRemoval(
        Source[Open].Line == Source[Open - 1].Line
            ? CharSourceRange::getCharRange(location(Open - 1), location(Open))
            : CharSourceRange::getTokenRange(location(Open - 1)))});
    return true;
  }

  /// C# writes these two without brackets.
  bool bareKeyword() {
    const bool IsAsync =
        Source.is(At, "async") && At + 1 < Source.Tokens.size() &&
        (Source[At + 1].IsIdentifier || Source.is(At + 1, "void") || Source.is(At + 1, "int"));
    if (!IsAsync && !(Source.is(At, "finally") && Source.is(At + 1, "{"))) return false;
    if (!says("unknown type name") && !says("undeclared identifier")) return false;
    const std::string Attribute = ("[[" + Source[At].Spelling + "]]").str();
    replace(Finding::Refusal, Error.Where,
            "'" + Source[At].Spelling + "' is an attribute here; write " + Attribute);
    Error.fix({FixItHint::CreateReplacement(Error.Where, Attribute)});
    return true;
  }

  bool misplacedAttribute() {
    return says("attribute") && llvm::binary_search(P.File.Tokens.AsyncAttributes, At) &&
           replace(Finding::Refusal, Error.Where, MisplacedAsync);
  }

  void nameTheResult() {
    const StringRef Parameter = "a parameter of type";
    if (const size_t Found = Error.Text.find(Parameter); Found != std::string::npos)
      Error.Text.replace(Found, Parameter.size(), "the result of type");
  }

  /// The last task among the operands of the innermost expression that the error has spoilt.
  const Expr *spoilingTask() const {
    const Body *Function = P.bodyAround(At);
    const Expr *Found = nullptr;
    for (const Stmt *Node : Function ? ArrayRef(Function->Nodes) : ArrayRef<const Stmt *>())
      if (const auto *Spoilt = dyn_cast<RecoveryExpr>(Node);
          Spoilt && P.File.Tokens.range(Spoilt->getSourceRange()).contains(At))
        for (const Expr *Operand : Spoilt->subExpressions())
          if (isTask(Operand->getType())) Found = Operand;
    return Found;
  }

  /// Whether the message is about a conversion from a task to something else.
  static bool convertsTask(const Message &Said) {
    const StringRef Text = Said.Text;
    const size_t Count = Said.Types.size();
    if (llvm::count_if(Said.Types,
                       [](QualType Type) { return isTask(Type.getNonReferenceType()); }) != 1)
      return false;
    if (Text.starts_with("assigning to") || Text.starts_with("cannot initialize"))
      return Count == 2 && isTask(Said.Types.back());
    return Text.starts_with("invalid operands") ||
           ((Text.contains("conversion from") || Text.contains("not contextually convertible")) &&
            isTask(Said.Types.front()));
  }

  /// A task where its result was wanted.
  void suggestAwait() {
    if (!IsInAsync || Error.Kind != Finding::Clangs) return;
    if (Error.ID == diag::err_no_member && says(" in 'movenext::task<")) {
      Error.note(Error.Where,
                 "to reach a member of the task's result, write '(await task).member'");
      return;
    }
    // A candidate that takes a task shows that one may be meant.
    const auto TakesTask = [&](const Message &Note) {
      return llvm::count_if(Note.Types, isTask) > 1;
    };
    const bool IsOverload = (says("no viable overloaded") || says("no matching")) &&
                            llvm::any_of(Error.Notes, convertsTask) &&
                            llvm::none_of(Error.Notes, TakesTask);
    if (!IsOverload && !convertsTask(Error)) return;

    SourceLocation Task;
    if (const Expr *Operand = spoilingTask()) Task = Operand->getBeginLoc();
    if (Error.ID == diag::err_typecheck_nonviable_condition && !Error.Ranges.empty())
      Task = Error.Ranges.front().getBegin();
    const Message Clangs = Error;
    replace(Finding::Clangs, Task.isValid() ? Task : Error.Where,
            "missing 'await': this is a task, and its result is needed here");
    if (Task.isValid()) Error.fix({FixItHint::CreateInsertion(Task, "await ")});
    Error.note(Clangs.Where, Clangs.Text);
  }
};

} // namespace

void rewordClangErrors(Program &P) {
  for (Finding &Error : P.Findings.All)
    if (Error.Kind == Finding::Clangs) Rewording(P, Error).run();
}

void settleFollowOns(Program &P) {
  const auto DefinitionAt = [&](const Message &Said) {
    return P.Parts.definitionAround(P.File.Tokens.at(Said.Where)).First;
  };
  P.Findings.applyRefusals();
  llvm::DenseSet<TokenIndex> Explained = {NoToken};
  for (const Finding &Found : P.Findings.All) {
    if (Found.Name || Found.Kind == Finding::FollowOn) continue;
    Explained.insert(DefinitionAt(Found));
    // An error in a header's template belongs to the function that asked for that.
    for (const Message &Note : Found.Notes)
      if (DefinitionAt(Found) == NoToken) Explained.insert(DefinitionAt(Note));
  }
  for (Finding &Found : P.Findings.All)
    if (Found.Kind == Finding::FollowOn && Explained.insert(DefinitionAt(Found)).second)
      Found.Kind = Finding::Mistake;
}

} // namespace movenext
