// What `movenext run --trace` adds to a program. Only output that was lowered for tracing includes
// this header, and no other header of the runtime knows of it.
#pragma once

#include <movenext/builder.hpp>
#include <movenext/detail/trace_log.hpp>

#include <cstdio>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <utility>

namespace movenext::trace {

// The field by which the log knows a machine. It is a number, since a machine's bytes may move.
struct call {
  call_id id = 0;
};

// A field and its value, which is empty unless the field holds a number.
struct watched {
  const char* name;
  std::string value;
};

// `Field` is the declared type: what a reference refers to may be gone, and is not read.
template <class Field> watched watch(const char* name, [[maybe_unused]] const Field& field) {
  if constexpr (std::is_volatile_v<Field>) {
    return {name, {}};
  } else if constexpr (std::is_same_v<std::remove_const_t<Field>, bool>) {
    return {name, field ? "true" : "false"};
  } else if constexpr (std::is_floating_point_v<Field>) {
    char text[48];
    std::snprintf(text, sizeof text, "%Lg", static_cast<long double>(field));
    return {name, text};
  } else if constexpr (std::is_integral_v<Field> && sizeof(Field) <= sizeof(long long)) {
    return {name, std::to_string(field)};
  } else {
    return {name, {}};
  }
}

// The lines of the function that this thread runs, and the last that it has reached, or 0.
struct place {
  int first_line, last_line, line;
};
MOVENEXT_PER_THREAD(place, current_place, {});

// A lambda may run inside another function than the one that it is written in.
inline void at(int line) noexcept {
  if (current_place.first_line <= line && line <= current_place.last_line)
    current_place.line = line;
}

// Lives on the stack for one call of `move_next`, and reports how that call begins and ends.
template <class Turn> class step {
public:
  step(call& machine, const Turn& turn, function traced) : turn_(turn), is_resuming_(machine.id) {
    running_ = log::instance().enter(machine.id, traced);
    outer_place_ = std::exchange(current_place, {traced.first_line, traced.last_line, 0});
  }
  step(const step&) = delete;
  step& operator=(const step&) = delete;
  ~step() {
    if (turn_.suspending)
      log::instance().leave(running_, kind::suspend);
    else if (has_caught_)
      log::instance().leave(running_, kind::thrown, line());
    else
      log::instance().leave(running_, turn_.result.has_error() ? kind::forward : kind::end);
    current_place = outer_place_;
  }

  void before_await(int state, int line, bool is_fused, std::initializer_list<watched> fields) {
    std::string values;
    for (const watched& field : fields)
      if (!field.value.empty())
        values +=
            (values.empty() ? "\"" : ",\"") + std::string(field.name) + "\":\"" + field.value + '"';
    log::instance().reach(running_, {state, line, std::move(values)}, is_fused);
  }

  void after_await() { log::instance().pass(running_, std::exchange(is_resuming_, false)); }
  void caught() noexcept { has_caught_ = true; }
  int line() const noexcept { return current_place.line; }

private:
  const Turn& turn_;
  activation running_;
  place outer_place_;
  bool is_resuming_, has_caught_ = false;
};

} // namespace movenext::trace
