// movenext select-flags DATABASE DIRECTORY
//
// CMake rewrites the whole compilation database whenever it runs. A target's own part of it is
// quick to read, and changes only with that target.

#include "Command.h"
#include "Files.h"
#include "Output.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace movenext::driver {
using namespace llvm;
namespace {

/// CMake writes each `$` in a command twice, as Make and Ninja need it. The shell's form has one.
void undoDoubledDollars(json::Object &Entry) {
  const std::optional<StringRef> Command = Entry.getString("command");
  if (!Command) return;
  SmallVector<StringRef> Parts;
  Command->split(Parts, "\\$$");
  Entry["command"] = join(Parts, "\\$");
}

class SelectFlagsCommand : public Command {
public:
  SelectFlagsCommand()
      : Command("select-flags", "(For CMake) Keep the compile commands of one directory") {}

  int run(ArrayRef<std::string> /*Flags*/) override {
    if (Out.overwrites(Database))
      return reportUsage("the output would overwrite the input, '" + Database + "'");
    Expected<std::string> Text = readFile(Database);
    if (!Text) return report(Text.takeError());
    Expected<json::Value> All = json::parse(*Text);
    if (!All) return report(createFileError(Database, All.takeError()));

    json::Array Selected;
    if (json::Array *Entries = All->getAsArray())
      for (json::Value &Entry : *Entries)
        if (isSelected(Entry)) Selected.push_back(std::move(Entry));
    for (json::Value &Entry : Selected) undoDoubledDollars(*Entry.getAsObject());
    if (Selected.empty())
      return report(createStringError("'" + Database + "' has no file in '" + Directory + "'"));
    return report(Out.write(formatv("{0:2}\n", json::Value(std::move(Selected))).str()));
  }

private:
  cl::opt<std::string> Database{cl::Positional, cl::Required, cl::sub(Sub), cl::desc("DATABASE")};
  cl::opt<std::string> Directory{cl::Positional, cl::Required, cl::sub(Sub), cl::desc("DIRECTORY")};
  Output Out{Sub};

  bool isSelected(const json::Value &Entry) const {
    const json::Object *Fields = Entry.getAsObject();
    return Fields && Fields->getString("file").value_or("").starts_with(Directory + "/");
  }
};

} // namespace

std::unique_ptr<Command> makeSelectFlagsCommand() { return std::make_unique<SelectFlagsCommand>(); }

} // namespace movenext::driver
