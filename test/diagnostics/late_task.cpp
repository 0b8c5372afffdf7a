// A task that with_timeout has given up on runs on, with whatever it borrows.
// RUN: %verify %s
#include "Inputs/common.hpp"

#include <memory>

[[async]] task<int> count(int& total) {
  await delay(1s);
  return ++total;
}
[[async]] task<> greet(const std::string& name) {
  await step();
  use(name);
}
[[async]] lazy_task<> count_lazily(int& total) { await count(total); }
[[async]] stream<int> counts(int& total) {
  for (;;) await emit(await count(total));
}

[[async]] task<> direct() {
  int total = 0;                         // note: 'total' is declared here
  await with_timeout(count(total), 1ms); // error: 'count' can go on using 'total'
  // note: a task that is late here runs on
}
[[async]] task<> temporary() {
  await with_timeout(greet("Ada"), 1ms); // error: can go on using this temporary 'std::string'
}
[[async]] task<int> caught(int total) {
  try {
    return await with_timeout(count(total), 1ms); // error: 'total'
  } catch (const timeout_error&) {
    return -1; // note: nothing has waited for it at this return
  }
}
[[async]] task<> inner_scope() {
  try {
    int total = 0;
    await with_timeout(count(total), 1ms); // error: 'total'
  } catch (...) {
  }
  await step();
}
[[async]] task<> through_variables(int total) {
  auto counting = count(total); // error: 'total'
  auto limited = with_timeout(std::move(counting), 1ms);
  await limited;
}
void blocking(int total) { with_timeout(count(total), 1ms).get(); } // error: 'total'
void waiting(int total) { with_timeout(count(total), 1ms).wait(); } // error: 'total'
[[async]] task<> combined(int first, int second, int third) {
  await with_timeout(when_all(count(first), number()), 1ms);         // error: 'first'
  await when_all(with_timeout(count(second), 1ms), number());        // error: 'second'
  await with_timeout(count(third), 1ms).then([](task<int>) mutable {}); // warning: 'third'
  await step();
}
[[async]] task<> vectors(int first, int second, int third) {
  std::vector<task<int>> all, limited, each;
  all.push_back(count(first)); // error: 'first'
  await with_timeout(when_all(std::move(all)), 1ms);
  limited.push_back(with_timeout(count(second), 1ms)); // error: 'second'
  await when_all(std::move(limited));
  each.push_back(count(third)); // error: 'third'
  for (auto& one : each) await with_timeout(std::move(one), 1ms);
}
[[async]] task<> grouped(int total) {
  task_group group;
  group.detach();
  group.add(count(total)); // error: 'total'
  await with_timeout(group.join(), 1ms);
}
[[async]] task<> cold(int first, int second) {
  await with_timeout(count_lazily(first).start(), 1ms); // error: 'first'
  auto items = counts(second);                          // Its disposal waits for the producer.
  await with_timeout(items.next(), 1ms);
}
[[async]] task<> captures(int first, int second) {
  await with_timeout(run([&] { ++first; }), 1ms); // error: the lambda can go on using 'first'
  auto later = [&] [[async]] () -> task<> { await count(second); };
  await with_timeout(later(), 1ms); // error: the lambda can go on using 'second'
}
[[async]] task<> captured_otherwise(int first, int second, int third) {
  int* pointer = &first;
  await with_timeout(run([pointer] { ++*pointer; }), 1ms);      // error: 'first'
  await with_timeout(run([own = &second] { ++*own; }), 1ms);    // error: 'second'
  await with_timeout(run([&alias = third] { ++alias; }), 1ms);  // error: 'third'
}
[[async]] task<> over_a_range(std::vector<int> totals) {
  await with_timeout(for_each_async(totals, 2, [](int) { return step(); }), 1ms); // error: 'totals'
}
[[async]] task<> views(std::string text, std::vector<int> totals) {
  auto owned = std::make_unique<int>();
  await with_timeout(count(*owned), 1ms);    // error: 'owned'
  await with_timeout(count(totals[0]), 1ms); // error: 'totals'
  await with_timeout(greet(text), 1ms);      // error: 'text'
}

