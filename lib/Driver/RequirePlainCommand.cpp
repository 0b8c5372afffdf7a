// movenext require-plain SOURCE...
//
// A compiler stops at an `await` that was not lowered, but ignores `[[async]]`. This finds the
// definitions that have it, in the sources that a target compiles as they are.

#include "Command.h"
#include "Files.h"

#include "movenext/Parse/RawText.h"

namespace movenext::driver {
using namespace llvm;

/// The number of tokens of an `[[async]]` at the front, or zero.
static size_t asyncAttributeLength(ArrayRef<RawToken> Tokens) {
  std::string Joined;
  for (const auto &[Index, Next] : enumerate(Tokens.take_front(7))) {
    Joined += Next.Text;
    if (Joined == "[[async]]" || Joined == "[[movenext::async]]") return Index + 1;
  }
  return 0;
}

/// A constraint may have braces of its own, and is given the benefit of the doubt.
static bool leadsToBody(ArrayRef<RawToken> Tokens) {
  int Parentheses = 0;
  for (const RawToken &Next : Tokens) {
    Parentheses += (Next.Text == "(") - (Next.Text == ")");
    if (Next.IsInDirective || Parentheses < 0) break;
    if (Parentheses > 0) continue;
    if (Next.Text == "{") return true;
    if (Next.Text == ";" || Next.Text == "requires") break;
  }
  return false;
}

/// The attribute of the first async function that is defined outside every `#if`, or null.
static const char *findAsyncDefinition(StringRef Text) {
  const std::vector<RawToken> Tokens = RawText(Text).Tokens;
  int Conditions = 0;
  for (ArrayRef<RawToken> Rest = Tokens; Rest.size() > 1; Rest = Rest.drop_front()) {
    const RawToken &First = Rest.front();
    if (First.StartsDirective)
      Conditions += Rest[1].Text.starts_with("if") - (Rest[1].Text == "endif");
    if (First.IsInDirective || Conditions > 0 || First.Text != "[") continue;
    const size_t Length = asyncAttributeLength(Rest);
    if (Length && leadsToBody(Rest.drop_front(Length))) return First.Text.begin();
  }
  return nullptr;
}

namespace {

class RequirePlainCommand : public Command {
public:
  RequirePlainCommand()
      : Command("require-plain", "(For CMake) Fail if a source defines an async function") {}

  int run(ArrayRef<std::string> /*Flags*/) override {
    ExitStatus Status = Done;
    for (const std::string &Source : Sources) {
      Expected<std::string> Text = readFile(Source);
      if (!Text) return report(Text.takeError());
      const char *Found = findAsyncDefinition(*Text);
      if (!Found) continue;
      const StringRef Before(Text->data(), static_cast<size_t>(Found - Text->data()));
      errs() << Source << ':' << Before.count('\n') + 1 << ':' << Before.size() - Before.rfind('\n')
             << ": error: this file has not been lowered: list it in movenext_target_sources\n";
      Status = Failed;
    }
    return Status;
  }

private:
  cl::list<std::string> Sources{cl::Positional, cl::sub(Sub), cl::desc("SOURCE...")};
};

} // namespace

std::unique_ptr<Command> makeRequirePlainCommand() {
  return std::make_unique<RequirePlainCommand>();
}

} // namespace movenext::driver
