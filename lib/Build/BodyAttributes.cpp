// Some attributes say how a function's code is compiled. That code moves to `move_next`, so they
// have to go with it.

#include "Signature.h"

namespace movenext {
using namespace clang;
using ir::Text, ir::TokenIndex, ir::TokenRange;

static bool concernsBody(StringRef Name) {
  Name = Name.trim('_');
  return Name.starts_with("no_sanitize") ||
         llvm::is_contained({"target", "optimize", "optnone", "minsize", "cold", "flatten",
                             "section", "no_builtin", "no_address_safety_analysis",
                             "disable_sanitizer_instrumentation", "no_thread_safety_analysis",
                             "no_instrument_function", "no_profile_instrument_function",
                             "stack_protect", "no_stack_protector", "no_split_stack",
                             "force_align_arg_pointer", "zero_call_used_regs"},
                            Name);
}

/// Adds those of one list, whose inner bracket is at `Open`.
static void addWritten(const ir::Source &Source, TokenIndex Open, Text &Found) {
  const TokenIndex Close = Source.partner(Open);
  for (TokenIndex Name = Open + 1; Name < Close; ++Name) {
    const TokenIndex Last = Source.is(Name + 1, "(") ? Source.partner(Name + 1) : Name;
    if (concernsBody(Source[Name].Spelling) && !Source.is(Name + 2, "\"default\""))
      Found += " __attribute__((" + Text::tokens({Name, Last}) + "))";
    Name = Last;
  }
}

Text bodyAttributes(const Definition &C) {
  // The tokens have those that only GCC knows, too.
  Text Found;
  const ir::Source &Source = C.Source;
  const TokenRange Parameters = C.range(C.Decl.getFunctionTypeLoc().getParensRange());
  const TokenIndex Start =
      C.Lambda ? C.at(C.Lambda->getIntroducerRange().getEnd()) + 1 : C.Range.First;
  for (TokenIndex Index = Start; Index < C.BodyRange.First; ++Index) {
    if (Index == Parameters.First) Index = std::max(Index, Parameters.Last);
    if (Source.is(Index, "__attribute__")) addWritten(Source, Index + 2, Found);
    if (Source.is(Index, "[") && Source.is(Index + 1, "[")) addWritten(Source, Index + 1, Found);
  }

  for (const Attr *Earlier : C.Decl.attrs()) {
    if (!Earlier->isInherited() || !concernsBody(Earlier->getSpelling())) continue;
    std::string Printed;
    llvm::raw_string_ostream Out(Printed);
    Earlier->printPretty(Out, C.File.AST.getPrintingPolicy());
    StringRef Inner = StringRef(Printed).trim();
    if (Inner.consume_front("[[") && Inner.consume_back("]]"))
      Found += " __attribute__((" +
               Text(Inner.drop_until([](char Next) { return Next == ':'; }).drop_front(2)) + "))";
    else
      Found += " " + Text(Inner);
  }
  return Found;
}

} // namespace movenext
