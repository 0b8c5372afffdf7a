// Forms whose plain lowering GCC 7 or 9 refuses.
#include "case.hpp"
#include <memory>
#include <tuple>

struct Record { char name[8]; int value; };
struct Held { Pinned pinned; char name[4]; };
struct Outer { Noisy first; Record inner; char tags[2][3]; char word[5]; int last; };

[[async]] task<> strings() {
  char word[] = "hello";
  const wchar_t wide[8]{L"wide"};
  char rows[2][4] = {"ab", "cde"};
  Record record{"one", 1}, later = {"two", await hop(2)};
  Held held[] = {{Pinned(1), "x"}};
  Outer outer{Noisy("first"), {"in", 3}, {"a", "b"}, "word", await hop(4)};
  await hop();
  say(std::string(word) + rows[1] + record.name + later.name + held[0].name, wide[3] + later.value);
  say(std::string(outer.inner.name) + outer.tags[1] + outer.word, outer.last);
}

template <class T> struct Box {
  T item;
  [[async]] task<T> through_lambdas(T step) {
    char label[] = "box";
    auto add = [step, this, &label] [[async]] (T more) -> task<T> {
      await hop();
      say(label);
      return item + step + more;
    };
    auto own = [held = std::make_unique<T>(step)] [[async]] (auto more) -> task<T> {
      return *held + await hop(more);
    };
    return await own(await add(1));
  }
};

template <class T> int start_lambda(T value) {
  return drive([value] [[async]] () -> task<int> { return value + await hop(value); });
}

template <class... Values> [[async]] task<int> forwarded(Values&&... values) {
  return (0 + ... + await hop(std::forward<Values>(values)));
}

template <class Tuple, std::size_t... Index>
[[async]] task<> each(Tuple items, std::index_sequence<Index...>) {
  (say("item", await hop(std::get<Index>(items))), ...);
}

int main() {
  drive(strings);
  Box<int> box{10};
  say("box", drive([&] { return box.through_lambdas(100); }));
  say("started", start_lambda(4));
  int one = 1, two = 2;
  say("forwarded", drive([&] { return forwarded(one, two); }));
  drive([] { return each(std::tuple<int, long>(5, 6), std::make_index_sequence<2>()); });
}
