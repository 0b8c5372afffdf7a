// RUN: %verify %s
#include "Inputs/common.hpp"

#include <future>
#include <thread>

task<std::string> text();

[[async]] task<> blocks(std::future<int> future, std::thread thread, shared_task<int> shared) {
  use(number().get());       // warning: [-Wblocking-call] // fix: use(await number());
  use(text().get().size());  // warning: 'get' blocks // fix: use((await text()).size());
  step().wait();             // warning: 'wait' blocks
  shared.get();              // warning: 'get' blocks
  future.get();              // warning: task_source
  thread.join();             // warning: long_running
  std::this_thread::sleep_for(1s); // warning: 'sleep_for' // fix: await movenext::delay(1s);

  auto replaced = number();
  await replaced;
  replaced = number();
  replaced.get(); // warning: blocks
  auto maybe = number();
  if (chance()) await maybe;
  maybe.get(); // warning: blocks
}

[[async]] task<> finished(std::vector<task<int>> all, std::future<int> future) {
  auto awaited = number();
  await awaited;
  use(awaited.get());

  auto polled = number();
  if (polled.is_completed()) use(polled.get());
  if (future.wait_for(0s) == std::future_status::ready) use(future.get());

  use(all[await when_any(all)].get());
  for (auto& one : all) use(one.get());
  auto each = when_each(std::move(all));
  while (auto one = await each.next()) use(one->get());

  auto ready = from_result(1);
  use(ready.get());
  task_source<int> source;
  auto sourced = source.get_task();
  source.set_result(1);
  use(sourced.get());

  await number().then([](task<int> done) { use(done.get()); });
  await run([] { std::this_thread::sleep_for(1s); });
  use(*std::make_unique<int>().get());
}

int plain() { return number().get(); }
