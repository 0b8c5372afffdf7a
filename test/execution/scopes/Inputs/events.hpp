// Objects that record their lives, and a way to compare the record with what is expected.
#pragma once

#include <movenext/async.hpp>

#include <cstdio>
#include <string>
#include <utility>

using movenext::task;

inline std::string events;
inline int mismatches = 0;
inline bool pauses = true; // Whether awaits do.

inline void note(const std::string& event) { events += (events.empty() ? "" : " ") + event; }

// Calls `action` when the await is over.
template <class Action> struct Step {
  Action action;
  bool is_completed() const { return !pauses; }
  void on_completed(movenext::continuation next) const { movenext::yield().on_completed(next); }
  void get_result() const { action(); }
};
template <class Action> Step(Action) -> Step<Action>;

inline auto hop() {
  return Step{[] {}};
}

// Records `~name`. One that was moved from has no name, and records nothing.
struct Plain {
  std::string name;
  Plain(const char* text) : name(text) {}
  Plain(const Plain& other) : name(other.name + "'") {}
  Plain(Plain&& other) noexcept : name(std::exchange(other.name, {})) {}
  ~Plain() {
    if (!name.empty()) note("~" + name);
  }
  explicit operator bool() const { return name != "no"; }
  operator int() const = delete;
};

// Also records `name()` once it is disposed of, or `name(error)`. If its name starts with "bad", it
// then throws that.
struct Res : Plain {
  using Plain::Plain;
  auto dispose_async(const std::exception_ptr& error) const {
    return Step{[this, &error] {
      if (!name.empty()) note(name + "(" + text_of(error) + ")");
#if defined(__cpp_exceptions)
      if (name.rfind("bad", 0) == 0) throw name;
#endif
    }};
  }

  static std::string text_of([[maybe_unused]] const std::exception_ptr& error) {
#if defined(__cpp_exceptions)
    try {
      if (error) std::rethrow_exception(error);
    } catch (const std::string& text) {
      return text;
    } catch (const movenext::operation_canceled&) {
      return "canceled";
    }
#endif
    return {};
  }
};

template <class Start> void expect(int line, const char* expected, Start start) {
  for (const bool mode : {true, false}) {
    pauses = mode;
    events.clear();
#if defined(__cpp_exceptions)
    try {
      movenext::event_loop().run(start);
    } catch (...) {
      note("throws:" + Res::text_of(std::current_exception()));
    }
#else
    movenext::event_loop().run(start);
#endif
    if (events == expected) continue;
    ++mismatches;
    std::printf("line %d\n  expected: %s\n  recorded: %s\n", line, expected, events.c_str());
  }
}
#define EXPECT(call, expected) expect(__LINE__, expected, [] { return call; })
