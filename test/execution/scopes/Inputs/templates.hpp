// Async templates that are lowered before anything is known of their arguments.
#pragma once

#include "events.hpp"

#include <vector>

template <class T> [[async]] task<std::string> holds(const char* name) {
  T first(name);
  for (T each : {"b", "c"}) {
    if (each.name == "b") continue;
    return first.name;
  }
  throw std::string("never");
}

// The arrays behind these lists become fields of the second machine.
template <class T> [[async]] task<> lists(T& first, T& second) {
  auto both = {&first, &second};
  for (auto each : {**both.begin(), second}) note(each.name);
}

template <class Make> [[async]] task<> deduces(Make make) {
  struct Local {
    int count = 1;
  };
  static constexpr int limit = 2;
  Res certain("certain");
  auto made = await movenext::from_result(make([&] { return Local().count + limit; }));
  auto size = std::vector<int>(made.name.size()).size();
  note(std::to_string(size));
}

template <class T> [[async]] task<> refers(Res& outer) {
  await hop();
  T alias = outer;
  decltype(auto) same = (alias);
  note(same.name);
}

template <class... T> [[async]] task<> takes(T..., int) { await hop(); }

template <class T> class Owner {
  const char* name = "member";

public:
  [[async]] task<> run() {
    if constexpr (!std::is_same_v<T, int>) {
      T held(name);
      await [this, copy = std::string("copy")] [[async]] (auto given) -> task<> {
        T inner(copy.c_str());
        note(name + given.name);
      }(T("given"));
    }
  }
};

template <class T> [[async]] movenext::stream<int> doubles(movenext::stream<T> source) {
  while (auto item = await source.next()) await movenext::emit(*item * 2);
}

// The header's own call of its template is fused.
template <class T> [[async]] task<> shared(T) { await hop(); }
[[async]] inline task<> calls_shared() { await shared(Plain("own")); }
