// Abandons a function, and then lets its groups' tasks end one at a time.
#pragma once

#include "events.hpp"

#include <cstdlib>
#include <thread>
#include <vector>

using movenext::task_group;

inline std::vector<movenext::task_source<>> gates;

struct Undisposed {
  task<> dispose_async() {
    note("never");
    return movenext::completed_task();
  }
};

// A task that no context can abandon, and that looks at its token only when its gate opens.
inline task<> straggler(const Plain& local, movenext::cancellation_token token) {
  task<> started;
  std::thread([&] {
    started = gates.emplace_back().get_task().then([&local, token](task<>) {
      note((token.is_cancellation_requested() ? "stop:" : "use:") + local.name);
    });
  }).join();
  return started;
}

// Opens the gates from the last to the first, and records `|` before each.
template <class T> void open_gates(task<T> running, const char* what, const char* expected) {
  bool has_ended = false;
  for (;; gates.pop_back()) {
    if (!has_ended && running.status() != movenext::task_status::running) {
      has_ended = true;
      note(running.status() == movenext::task_status::canceled ? "canceled" : "ended");
    }
    if (gates.empty()) break;
    note("|");
    gates.back().set_result();
  }
  if (events != expected) {
    std::fprintf(stderr, "%s: expected '%s', got '%s'\n", what, expected, events.c_str());
    ++mismatches;
  }
  events.clear();
}

template <class Start> auto lose_context(Start start) {
  movenext::task_source<> input;
  decltype(start(input.get_task())) running;
  movenext::event_loop().run([&] {
    running = start(input.get_task());
    return movenext::completed_task();
  });
  events.clear();
  input.set_result();
  return running;
}

#define LOSE_CONTEXT(function, expected)                                                           \
  open_gates(lose_context([&](task<> given) { return function(std::move(given)); }), #function,    \
             expected)
