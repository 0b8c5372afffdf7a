#include "Fields.h"

#include "Workarounds.h"
#include "movenext/IR/Walk.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Twine.h"

namespace movenext {
using namespace ir;

void nameFields(Function &Fn) {
  llvm::StringSet<> OnStack, Claimed;
  for (const Variable &Var : Fn.Variables)
    if (!Var.IsField && (Var.Role != Variable::Binding || Var.Meaning.empty()))
      OnStack.insert(Var.Name); // Or in the prologue.

  for (Variable &Var : Fn.Variables) {
    if (Var.IsPack || Var.Element) Var.PackName = Fn.Namer->unique(Var.Name + "_pack");
    if (Var.Role == Variable::Binding || Var.IsPack) continue;
    // A stack variable may hide a parameter's field: it hid the parameter.
    const bool Collides = Var.IsField && (Var.NameIsShared || !Claimed.insert(Var.Name).second ||
                                          (!Var.isFromStub() && OnStack.contains(Var.Name)));
    if (Collides || isMachineMember(Var.Name)) Var.StorageName = Fn.Namer->unique(Var.Name);
  }
}

namespace {

/// A type is spelled with the user's own expressions. In the class, those can name the fields
/// declared so far. Everything else is reached through an alias in the prologue.
class TypeNamer {
public:
  TypeNamer(Function &Fn, llvm::ArrayRef<Lifetime> Fields) : Fn(Fn) {
    for (const MovedDeclaration &Moved : Fn.Moved) {
      require(Moved.Code, /*InPrologue=*/true);
      require(Moved.Under);
    }
    require(Fn.Condition, /*InPrologue=*/true);
    for (Variable *Input : Fn.Inputs) declare(*Input);
    for (const Lifetime &Field : Fields) declare(*Field.Var);
    for (Variable &Var : Fn.Variables) {
      if (!Var.Element) continue;
      require(Var.Type, /*InPrologue=*/true);
      require(Var.Element->Anchor, /*InPrologue=*/true);
    }
    visit(*Fn.Body);
  }

private:
  Function &Fn;
  llvm::DenseSet<const Variable *> Declared;

  void declare(Variable &Field) {
    if (Field.IsPack) return;
    if (!Field.isInSlot() &&
        (!Field.TypeIsPrefix || Field.Under || mentionsUnusableField(Field.Type)))
      alias(Field);
    if (Field.isInSlot() && (Field.Under || mentionsUnusableField(Field.SlotType))) {
      Field.SlotAlias = Fn.Namer->unique(Field.storageName() + "_slot");
      require(Field.SlotType, /*InPrologue=*/true);
    } else {
      require(Field.isInSlot() ? Field.SlotType : Field.Type, /*InPrologue=*/false);
    }
    require(Field.Alignment, /*InPrologue=*/false);
    Declared.insert(&Field);
  }

  bool mentionsUnusableField(const Text &Type) const {
    bool Found = false;
    forEachVariable(Type, [&](const Variable &Var) {
      Found |= Var.IsField && !Var.IsPack && !Var.Element &&
               (!workaround::canNameFieldsInTypes(Fn) || !Declared.contains(&Var));
    });
    return Found;
  }

  void alias(Variable &Var) {
    if (!Var.Alias.empty() || Var.IsPack || Var.Element) return;
    if (Var.Type.empty()) {
      Fn.Errors.push_back({Var.Where, "cannot name the type of '" + Var.Name +
                                          "', which a field of "
                                          "the state machine depends on"});
      return;
    }
    Var.Alias = Fn.Namer->unique(llvm::StringRef(Var.storageName()).rtrim('_') + "_type");
    require(Var.Type, /*InPrologue=*/true);
    require(Var.Under);
  }

  void require(const Branch *Under) {
    for (; Under; Under = Under->Outer) require(Under->Condition, /*InPrologue=*/true);
  }

  void requireUse(Variable &Var, bool InPrologue) {
    if (Var.Role == Variable::Binding)
      require(Var.Meaning, InPrologue);
    else if (Var.Role != Variable::Parameter && (InPrologue || !Var.IsField) &&
             !isPlainlyTyped(Var))
      alias(Var);
  }

  /// Whether the user's own words, with `&` after them, name an lvalue of the variable's type.
  static bool isPlainlyTyped(const Variable &Var) {
    return isSelfContained(Var) && Var.Type.Pieces[0].Kind == Piece::Token &&
           (Var.TypeEnd == Variable::Ending::Name || Var.TypeEnd == Variable::Ending::LValue);
  }