// The timeout may be in a callee, and the use in a callee's callee.
struct Session {
  int total = 0;
  [[async]] task<> work() { await count(total); }
  [[async]] task<> try_work() { await with_timeout(work(), 1ms); }
};
[[async]] task<> objects() {
  Session first, second;
  await with_timeout(first.work(), 1ms); // error: 'work' can go on using 'first'
  await second.try_work();               // error: 'work' can go on using 'second'
  await Session().try_work();            // error: this temporary 'Session'
}
task<int> limit(task<int> slow) { return with_timeout(std::move(slow), 1ms); }
task<int> count_briefly(int& total) { return with_timeout(count(total), 1ms); }
template <class T> [[async]] task<bool> is_quick(task<T> slow) {
  try {
    await with_timeout(std::move(slow), 1ms);
  } catch (const std::exception&) {
    return false;
  }
  return true;
}
[[async]] task<> count_stored(int& total) {
  auto counting = count(total);
  await counting;
}
[[async]] task<int> relay(task<int> slow) { return await slow; }
[[async]] task<> relayed(int total) {
  await with_timeout(relay(count(total)), 1ms); // error: 'total'
}
[[async]] task<bool> helpers(int first, int second, int third, int fourth, int fifth) {
  await limit(count(first));                    // error: 'first'
  await count_briefly(second);                  // error: 'second'
  await with_timeout(count_stored(third), 1ms); // error: 'third'
  await run([&] { return with_timeout(count(fourth), 1ms); }); // error: 'fourth'
  return await is_quick(count(fifth));          // error: 'fifth'
}

// The path is there, but the task may happen to end on it.
[[async]] task<> hopes(int total) {
  try {
    await with_timeout(count(total), 1ms); // warning: 'total'
  } catch (const timeout_error&) {
    await delay(2s);
  }
}
[[async]] task<> unseen(const std::string& text);
struct Joiner {
  ~Joiner();
};
[[async]] task<> unsure(std::string text, int total) {
  await with_timeout(unseen(text), 1ms); // warning: 'text'
  Joiner joiner;
  await with_timeout(count(total), 1ms); // warning: 'total'
}
void on_loop(event_loop& loop, int total) {
  loop.run([&] { return with_timeout(count(total), 1ms); }); // warning: 'total'
}

// A reference that is never touched can be there only to say that its object is alive.
struct Guard {
  ~Guard() {}
  [[async]] task<> hold() { await step(); }
};
[[async]] task<> guarded(Guard&) { await step(); }
[[async]] task<> idle() {
  Guard guard;
  await with_timeout(guarded(guard), 1ms); // warning: 'guarded' can go on holding 'guard'
  await with_timeout(guard.hold(), 1ms);   // warning: 'hold' can go on holding 'guard'
}

// The rest is right.
[[async]] task<> early(const int& total) {
  use(total);
  await step();
}
[[async]] task<> owner(std::shared_ptr<int> total) { await count(*total); }
[[async]] task<> borrows_nothing(int total, int& callers, channel<int>& items) {
  static int lasting;
  channel<int> local(1);
  auto shared = std::make_shared<int>();
  await with_timeout(early(total), 1ms);
  await with_timeout(owner(shared), 1ms);
  await with_timeout(count(callers), 1ms);
  await with_timeout(count(total), std::chrono::seconds::max());
  await with_timeout(count(lasting), 1ms);
  await with_timeout(local.receive(), 1ms);
  await with_timeout(items.send(total), 1ms);
  await with_timeout(run([total] { use(total); }), 1ms);
  await with_timeout([&](cancellation_token) { return count(total); }, 1ms);
}
[[async]] task<> tells(int& total, task_source<> done) {
  await count(total);
  done.set_result();
}
[[async]] task<> signalled(int total) {
  task_source<> done;
  auto ended = done.get_task();
  try {
    await with_timeout(tells(total, done), 1ms);
  } catch (const timeout_error&) {
    await ended;
  }
}
[[async]] task<> signalled_in_finally(int total) {
  task_source<> done;
  {
    await with_timeout(tells(total, done), 1ms);
  } [[finally]] {
    await done.get_task();
  }
}
[[async]] task<> polled(int total) {
  try {
    await with_timeout(count(total), 1ms);
  } catch (const timeout_error&) {
  }
  while (total == 0) await yield();
}
[[async]] task<> closed(int total) {
  auto items = counts(total);
  try {
    await with_timeout(items.next(), 1ms);
  } catch (const timeout_error&) {
    await items.close();
  }
}
[[async]] task<> fatal(int total) {
  try {
    await with_timeout(count(total), 1ms);
  } catch (...) {
    std::abort();
  }
}
void last_on_loop(int total) {
  event_loop loop;
  loop.run([&] { return with_timeout(count(total), 1ms); });
}
[[async]] int main() {
  int total = 0;
  await with_timeout(count(total), 1ms);
  await with_timeout(greet("Ada"), 1ms);
}
