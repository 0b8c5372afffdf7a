// An abandoned function keeps its locals until the tasks of its groups have ended.
// RUN: %lower_and_run -Wall -Wextra -Werror
// RUN: %gxx %sanitize -O2 -Wall -Wextra -Werror %t.lowered.cpp -iquote %S -o %t && %t
// RUN: %movenext --no-fusion %s -o %t.cpp -- -std=c++17
// RUN: %clangxx -O2 -Wall -Wextra -Werror %t.cpp -iquote %S -o %t && %t

#include "Inputs/abandoning.hpp"

#include <memory>

[[async]] task<> simple(task<> input) {
  Plain local("local");
  task_group group;
  group.add(straggler(local, group.token()));
  Plain later("later");
  await input;
  note("never");
}

[[async]] task<int> runs_no_cleanup(task<> input) {
  Plain local("local");
  Undisposed outer;
  try {
    task_group group;
    group.add(straggler(local, group.token()));
    Undisposed inner;
    try {
      await input;
    } catch (...) {
      note("never");
    }
    [[finally]] { note("never"); }
  } catch (...) {
    note("never");
  }
  [[finally]] { note("never"); }
  return 1;
}

[[async]] task<> in_a_handler(task<> input) {
  try {
    throw Plain("thrown");
  } catch (const Plain& error) {
    task_group group;
    group.add(straggler(error, group.token()));
    await input;
  }
}

[[async]] task<std::string> in_a_finally(task<> input) {
  Plain local("local");
  task_group group;
  group.add(straggler(local, group.token()));
  {
    return std::string(100, 'x');
  }
  [[finally]] { await input; }
}

[[async]] task<int> in_a_switch(task<> input, int way = 0) {
  switch (way) {
  case 0: {
    Plain local("local");
    task_group group;
    group.add(straggler(local, group.token()));
    return way == 0 ? (await input, 1) : 2;
  }
  default:
    return 3;
  }
}

[[async]] task<int> in_an_expression(task<> input) {
  Plain local("local");
  return __extension__({
    task_group group;
    group.add(straggler(local, group.token()));
    await input;
    1;
  });
}

// The inner group's task waits for the outer one's token.
[[async]] task<> nested(task<> input) {
  Plain first("first");
  task_group outer;
  outer.add(straggler(first, outer.token()));
  for (int round = 0; round < 2; ++round) {
    Plain second("second");
    task_group inner;
    inner.add(straggler(second, outer.token()));
    await input;
  }
}

struct Workers : task_group {
  task<> dispose_async() {
    note("never");
    return join();
  }
};

[[async]] task<> array(task<> input) {
  Plain a("a"), b("b");
  Workers groups[3];
  groups[2].add(straggler(b, groups[2].token()));
  groups[0].add(straggler(a, groups[0].token()));
  await input;
}

[[async]] task<> detached(task<> input) {
  static const Plain& lasting = *new Plain("lasting");
  Plain local("local");
  task_group group;
  group.detach();
  group.add(straggler(lasting, group.token()));
  await input;
}

[[async]] task<std::string> callee(const Plain& borrowed, task<> input) {
  Plain local("callee");
  task_group group;
  group.add(straggler(borrowed, group.token()));
  await input;
  return "never";
}
[[async]] task<> plain_caller(task<> input) {
  Plain local("caller");
  note(await callee(local, std::move(input)));
}
[[async]] task<> caller_with_group(task<> input) {
  Plain local("caller");
  task_group group;
  group.add(straggler(local, group.token()));
  note(await callee(local, std::move(input)));
}

template <class Group, class... Inputs> [[async]] task<> generic(Inputs... inputs) {
  Plain local("local");
  Group group;
  if constexpr (std::is_same_v<Group, task_group>) group.add(straggler(local, group.token()));
  (await inputs, ...);
}

task<> lambda(task<> input) {
  const auto body = [held = Plain("capture")] [[async]] (auto given) -> task<> {
    task_group group;
    group.add(straggler(held, group.token()));
    await given;
  };
  return body(std::move(input));
}

[[async]] movenext::lazy_task<> lazy(task<> input) {
  Plain local("local");
  task_group group;
  group.add(straggler(local, group.token()));
  await input;
}

[[async]] movenext::stream<int> items(task<> input) {
  Plain local("local");
  task_group group;
  group.add(straggler(local, group.token()));
  await movenext::emit(1);
  await input;
  await movenext::emit(2);
}
[[async]] task<> reader(task<> input) {
  Plain local("reader");
  auto source = items(std::move(input));
  while (await source.next()) {}
}

// It is abandoned when the last group has ended.
[[async]] task<> at_the_end(task<> input) {
  Plain local("local");
  task_group groups[2];
  groups[0].add(straggler(local, groups[0].token()));
  groups[1].add(std::move(input));
}
[[async]] task<> in_a_join(task<> input) {
  Plain local("local");
  task_group outer, inner;
  outer.add(straggler(local, outer.token()));
  inner.add(std::move(input));
  await inner.join();
}

// These tasks have the function's context and no token, and wait for its variables.
[[async]] task<> drain(movenext::channel<int>& from) {
  Plain local("drain");
  while (await from.receive()) {}
}
[[async]] task<> wait_for(task<> signal) { await signal; }
[[async]] task<> releases_waits(task<> input, movenext::task_source<> given = {}) {
  Plain local("local");
  movenext::channel<int> jobs[1]{movenext::channel<int>(0)};
  const movenext::task_source<> stop;
  task_group group;
  group.add(drain(jobs[0]));
  group.add(jobs[0].receive());
  group.add(wait_for(stop.get_task()));
  group.add(given.get_task());
  {
    await input;
  }
  [[finally]] { jobs[0].close(); }
}

