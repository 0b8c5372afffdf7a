#include "TraceProbes.h"

#include "movenext/Emit/Emit.h"
#include "movenext/IR/Purposes.h"
#include "movenext/IR/Runtime.h"
#include "movenext/IR/Walk.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace movenext {
using namespace ir;

unsigned traceId(const Function &Fn) { return Fn.BodyRange.First; }

TraceProbes::TraceProbes(Writer &Out, const Function &Fn, Names &Namer)
    : Out(Out), Fn(Fn), Call(Namer.unique("trace_call")), Step(Namer.unique("trace_step")) {
  findUnset(*Fn.Body);
  for (const Variable &Var : Fn.Variables)
    if (isPendingException(Var)) ThrowLines[&Var] = Namer.unique(Var.Name + "_line");
}

void TraceProbes::findUnset(const Stmt &Statement) {
  if (Statement.Kind == Stmt::Declare && !Statement.Value) Unset.insert(Statement.Var);
  for (const Stmt *Child : Statement.Children) findUnset(*Child);
}

/// Another thread may be writing to a variable whose address has escaped.
bool TraceProbes::isSafeToRead(const Variable &Var) const {
  return Var.Role != Variable::Awaiter && !Var.Escapes && !Var.isInSlot() && !Var.IsPack &&
         !Var.Element && !Unset.contains(&Var);
}

void TraceProbes::printField() {
  Out.line(runtime::TraceCall + " " + Call + ";");
  for (const auto &[_, Field] : ThrowLines) Out.line("int " + Field + " = 0;");
}

void TraceProbes::printEntry(const std::string &Turn) {
  const Source &File = Out.source();
  Out.line(runtime::TraceStep + llvm::formatv(" {0}({1}, {2}, {{{3}, \"{4}\", {5}, {6}});", Step,
                                              Call, Turn, traceId(Fn), Fn.Name,
                                              File[Fn.BodyRange.First].Line,
                                              File[Fn.BodyRange.Last].Line));
}

void TraceProbes::printBefore(const Stmt &Await) {
  std::vector<std::string> Values;
  for (const Variable &Var : Fn.Variables)
    if (isAliveAt(Var, Await) && isSafeToRead(Var))
      Values.push_back(llvm::formatv("{1}<decltype(this->{0})>(\"{0}\", this->{0})",
                                     Var.storageName(), runtime::TraceWatch));
  Out.line(llvm::formatv("{0}.before_await({1}, {2}, {3}, {{{4}});", Step, Await.State,
                         Out.source()[Await.Range.First].Line, Await.IsFused,
                         llvm::join(Values, ", ")));
}

void TraceProbes::printAfter() { Out.line(Step + ".after_await();"); }

void TraceProbes::printCaught() { Out.line(Step + ".caught();"); }

void TraceProbes::printPlace(const Stmt &Statement) {
  const Text &Words = Statement.Kind == Stmt::If ? Statement.Value->Code : Statement.Code;
  const bool StartsWithUse = !Words.empty() && Words.Pieces.front().Kind == Piece::Use;
  if (const std::string Field = StartsWithUse ? ThrowLines.lookup(Words.Pieces.front().Var) : "";
      !Field.empty())
    return Out.line(Statement.Kind == Stmt::If ? runtime::TraceAt + "(" + Field + ");"
                                               : Field + " = " + Step + ".line();");

  const TokenIndex First = Statement.Range.First;
  const bool RunsUsersCode = Statement.Kind == Stmt::Verbatim || Statement.Kind == Stmt::Loop
                                 ? Words.firstToken() != NoToken
                                 : Statement.Value && Statement.Kind != Stmt::Await;
  // A pragma must stay next to its statement.
  if (RunsUsersCode && First != NoToken && !Out.source().Pragmas.contains(First))
    Out.line(runtime::TraceAt + "(" + std::to_string(Out.source()[First].Line) + ");");
}

/// Whether the `throw` starts a statement, and is no operand of `?:` and no `throw()`.
static bool startsStatement(const Source &File, TokenIndex Throw) {
  const auto EndsStatement = [&](TokenIndex Index) {
    return File.is(Index, ";") || File.is(Index, "{") || File.is(Index, "else");
  };
  TokenIndex Before = Throw - 1;
  if (File.is(Before, ")")) return !File.is(Throw + 1, "(");
  if (!File.is(Before, ":")) return EndsStatement(Before) || File.is(Before, "}");
  while (!EndsStatement(Before) && !File.is(Before, "?")) --Before;
  return File.is(Before + 1, "case") || File.is(Before + 1, "default");
}

void TraceProbes::printPlace(Writer &Out, TokenIndex Token) {
  const Source &File = Out.source();
  if (Out.options().Trace && File.is(Token, "throw") && startsStatement(File, Token))
    Out.write(runtime::TraceAt + "(" + std::to_string(File[Token].Line) + "), ");
}

} // namespace movenext
