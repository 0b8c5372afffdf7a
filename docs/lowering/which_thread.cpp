// Which thread runs after an await?
#include <movenext/async.hpp>

#include <cstdio>
#include <thread>

using movenext::task;

// begin: puzzle
thread_local const char* thread_name = "main";

[[async]] task<> report(const char* situation, task<> input, bool use_context = true) {
  await input.configure_await(use_context);
  std::printf("%-26s continues on %s\n", situation, thread_name);
}

// Starts `report`, and then finishes its input on another thread.
task<> finish_on_worker(const char* situation, bool use_context = true) {
  movenext::task_source<> source;
  task<> reported = report(situation, source.get_task(), use_context);
  std::thread([&] {
    thread_name = "worker";
    source.set_result();
  }).join();
  return reported;
}

int main() {
  report("already complete:", movenext::completed_task()).get();
  finish_on_worker("no context:").get();
  movenext::event_loop loop;
  loop.run([] { return finish_on_worker("on a loop:"); });
  loop.run([] { return finish_on_worker("configure_await(false):", false); });
}
// end: puzzle
