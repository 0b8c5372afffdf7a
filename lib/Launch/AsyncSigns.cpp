#include "movenext/Launch/TextScan.h"

#include "llvm/ADT/StringExtras.h"

namespace movenext::driver {
using namespace llvm;
namespace {

/// A name, a number, a literal or one other character.
struct Word {
  StringRef Text;
  /// Its place in a directive, counted from 1 for the `#`. Zero outside directives.
  unsigned InDirective;
};

bool isWordy(char Next) { return isAlnum(Next) || Next == '_' || Next == '$' || !isASCII(Next); }

bool hasWord(StringRef Text, StringRef Name) {
  for (size_t At = 0; (At = Text.find(Name, At)) != StringRef::npos; At += Name.size())
    if ((At == 0 || !isWordy(Text[At - 1])) &&
        (At + Name.size() == Text.size() || !isWordy(Text[At + Name.size()])))
      return true;
  return false;
}

size_t endOf(StringRef Text, StringRef Closer, size_t From) {
  return std::min(Text.find(Closer, From), Text.size()) + Closer.size();
}

/// Up to the first of `Closers` that no backslash escapes.
size_t unescaped(StringRef Text, StringRef Closers) {
  size_t At = 1;
  while (At < Text.size() && !Closers.contains(Text[At]))
    At += Text[At] != '\\' ? 1 : Text.substr(At + 1).starts_with("\r\n") ? 3 : 2;
  return At;
}

size_t lengthOfWord(StringRef Text) {
  if (Text.front() == '"' || Text.front() == '\'') {
    const size_t End = unescaped(Text, Text.front() == '"' ? "\"\n" : "'\n");
    return End + !Text.substr(End).starts_with("\n");
  }
  const bool IsNumber = isDigit(Text.front());
  const StringRef Name =
      Text.take_while([&](char Next) { return isWordy(Next) || (IsNumber && Next == '\''); });
  StringRef Rest = Text.drop_front(Name.size());
  if (is_contained({"R", "LR", "uR", "UR", "u8R"}, Name) && Rest.consume_front("\""))
    return endOf(Text, (")" + Rest.split('(').first + "\"").str(), Name.size());
  return std::max<size_t>(Name.size(), 1);
}

std::vector<Word> wordsIn(StringRef Text) {
  std::vector<Word> Words;
  unsigned InDirective = 0;
  Text.consume_front("\xEF\xBB\xBF");
  while (!Text.empty()) {
    size_t Length = 1;
    if (Text.front() == '\n') {
      InDirective = 0;
    } else if (Text.starts_with("//")) {
      Length = unescaped(Text, "\n");
    } else if (Text.starts_with("/*")) {
      Length = endOf(Text, "*/", 2);
    } else if (Text.front() == '\\') {
      Length = Text.starts_with("\\\r\n") ? 3 : 2;
    } else if (!isSpace(Text.front())) {
      Length = lengthOfWord(Text);
      InDirective += InDirective || Text.front() == '#';
      Words.push_back({Text.take_front(Length), InDirective});
    }
    Text = Text.substr(Length);
  }
  return Words;
}

enum class Marked : unsigned char { Definition, Declaration, Unknown };

/// Takes the words after the attribute. A constraint may have braces of its own.
Marked classify(ArrayRef<Word> Words) {
  int Parentheses = 0;
  for (const Word &Next : Words) {
    Parentheses += (Next.Text == "(") - (Next.Text == ")");
    if (Next.InDirective || Parentheses < 0 || Next.Text == "requires") break;
    if (Parentheses > 0) continue;
    if (Next.Text == "{") return Marked::Definition;
    if (Next.Text == ";") return Marked::Declaration;
  }
  return Marked::Unknown;
}

} // namespace

AsyncSigns::AsyncSigns(StringRef Text) {
  if (!hasWord(Text, "async") && !hasWord(Text, "await")) return;
  const std::vector<Word> Words = wordsIn(Text);
  const char *Attribute = nullptr;
  int Conditions = 0;
  for (size_t Index = 1; Index < Words.size(); ++Index) {
    const Word &Next = Words[Index], &Previous = Words[Index - 1];
    if (Next.InDirective == 2) Conditions += Next.Text.starts_with("if") - (Next.Text == "endif");
    if (Next.Text == "[" && Previous.Text == "[") Attribute = Previous.Text.begin();
    if (Next.Text == "]" && Previous.Text == "]") Attribute = nullptr;
    HasAwait |= Next.Text == "await";
    if (Next.Text != "async") continue;
    if (!Attribute) {
      // A macro may supply the word, or the brackets.
      MayDefine |= (Next.InDirective == 4 && Words[Index - 2].Text == "define") ||
                   (Index > 2 && Previous.Text == ":" && Words[Index - 3].Text == "movenext");
      continue;
    }
    const Marked What = classify(ArrayRef(Words).drop_front(Index));
    MayDefine |= What != Marked::Declaration;
    if (What == Marked::Definition && !Conditions && !Definition) Definition = Attribute;
  }
}

} // namespace movenext::driver