  void require(const Text &Type, bool InPrologue) {
    for (const Piece &Part : Type.Pieces) {
      if (Part.Kind == Piece::Use) requireUse(*Part.Var, InPrologue);
      if (Part.Kind == Piece::TypeOf) alias(*Part.Var);
      if (Part.Kind == Piece::Closure) requireFactory(*Part.Lam, InPrologue);
    }
  }

  void requireFactory(Lambda &Lam, bool InPrologue) {
    for (Variable *Var : Lam.Uses) requireUse(*Var, InPrologue);
    if (!Lam.Factory.empty()) return;
    Lam.Factory = Fn.numbered("make_lambda");
    Fn.InvitesWarnings |= !Lam.Uses.empty();
    require(Lam.Under);
    for (Variable *Var : Lam.Uses) {
      if (Var->Element)
        Fn.Errors.push_back({Lam.Code.firstToken(), "cannot lower an await in the captures of a "
                                                    "lambda inside a pack expansion"});
      if (Var->Role == Variable::Static && !Var->Refusal.empty())
        Fn.Errors.push_back({Var->Where, Var->Refusal});
      if (!isSelfContained(*Var) || Var->TypeEnd == Variable::Ending::RValue) alias(*Var);
    }
    for (const Piece &Part : Lam.Code.Pieces)
      if (Part.Kind == Piece::TypeOf && Part.Var->Owner == &Fn) alias(*Part.Var);
  }

  /// In the body, `decltype(x)` needs an alias where the name `x` no longer has the declared type.
  void visitEvaluated(const Piece &Part) {
    if (Part.Kind == Piece::TypeOf && Part.Var->Owner == &Fn &&
        (Part.Var->IsField || Part.Var->Role == Variable::Binding))
      alias(*Part.Var);
    if (Part.Kind != Piece::Closure) return;
    Fn.InvitesWarnings |= !Part.Lam->Uses.empty();
    for (const Piece &Inner : Part.Lam->Code.Pieces) visitEvaluated(Inner);
  }

  void visit(const Stmt &Statement) {
    forEachPiece(Statement, [&](const Piece &Part) { visitEvaluated(Part); });
    // A temporary on the stack has its type spelled as a field's is.
    if (Statement.Kind == Stmt::Declare && Statement.Code.empty() && !Statement.Var->IsField)
      declare(*Statement.Var);
    forEachChild(Statement, [&](const Stmt &Child) { visit(Child); });
  }
};

} // namespace

void nameTypes(Function &Fn, llvm::ArrayRef<Lifetime> Fields) { TypeNamer(Fn, Fields); }

/// Whether the fields fit in the padding that follows `builder`, and can be declared there.
static bool fitsAfterBuilder(const std::vector<Variable *> &Group) {
  return llvm::all_of(Group, [](const Variable *Var) {
    bool NamesField = false;
    forEachVariable(Var->Type, [&](const Variable &) { NamesField = true; });
    return Var->IsEmpty && !NamesField;
  });
}

// Works backwards, so that a field can always go before the groups whose types mention it.
void layOutFields(Function &Fn, llvm::ArrayRef<Lifetime> Fields) {
  struct Group {
    std::vector<Variable *> Members;
    unsigned First;
  };
  std::vector<Group> Groups;
  llvm::DenseMap<const Variable *, size_t> EarliestGroup;
  const auto CanShare = [](const Variable &A, const Variable &B) {
    return !A.IsAssignable && !B.IsAssignable &&
           (A.Role == Variable::Awaiter) == (B.Role == Variable::Awaiter);
  };

  for (const Lifetime &Field : llvm::reverse(Fields)) {
    size_t Index = Field.Var->IsAssignable ? Groups.size() : EarliestGroup.lookup(Field.Var);
    while (Index < Groups.size() &&
           (Groups[Index].First <= Field.Last || !CanShare(*Field.Var, *Groups[Index].Members[0])))
      ++Index;
    if (Index == Groups.size()) Groups.emplace_back();
    Groups[Index].Members.push_back(Field.Var);
    Groups[Index].First = Field.First;
    const auto MustPrecede = [&](const Variable &Var) {
      EarliestGroup[&Var] = std::max(EarliestGroup[&Var], Index + 1);
    };
    forEachVariable(Field.Var->isInSlot() ? Field.Var->SlotType : Field.Var->Type, MustPrecede);
    forEachVariable(Field.Var->Alignment, MustPrecede);
  }
  for (const Group &Shared : llvm::reverse(Groups)) {
    const std::vector<Variable *> Members(Shared.Members.rbegin(), Shared.Members.rend());
    Fn.Layout.insert(fitsAfterBuilder(Members)
                         ? std::next(Fn.Layout.begin(), static_cast<long>(Fn.GroupsBeforeInputs++))
                         : Fn.Layout.end(),
                     Members);
  }
}

} // namespace movenext
