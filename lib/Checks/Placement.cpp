// `await` or `[[finally]]` outside an async function, and a coroutine's keywords inside one. This
// goes by tokens, because Clang drops an expression that has an error in it.

#include "Checks.h"

namespace movenext {
using namespace clang;
using ir::TokenIndex, ir::TokenRange;

static SourceLocation afterCaptures(const Program &P, const FunctionDecl &Lambda) {
  const SourceLocation Open = cast<CXXMethodDecl>(Lambda).getParent()->getLocation();
  const TokenIndex First = P.File.Tokens.at(Open);
  const TokenIndex Last =
      P.File.Unit.File.is(First, "[") ? P.File.Unit.File.partner(First) : ir::NoToken;
  return Last == ir::NoToken ? Open : P.endOf(P.File.Tokens.location(Last));
}

static void refuseInPlainFunction(Program &P, SourceLocation Await, const FunctionDecl &Decl) {
  const bool IsLambda = isLambdaCallOperator(&Decl);
  Finding &Error = P.refuse(
      Await, IsLambda ? "'await' can only be used in an async function, and this lambda is "
                        "not one"
                      : "'await' can only be used in an async function, and " + quoted(Decl) +
                            " is not one");
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(Decl)) return;
  const bool HasBuilder = isTask(Decl.getReturnType()) || isMain(Decl) ||
                          (!IsLambda && Decl.getReturnType()->isVoidType());
  const SourceLocation Place = IsLambda ? afterCaptures(P, Decl) : Decl.getInnerLocStart();
  if (!HasBuilder)
    Error.note(IsLambda ? Place : Decl.getLocation(),
               "mark it [[async]], and make it return a task");
  else
    Error.note(Place, "mark it [[async]]",
               {FixItHint::CreateInsertion(Place, IsLambda ? " [[async]] " : "[[async]] ")});
}

static void checkAwaits(Program &P) {
  const std::vector<TokenIndex> &Awaits = P.File.Tokens.Awaits;
  for (const TokenRange Default : P.DefaultArguments)
    for (auto Await = llvm::lower_bound(Awaits, Default.First);
         Await != Awaits.end() && Default.contains(*Await); ++Await)
      if (const FunctionDecl *Around = P.Parts.at(*Await).Function;
          !Around || !Default.contains(P.File.Tokens.at(Around->getLocation())))
        P.refuse(P.File.Tokens.location(*Await),
                 "'await' cannot be used in a default argument; await in the body instead");
  for (const TokenIndex Await : Awaits) {
    const auto [Function, IsAsync] = P.Parts.at(Await);
    const SourceLocation Where = P.File.Tokens.location(Await);
    if (IsAsync) continue;
    if (Function)
      refuseInPlainFunction(P, Where, *Function);
    else
      P.refuse(Where, "'await' can only be used in the body of an async function or lambda");
  }
}

static void checkFinallys(Program &P) {
  const ir::Source &Source = P.File.Unit.File;
  for (const TokenIndex Finally : P.File.Tokens.FinallyAttributes) {
    const TokenRange List = P.File.attributeList(Finally);
    if (!P.Parts.at(Finally).IsAsync)
      P.refuse(P.File.Tokens.location(Finally),
               "[[finally]] can only follow a try statement or a plain block in an async function");
    else if (!Source.is(P.File.withAttributes(List.First) - 1, "}") ||
             !(Source.is(List.Last + 1, "{") || Source.is(List.Last + 1, "[")))
      P.refuse(P.File.Tokens.location(Finally),
               "[[finally]] must follow a try statement or a plain block, and start a block");
  }
}

static void checkCoroutineKeywords(Program &P) {
  for (const auto &[Index, Token] : llvm::enumerate(P.File.Unit.File.Tokens)) {
    if (Token.IsIdentifier || !Token.Spelling.starts_with("co_")) continue;
    if (!P.Parts.at(Index).IsAsync) continue;
    const SourceLocation Where = P.File.Tokens.location(Index);
    const bool IsYield = Token.Spelling == "co_yield";
    const StringRef Instead =
        IsYield ? "await movenext::emit(value)" : Token.Spelling.drop_front(3);
    Finding &Error =
        P.refuse(Where, "'" + Token.Spelling + "' cannot be used in an async function; write '" +
                            Instead + "'");
    if (!IsYield) Error.fix({FixItHint::CreateReplacement(Where, Instead)});
  }
}

void checkPlacement(Program &P) {
  checkAwaits(P);
  checkFinallys(P);
  checkCoroutineKeywords(P);
}

} // namespace movenext
