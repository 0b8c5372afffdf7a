#pragma once

#include "abandoning.hpp"

template <class Input> [[async]] task<> named(Input input) {
  Plain local("local");
  movenext::channel<Input*> jobs(1);
  task_group group;
  group.add(straggler(local, group.token()));
  group.add(jobs.receive());
  await input;
}

template <class Input, class Token = movenext::cancellation_token>
[[async]] task<> deduced(Input input) {
  Plain local("local");
  auto group = task_group(Token());
  group.add(straggler(local, group.token()));
  await input;
}

[[async]] inline task<> inlined(const Plain& borrowed, task<> input) {
  task_group group;
  group.add(straggler(borrowed, group.token()));
  await input;
}
