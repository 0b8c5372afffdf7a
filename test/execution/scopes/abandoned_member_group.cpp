// A member function whose object is gone keeps its locals until the tasks of its groups have ended.
// RUN: %lower_and_run -Wall -Wextra -Werror
// RUN: %gxx %sanitize -O2 -Wall -Wextra -Werror %t.lowered.cpp -iquote %S -o %t && %t

#include "Inputs/abandoning.hpp"

#include <memory>
#include <optional>

[[async]] task<> until_canceled(const Plain& local, movenext::cancellation_token token) {
  { await movenext::delay(std::chrono::hours(1), token); }
  [[finally]] { note("stop:" + local.name); }
}

struct Busy {
  explicit Busy(int& of) : count(++of) {}
  ~Busy() { --count; }
  int& count;
};

struct Widget : movenext::async_owner {
  std::unique_ptr<int> calls = std::make_unique<int>();
  movenext::async_mutex turns;
  std::string title = "title";
  movenext::task_source<> own;

  [[async]] task<int> simple(task<> input) {
    Plain local("local");
    task_group group;
    group.add(straggler(local, group.token()));
    try {
      await input;
    } catch (...) {
      note("never");
    }
    [[finally]] { note("never"); }
    return 1;
  }

  [[async]] task<> nested(task<> input) {
    Plain local("outer");
    task_group group;
    group.add(straggler(local, group.token()));
    {
      Plain local("inner");
      task_group group;
      group.add(straggler(local, group.token()));
      await simple(std::move(input));
    }
  }

  [[async]] task<> prompt(task<> input) {
    Plain local("local");
    task_group group;
    group.add(until_canceled(local, group.token()));
    await input;
  }

  [[async]] movenext::stream<int> items(task<> input) {
    Plain local("local");
    task_group group;
    group.add(straggler(local, group.token()));
    await input;
    await movenext::emit(1);
  }

  [[async]] task<> with_permit(task<> input) {
    const auto permit = await turns.lock();
    const std::string copy = title;
    Plain local("local");
    task_group group;
    group.add(straggler(local, group.token()));
    await input;
  }

  [[async]] task<> named(task<> input) {
    static const Plain& lasting = *new Plain("lasting");
    Plain local(title.c_str());
    task_group group;
    group.add(straggler(lasting, group.token()));
    await input;
  }

  [[async]] task<> with_guard(task<> input) {
    static const Plain& lasting = *new Plain("lasting");
    std::optional<Busy> guard;
    guard.emplace(*calls);
    task_group group;
    group.add(straggler(lasting, group.token()));
    await input;
  }

  [[async]] task<> guards_a_call(task<> input) {
    const Busy guard(*calls);
    await named(std::move(input));
  }
};

struct Early : Widget {
  bool wakes = false;
  ~Early() {
    abandon_members();
    if (wakes) own.set_result();
  }
};

[[async]] task<> caller(Widget& object, task<> input) {
  Plain local("caller");
  try {
    await object.simple(std::move(input));
  } catch (const movenext::operation_canceled&) {
    note("caught");
  }
}

template <class Base> struct Mixin : Base {
  [[async]] task<> run(task<> input) {
    Plain local("local");
    task_group group;
    group.add(straggler(local, group.token()));
    await input;
  }
};
struct NoOwner {};

// The function is woken when its object has gone.
template <class Object, class Start> auto after_end(Start start) {
  movenext::task_source<> input;
  auto running = start(*std::make_unique<Object>(), input.get_task());
  input.set_result();
  return running;
}
// It is woken by a member's destructor.
template <class Object, class Start> auto during_end(Start start) {
  const auto object = std::make_unique<Object>();
  if constexpr (std::is_same_v<Object, Early>) object->wakes = true;
  return start(*object, object->own.get_task());
}

#define LOSE_OBJECT(when, Object, call, expected)                                                  \
  open_gates(when<Object>([&](Object& object, task<> input) { return call; }), #when " " #call,    \
             expected)

// The function goes on waiting on its context, and then loses that too.
void on_a_loop(bool keeps_loop, const char* expected) {
  auto loop = std::make_unique<movenext::event_loop>();
  task<int> running;
  loop->run([&] {
    running = during_end<Widget>([](Widget& w, task<> in) { return w.simple(std::move(in)); });
    return movenext::delay(std::chrono::milliseconds(1));
  });
  if (keeps_loop) {
    gates.back().set_result();
    gates.clear();
    note("posted");
    loop->run([] { return movenext::delay(std::chrono::milliseconds(1)); });
  }
  loop.reset();
  open_gates(std::move(running), "on a loop", expected);
}

int main() {
  const char* const waits = "| stop:local ~local canceled";
  LOSE_OBJECT(after_end, Widget, object.simple(std::move(input)), waits);
  LOSE_OBJECT(after_end, Widget, object.nested(std::move(input)),
              "| stop:local ~local | stop:inner ~inner | stop:outer ~outer canceled");
  LOSE_OBJECT(after_end, Widget, object.prompt(std::move(input)), "stop:local ~local canceled");
  LOSE_OBJECT(after_end, Widget, caller(object, std::move(input)),
              "| stop:local ~local caught ~caller ended");
  movenext::stream<int> items;
  LOSE_OBJECT(after_end, Widget, (items = object.items(std::move(input))).next(), waits);
  LOSE_OBJECT(after_end, Mixin<movenext::async_owner>, object.run(std::move(input)), waits);
  LOSE_OBJECT(after_end, Mixin<NoOwner>, object.run(std::move(input)), "| use:local ~local ended");
  LOSE_OBJECT(after_end, Widget, object.with_permit(std::move(input)), waits);

  // A guard on a member ends while that is still there.
  LOSE_OBJECT(during_end, Widget, object.with_guard(std::move(input)), "canceled | stop:lasting");
  LOSE_OBJECT(during_end, Early, object.with_guard(std::move(input)), "canceled | stop:lasting");
  LOSE_OBJECT(during_end, Widget, object.guards_a_call(std::move(input)),
              "~title canceled | stop:lasting");
  LOSE_OBJECT(after_end, Widget, object.named(std::move(input)), "| stop:lasting ~title canceled");
  LOSE_OBJECT(after_end, Early, object.named(std::move(input)), "| stop:lasting ~title canceled");

  on_a_loop(true, "stop:local posted ~local canceled");
  on_a_loop(false, waits);
  Widget survivor;
  LOSE_CONTEXT(survivor.named, "| stop:lasting ~title canceled");

  if (movenext::detail::is_abandoning()) ++mismatches;
  return mismatches;
}
