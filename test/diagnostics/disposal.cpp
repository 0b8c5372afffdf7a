// RUN: %verify %s
#include "Inputs/common.hpp"

#include <memory>
#include <mutex>
#include <optional>

struct Connection {
  Connection();
  task<> send(int value);
  task<> close();
  task<> dispose_async();
  int* begin();
  int* end();
};
Connection open();
task<Connection> connect();
stream<int> numbers();
void look(const Connection&);
void touch(Connection&);
task<> serve(Connection&);

// Objects that miss it.

void plain(Connection given) { // warning: 'given' is destroyed without its 'dispose_async()'
  Connection local;            // warning: since 'plain' is not async
  touch(local);
  Connection several[2]; // warning: 'several'
  task_group group;      // warning: join or detach the group
  group.add(step());
  auto items = numbers(); // warning: 'items'
  use(*items.next().get());
}

[[async]] task<> temporaries() {
  await open().send(1);               // warning: this temporary 'Connection'
  look(open());                       // warning: this temporary
  await connect();                    // warning: this temporary
  const Connection& extended = open(); // warning: give it a variable that is not a reference
  look(extended);
  for (int value : open()) use(value); // warning: this temporary
  use(*await numbers().next());        // warning: this temporary 'stream<int>'
}

[[async]] task<> wrapped() {
  auto owned = std::make_unique<Connection>(); // warning: the 'Connection' in 'owned'
  await owned->send(1);
  std::optional<task_group> maybe; // warning: in 'maybe'
  maybe.emplace().add(step());
}

// Right code.

Connection kept;
Connection returns() {
  Connection made = open();
  return made;
}
void stores(Connection given) { kept = std::move(given); }
struct Holder {
  explicit Holder(Connection given) : held(std::move(given)) {}
  Connection held;
};
void joins(task_group& group) { group.join().wait(); }
void ends_them(event_loop& loop) {
  Connection closed, disposed, served;
  closed.close().wait();
  loop.run([&] { return disposed.dispose_async(); });
  serve(served).wait();
  task_group joined, detached;
  joined.add(step());
  joins(joined);
  detached.add(step());
  detached.detach();
  [[maybe_unused]] auto all = numbers(), unstarted = numbers();
  while (auto item = all.next().get()) use(*item);
  static Connection forever;
}

[[async]] task<> takes(Connection) {}
[[async]] task<> drains(stream<int>&& items) {
  while (await items.next()) {
  }
}
[[async]] task<> hands_over(std::vector<Connection>& pool) {
  await takes(open());
  await drains(numbers());
  await open().close();
  pool.push_back(await connect());
  kept = open();
  std::vector<Connection> all(2);
  for (Connection& each : all) await each.dispose_async();
}

// What the other checks make of the implied await.

std::mutex mutex;
[[async]] task<> locks() {
  std::lock_guard lock(mutex);
  Connection inner; // error: across the await of this variable's 'dispose_async()'
}
[[async]] task<> unlocks() {
  Connection outer;
  std::unique_lock lock(mutex);
  Connection inner;
  lock.unlock();
}

thread_local int scratch;
[[async]] task<> changes_thread() {
  int& mine = scratch; // warning: the thread_local 'scratch' is kept across an await
  { Connection inner; }
  ++mine;
}

[[async]] void fire_and_forget() { // warning: an exception can escape
  task_group group;                // note: the await of its 'dispose_async()' can throw
  group.add(step());
}

[[async]] task<> count(int& total) {
  await delay(1ms);
  ++total;
}
[[async]] task<> group_waits(bool leaves) {
  int total = 0;
  task_group group;
  group.add(count(total));
  if (leaves) return;
  await with_timeout(group.join(), 1ms);
}
[[async]] task<> group_waits_too_late() {
  task_group group;
  int total = 0;
  group.add(count(total)); // error: declare it before 'group', which waits for the work
}
[[async]] task<> group_is_detached() {
  int total = 0;
  task_group group;
  group.add(count(total)); // error: 'count' can go on using 'total'
  group.detach();
}

[[async]] task<> reads_afterwards(const std::string& text) {
  { Connection inner; }
  use(text);
}
[[async]] task<> counts_in_group(int&& total) {
  task_group group;
  group.add(count(total));
}
task<> lends(bool first) {
  if (first) return reads_afterwards("text"); // error: this temporary
  return counts_in_group(1);                  // error: this temporary
}

struct Widget : async_owner {
  int total = 0;
  [[async]] task<> counts() {
    await delay(1ms);
    ++total;
  }
};
void owner_may_go() {
  Widget widget;
  widget.counts().forget();
}

// Refusals.

struct NeedsArgument {
  task<> dispose_async(int); // note: it is declared here
};
struct GivesNothing {
  void dispose_async();
};
[[async]] task<> unusable() {
  NeedsArgument first; // error: it cannot be called with no argument
  GivesNothing second; // error: its result is not awaitable
}

struct Trivial {
  task<> dispose_async();
};
[[async]] task<> jumps_past(int way) {
  switch (way) {
  case 0:
    Trivial passed; // error: a jump cannot pass this variable
  default:
    break;
  }
}
