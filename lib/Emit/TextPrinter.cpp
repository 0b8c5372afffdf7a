#include "TextPrinter.h"

#include "MachinePrinter.h"
#include "TraceProbes.h"
#include "movenext/IR/Macros.h"

namespace movenext {
using namespace ir;

Text TextPrinter::declare(const Text &Type, const std::string &Name) const {
  const bool EndsInToken = !Type.empty() && Type.Pieces.back().Kind == Piece::Token;
  const llvm::StringRef Last =
      EndsInToken ? Out.source()[Type.Pieces.back().Written.First].Spelling : "";
  const bool LeansRight = (Last == "*" || Last.starts_with("&")) &&
                          Out.source()[Type.Pieces.back().Written.First].SpaceBefore;
  return Type + (LeansRight ? "" : " ") + Name;
}

/// A name that has not changed is still its source token, so a macro around it can stay.
void TextPrinter::appendName(const std::string &Name, TokenIndex Written, Text &Flat) const {
  Flat += Written != NoToken && Out.source().is(Written, Name) ? Text::token(Written) : Text(Name);
}

void TextPrinter::resolveUse(const Piece &Use, Place Where, Text &Flat) const {
  const Variable &Var = *Use.Var;
  const TokenIndex Written = Use.Written.First;
  if (Where == Place::Lambda || Var.Owner != Fn) return appendName(Var.Name, Written, Flat);
  if (Var.Role == Variable::Binding) return resolve(Var.Meaning, Where, Flat);

  const bool InClass = Where == Place::Field && Var.IsField && !Var.IsPack && !Var.Element;
  if (Where == Place::Body || InClass) {
    if (Var.isInSlot() || Var.Element)
      Flat += "(*" + Var.storageName() + ")";
    else
      appendName(Var.storageName(), Written, Flat);
  } else if (Var.Role == Variable::Parameter || Var.IsPack) {
    Flat += Var.Meaning;
  } else {
    resolve("std::declval<" + Var.referenceType() + ">()", Place::Prologue, Flat);
  }
}

void TextPrinter::resolve(const Text &Code, Place Where, Text &Flat) const {
  for (const Piece &Part : Code.Pieces) {
    if (Part.Kind == Piece::Use) {
      resolveUse(Part, Where, Flat);
    } else if (Part.Kind == Piece::Name) {
      appendName(Part.Var->storageName(), Part.Written.First, Flat);
    } else if (Part.Kind == Piece::Closure) {
      resolve(Part.Lam->Before, Where, Flat);
      if (Part.Lam->Factory.empty() || Part.Lam->Before.empty())
        resolve(Part.Lam->Code, Place::Lambda, Flat);
      Flat += Part.Lam->After;
    } else if (Part.Kind == Piece::Statement && Part.Child->Kind == Stmt::Jump) {
      resolve(Part.Child->Code, Where, Flat);
    } else if (Part.Kind == Piece::Companion) {
      Flat += Part.Fn->withEdition(Part.Fn->Companion.Name);
    } else if (Part.Kind == Piece::Async && KeepsLambdas) {
      Flat += Text::tokens(Part.Fn->Range);
    } else if (Part.Kind != Piece::TypeOf) {
      Flat.Pieces.push_back(Part);
    } else if (!Part.Var->Alias.empty() || Part.Var->IsPack) {
      Flat += Part.Var->declaredType();
    } else {
      Flat +=
          "decltype(" + (Where == Place::Lambda ? Part.Var->Name : Part.Var->storageName()) + ")";
    }
  }
}

/// How many pieces make up a whole, unchanged macro invocation at the start of `Pieces`, or 0.
size_t TextPrinter::intactMacro(llvm::ArrayRef<Piece> Pieces) const {
  const TokenIndex First = Pieces.front().Written.First;
  const Token &Tok = Out.source()[First];
  if (Tok.Macro.First != First || Tok.MustExpand) return 0;
  const size_t Count = 2 * size_t{Tok.Macro.Last - First} + 1;
  if (Pieces.size() < Count) return 0;
  for (size_t Index = 0; Index < Count; ++Index)
    if (Pieces[Index].Kind != (Index % 2 ? Piece::Gap : Piece::Token) ||
        Pieces[Index].Written.First != First + (Index + 1) / 2)
      return 0;
  return Count;
}

void TextPrinter::print(const Text &Code, Place Where) {
  Text Flat;
  resolve(Code, Where, Flat);
  const Source &File = Out.source();
  const bool KeepLayout = Where != Place::Field && Where != Place::Prologue;
  for (llvm::ArrayRef<Piece> Rest = Flat.Pieces; !Rest.empty();) {
    const Piece &Part = Rest.front();
    const TokenIndex Index = Part.Written.First;
    size_t Count = 1;
    const bool MayBeCall = Part.Kind == Piece::Token && !intactMacro(Rest);
    if (const auto Call = MayBeCall ? matchMacroCall(File, Rest) : std::nullopt) {
      Count = Call->Count;
      Out.separateFrom(Call->Name);
      Out.writeSource(Index, Call->Name, KeepLayout);
      Text Arguments;
      for (const Text &Next : Call->Arguments) Arguments += (Arguments.empty() ? "" : ", ") + Next;
      print("(" + Arguments + ")", Where);
    } else if (Part.Kind == Piece::Token) {
      const size_t Macro = intactMacro(Rest);
      Count = std::max(Count, Macro);
      const std::string Painted = !Macro && File[Index].IsPainted ? File[Index].Spelling.str() : "";
      if (!Painted.empty())
        Out.directive("#pragma push_macro(\"" + Painted + "\")\n#undef " + Painted);
      if (Fn && Where == Place::Body) TraceProbes::printPlace(Out, Index);
      Out.writeSource(Index,
                      Macro ? File.bytes(File[Index].Begin, File[Index].End) : File[Index].Spelling,
                      KeepLayout);
      if (!Painted.empty()) Out.directive("#pragma pop_macro(\"" + Painted + "\")");
    } else if (Part.Kind == Piece::Gap) {
      Out.writeGap(Index, KeepLayout);
      if (Rest.size() > 1 && Rest[1].Kind == Piece::Literal) Out.separateFrom(Rest[1].String);
    } else if (Part.Kind == Piece::Hints) {
      Out.writeHints(Index, Rest[1].Kind == Piece::Token && intactMacro(Rest.drop_front()));
    } else if (Part.Kind == Piece::Statement) {
      PrintStatement(*Part.Child);
    } else if (Part.Kind == Piece::Async) {
      printFunction(Out, *Part.Fn);
    } else {
      Out.write(Part.String);
    }
    Rest = Rest.drop_front(Count);
  }
}

} // namespace movenext