// Only the destructor can end this wait, unless the tasks have the token.
struct Client {
  std::unique_ptr<movenext::channel<int>> replies = std::make_unique<movenext::channel<int>>(0);
};
template <bool GivesToken> [[async]] task<> holds_a_channel(task<> input) {
  Plain local("local");
  const Client client;
  task_group group;
  group.add(GivesToken ? straggler(local, group.token()) : drain(*client.replies));
  await input;
}

template <class... Source> [[async]] task<> in_a_pack(task<> input, Source... sources) {
  task_group group;
  (group.add(sources.get_task()), ...);
  await input;
}

template <class Source> [[async]] task<> in_a_parameter(task<> input, Source source) {
  task_group group;
  group.add(source.get_task());
  await input;
}

namespace theirs {
template <class... Any> void wait_for_tasks(Any&&...) = delete;
template <class... Any> void end_waits(Any&&...) = delete;

class Workers : task_group {
public:
  using task_group::add, task_group::dispose_async, task_group::token;
};
} // namespace theirs

[[async]] task<> private_base(task<> input) {
  Plain local("local");
  theirs::Workers group;
  group.add(straggler(local, group.token()));
  await input;
}

movenext::channel<int> others(1);
[[async]] task<> keeps_others_open(task<> input, movenext::channel<int>& borrowed = others) {
  Plain local("local");
  const movenext::task_source<> shared = gates.emplace_back();
  task_group group;
  group.add(shared.get_task());
  await input;
  await borrowed.send(1);
}

movenext::async_local<int> depth;
struct Reader {
  ~Reader() { note("depth:" + std::to_string(depth.get())); }
};
[[async]] task<> keeps_async_locals(task<> input) {
  depth.set(7);
  Plain local("local");
  Reader reader;
  task_group group;
  group.add(straggler(local, group.token()));
  await input;
}

// Nothing orders the end of the task and the abandonment.
[[async]] task<> on_the_pool(int rounds) {
  std::vector<int> counts(1);
  task_group group;
  for (int job = 0; job < 2; ++job)
    group.add(movenext::run([&counts, rounds, token = group.token()] {
      while (!token.is_cancellation_requested()) std::this_thread::yield();
      for (int round = 0; round < rounds; ++round) std::this_thread::yield();
      if (counts.at(0) != 0) std::abort();
    }));
  for (;;) await movenext::yield();
}

int main() {
  movenext::set_unobserved_exception_handler([](std::exception_ptr) { note("unobserved"); });
  LOSE_CONTEXT(simple, "~later | stop:local ~local canceled");
  LOSE_CONTEXT(runs_no_cleanup, "| stop:local ~local canceled");
  LOSE_CONTEXT(in_a_handler, "| stop:thrown ~thrown canceled");
  LOSE_CONTEXT(in_a_finally, "| stop:local ~local canceled");
  LOSE_CONTEXT(in_a_switch, "| stop:local ~local canceled");
  LOSE_CONTEXT(in_an_expression, "| stop:local ~local canceled");
  LOSE_CONTEXT(nested, "| stop:second ~second | stop:first ~first canceled");
  LOSE_CONTEXT(array, "| stop:a | stop:b ~b ~a canceled");
  LOSE_CONTEXT(detached, "~local canceled | use:lasting");
  LOSE_CONTEXT(plain_caller, "| stop:caller ~callee ~caller canceled");
  LOSE_CONTEXT(caller_with_group, "| stop:caller ~callee | stop:caller ~caller canceled");
  LOSE_CONTEXT(generic<task_group>, "| stop:local ~local canceled");
  LOSE_CONTEXT(generic<Undisposed>, "~local canceled");
  LOSE_CONTEXT(generic<std::string>, "~local canceled");
  LOSE_CONTEXT(lambda, "| stop:capture ~capture canceled");
  LOSE_CONTEXT([](task<> input) { return lazy(std::move(input)).start(); },
               "| stop:local ~local canceled");
  LOSE_CONTEXT(reader, "| stop:local ~local ~reader canceled");
  LOSE_CONTEXT(at_the_end, "| stop:local ~local canceled");
  LOSE_CONTEXT(in_a_join, "| stop:local ~local canceled");
  LOSE_CONTEXT(releases_waits, "~drain ~local canceled");
  LOSE_CONTEXT(holds_a_channel<false>, "~local ~drain canceled");
  LOSE_CONTEXT(holds_a_channel<true>, "| stop:local ~local canceled");
  using source = movenext::task_source<>;
  LOSE_CONTEXT([](task<> input) { return in_a_parameter(std::move(input), source()); }, "canceled");
  LOSE_CONTEXT([](task<> input) { return in_a_pack(std::move(input), source()); }, "canceled");
  LOSE_CONTEXT(private_base, "| stop:local ~local canceled");
  LOSE_CONTEXT(keeps_others_open, "| ~local canceled");
  if (!others.try_send(1)) ++mismatches;
  LOSE_CONTEXT(keeps_async_locals, "| stop:local depth:7 ~local canceled");

  for (int round = 0; round < 300; ++round) {
    task<> running;
    movenext::event_loop().run([&] {
      running = on_the_pool(round % 10);
      return movenext::completed_task();
    });
    running.wait();
    if (running.status() != movenext::task_status::canceled) ++mismatches;
  }
  return mismatches;
}
