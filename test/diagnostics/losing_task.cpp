// A task that loses a when_any, or that a when_each has not given yet, runs on.
// RUN: %verify %s
// RUN: %verify %s -std=c++20
#include "Inputs/common.hpp"

[[async]] task<int> count(int& total) {
  await delay(1s);
  return ++total;
}

[[async]] task<> ignored(int first, int second) {
  auto one = count(first), other = count(second); // error: 'first' // error: 'second'
  await when_any(one, other); // note: a task that is not the first here runs on
}
[[async]] task<int> gives_up(int total) {
  auto counting = count(total); // error: wait for the tasks that lose
  auto patience = delay(1ms);
  if (await when_any(counting, patience) == 1) return -1; // note: at this return
  return await counting;
}
[[async]] task<int> only_the_winner(int first, int second) {
  auto one = count(first);    // error: 'first'
  auto other = count(second); // error: 'second'
  const auto winner = await when_any(one, other);
  return winner == 0 ? await one : await other;
}
[[async]] task<int> tested(int total) {
  auto counting = count(total); // error: 'total'
  auto patience = delay(1ms);
  await when_any(counting, patience);
  if (!counting.is_completed()) return -1;
  return await counting;
}
[[async]] task<> one_of_three(int total) {
  auto counting = count(total); // error: 'total'
  auto patience = delay(1ms), stop = step();
  switch (await when_any(stop, counting, patience)) {
  case 0:
    break;
  case 2:
    await counting;
  }
}
void blocking(int total) {
  auto counting = count(total); // error: 'total'
  auto patience = delay(1ms);
  when_any(counting, patience).get();
}
[[async]] task<int> first_of_many(int total) {
  std::vector<task<int>> all;
  for (int index = 0; index < 3; ++index) all.push_back(count(total)); // error: 'total'
  const std::size_t winner = await when_any(all);
  return await all[winner];
}
[[async]] task<int> first_good_one(int total) {
  std::vector<task<int>> all;
  all.push_back(count(total)); // error: 'total'
  all.push_back(number());
  while (!all.empty()) {
    const std::size_t winner = await when_any(all);
    const int result = await all[winner];
    all.erase(all.begin() + winner);
    if (result > 0) return result;
  }
  return 0;
}
[[async]] task<> stops_early(int total) {
  std::vector<task<int>> all;
  all.push_back(count(total)); // error: 'total'
  all.push_back(number());
  auto each = when_each(std::move(all));
  while (auto finished = await each.next())
    if (await *finished > 0) break;
}
[[async]] task<> takes_one(int total) {
  std::vector<task<int>> all;
  all.push_back(number());
  all.push_back(run([&] { return ++total; })); // error: the lambda can go on using 'total'
  await when_each(std::move(all)).next();
}
[[async]] task<> closes(int total) {
  std::vector<task<int>> all;
  all.push_back(count(total)); // error: 'total'
  all.push_back(number());
  auto each = when_each(std::move(all));
  await each.close();
}
[[async]] task<> clears(int total) {
  std::vector<task<int>> all;
  all.push_back(count(total)); // error: 'total'
  all.push_back(number());
  await when_any(all);
  all.clear();
}
[[async]] task<> by_other_names(int first, int second) {
  task<int> both[] = {count(first), number()}; // warning: 'first'
  await when_any(both[0], both[1]);
  auto counting = count(second); // error: 'second'
  auto& alias = counting;
  auto patience = delay(1ms);
  await when_any(alias, patience);
}

[[async]] task<int> first_of(task<int> one, task<int> other) {
  if (await when_any(one, other) == 0) return await one;
  return await other;
}
struct Session {
  int total = 0;
  [[async]] task<> race() {
    auto counting = count(total);
    auto patience = delay(1ms);
    await when_any(counting, patience);
  }
};
[[async]] task<int> in_helper(int total) {
  return await first_of(number(), count(total)); // error: 'total'
}
[[async]] task<> in_method() {
  Session session;
  await session.race(); // error: 'session'
}

// The loser may happen to end while something else takes time.
[[async]] task<> hopes(int total) {
  auto counting = count(total); // warning: 'total'
  auto other = count(total);
  await when_any(counting, other);
  await other;
  use(total);
}

