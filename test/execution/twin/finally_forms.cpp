// [[finally]] runs on every way out, after the block's locals are gone, and may await or throw.
#include "case.hpp"

#if defined(TWIN)
template <class Action> struct Finally {
  Action action;
  ~Finally() noexcept(false) { action(); }
};
template <class Action> Finally(Action) -> Finally<Action>;
#define PROTECT(...) { Finally finally{[&] { __VA_ARGS__; }};
#define FINALLY(...) }
#else
#define PROTECT(...)
#define FINALLY(...) [[finally]] { __VA_ARGS__; }
#endif

[[async]] task<Noisy> leave(int how) {
  for (int turn = 0; turn < 2; ++turn) {
    PROTECT(say("outer", await hop(turn))) {
      Noisy outer("outer local");
      PROTECT(say("inner", how)) try {
        Noisy inner("inner local");
        if (await hop(how) == 0) break;
        if (how == 1) continue;
        if (how == 2) return Noisy("returned");
        if (how == 3) await hop_throw("escapes");
        if (how == 4) goto out;
        if (how == 5) throw 5;
        switch (how) {
        case 6: break;
        default: return inner;
        }
      } catch (int thrown) {
        say("handler", await hop(thrown));
        return Noisy("from the handler");
      }
      FINALLY(say("inner", how))
      say("fell through");
    }
    FINALLY(say("outer", await hop(turn)))
  }
  say("after the loop");
out:
  return Noisy("end");
}

[[async]] task<> nothing(bool early) {
  PROTECT(await hop(); say("cleaned")) {
    if (early) return;
    say("body");
  }
  FINALLY(await hop(); say("cleaned"))
  say("after");
}

int main() {
  for (int how = 0; how < 8; ++how) {
    try {
      say(drive([&] { return leave(how); }).name);
    } catch (const std::exception &error) {
      say(error.what());
    }
  }
  for (bool early : {true, false}) drive([&] { return nothing(early); });
}
