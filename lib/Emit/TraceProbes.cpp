#include "TraceProbes.h"

#include "movenext/Emit/Emit.h"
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

void TraceProbes::printField() { Out.line(runtime::TraceCall + " " + Call + ";"); }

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

} // namespace movenext