// The rest is right.
[[async]] task<> waits_for_both(int total) {
  auto one = count(total), other = count(total);
  use(await when_any(one, other));
  await one;
  await other;
}
[[async]] task<> waits_for_the_loser(int total) {
  auto one = count(total), other = count(total);
  if (await when_any(one, other) == 0)
    await other;
  else
    await one;
}
[[async]] task<> picks_the_loser(int total) {
  auto one = count(total), other = count(total);
  std::size_t winner = 0;
  winner = await when_any(one, other);
  await (winner ? one : other);
}
[[async]] task<> waits_if_late(int total) {
  auto counting = count(total);
  auto patience = delay(1ms);
  auto race = when_any(patience, counting);
  const bool late = await race < 1;
  if (late && total >= 0) await counting;
  if (late) await counting;
}
[[async]] task<> waits_unless_done(int total) {
  auto counting = count(total);
  auto patience = delay(1ms);
  await when_any(counting, patience);
  if (!counting.is_completed()) await counting;
}
[[async]] task<> ticks(int total) {
  auto counting = count(total);
  for (;;) {
    auto tick = delay(1ms);
    if (await when_any(counting, tick) == 0) break;
  }
}
[[async]] task<> ticks_with_a_flag(int total) {
  auto counting = count(total);
  bool done = false;
  while (!done) {
    auto tick = delay(1ms);
    if (await when_any(counting, tick) == 0) done = true;
  }
}
[[async]] task<> in_finally(int total) {
  auto counting = count(total);
  auto patience = delay(1ms);
  {
    if (await when_any(counting, patience) == 1) return;
  } [[finally]] {
    await counting;
  }
}
[[async]] task<> stoppable(int& total, cancellation_token token) {
  await delay(1s, token);
  ++total;
}
[[async]] task<> cancels(int total) {
  cancellation_source stop;
  const cancellation_token token = stop.token();
  auto counting = stoppable(total, token), patience = delay(1ms);
  await when_any(counting, patience);
  stop.cancel();
}
[[async]] task<> drains(int total, int size) {
  std::vector<task<int>> all, counted, rest, looped;
  for (int index = 0; index < size; ++index) all.push_back(count(total));
  while (all.size() > 0) all.erase(all.begin() + await when_any(all));

  for (int index = 0; index < size; ++index) counted.push_back(count(total));
  for (int index = 0; index < size; ++index) {
    const auto winner = await when_any(counted);
    std::swap(counted[winner], counted.back());
    counted.pop_back();
  }

  for (int index = 0; index < size; ++index) rest.push_back(count(total));
  use(await rest[await when_any(rest)]);
  await when_all(std::move(rest));

  for (int index = 0; index < size; ++index) looped.push_back(count(total));
  await when_any(looped);
  for (int index = 0; index < size; ++index) await looped[index];
}
[[async]] task<> takes_each(int total, int size) {
  std::vector<task<int>> all, counted, pair, single;
  for (int index = 0; index < size; ++index) all.push_back(count(total));
  auto each = when_each(std::move(all));
  while (auto finished = await each.next()) use(await *finished);

  for (int index = 0; index < size; ++index) counted.push_back(count(total));
  auto each_counted = when_each(std::move(counted));
  for (int index = 0; index < size; ++index) await each_counted.next();

  pair.push_back(count(total));
  pair.push_back(count(total));
  auto both = when_each(std::move(pair));
  await both.next();
  await both.next();

  single.push_back(count(total));
  await when_any(single);
}
[[async]] task<> compares_with_the_end(int total) {
  std::vector<task<int>> all;
  all.push_back(count(total));
  all.push_back(number());
  auto each = when_each(std::move(all));
  for (std::optional<task<int>> finished;;) {
    finished = await each.next();
    if (finished == std::nullopt) return;
  }
}
struct Keeper {
  task<int> kept = number();
  [[async]] task<> drain() { await kept; }
  [[async]] task<> race(int total) {
    kept = count(total);
    auto patience = delay(1ms);
    await when_any(kept, patience);
    await drain();
  }
};
[[async]] task<> selects() {
  channel<int> one(1), other(1);
  auto first = one.receive(), second = other.receive();
  await when_any(first, second);
}

[[async]] task<> counts_up(int total, int size) {
  std::vector<task<int>> all;
  for (int index = 0; index < size; ++index) all.push_back(count(total));
  auto each = when_each(std::move(all));
  int seen = 0;
  while (auto finished = await each.next()) {
    use(await *finished);
    if (++seen == size) break;
  }
}
[[async]] task<> counts_down(int total, int size) {
  std::vector<task<int>> all;
  for (int index = 0; index < size; ++index) all.push_back(count(total));
  auto left = all.size();
  auto each = when_each(std::move(all));
  for (;;) {
    await each.next();
    left -= 1;
    if (left == 0) return;
  }
}
[[async]] task<> counts_some(int total, int size) {
  std::vector<task<int>> all;
  for (int index = 0; index < size; ++index) all.push_back(count(total)); // warning: 'total'
  auto each = when_each(std::move(all));
  int hits = 0;
  while (auto finished = await each.next()) {
    if (await *finished > 0) ++hits;
    if (hits == 2) break;
  }
}
