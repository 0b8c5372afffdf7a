// A UI-style loop with a scheduler of its own. A click handler sends work to the pool and comes
// back to the UI thread, library code stays away from it, and blocking there is an error.
#include <movenext/async.hpp>

#include <condition_variable>
#include <cstdio>
#include <deque>
#include <mutex>
#include <thread>

using movenext::task;

// All that a toolkit must provide is a way to run a callback on its thread.
class MessageLoop : public movenext::scheduler {
public:
  // Functions that still wait to resume here are abandoned.
  ~MessageLoop() override {
    end_context();
    for (const movenext::continuation message : messages_) abandon_work(message);
  }

  void post(movenext::continuation work) override {
    const std::lock_guard<std::mutex> hold(lock_);
    messages_.push_back(work);
    arrived_.notify_one();
  }

  void run() {
    const movenext::scheduler_scope context(*this, movenext::forbid_blocking);
    while (!quit_) nextMessage()();
  }

  void quit() { quit_ = true; }

private:
  movenext::continuation nextMessage() {
    std::unique_lock<std::mutex> hold(lock_);
    arrived_.wait(hold, [this] { return !messages_.empty(); });
    const movenext::continuation message = messages_.front();
    messages_.pop_front();
    return message;
  }

  std::mutex lock_;
  std::condition_variable arrived_;
  std::deque<movenext::continuation> messages_;
  bool quit_ = false;
};

const std::thread::id uiThread = std::this_thread::get_id();

void say(const char *what) {
  std::printf("%s: %s\n", std::this_thread::get_id() == uiThread ? "ui  " : "pool", what);
}

int countPrimes(int limit) {
  say("counting primes");
  int count = 0;
  for (int candidate = 2; candidate < limit; ++candidate) {
    int divisor = 2;
    while (divisor * divisor <= candidate && candidate % divisor != 0) ++divisor;
    if (divisor * divisor > candidate) ++count;
  }
  return count;
}

// Library code has no need of its caller's thread.
[[async]] task<> save(task<> disk) {
  await disk.configure_await(false);
  say("saved");
}

[[async]] void onClick(MessageLoop &loop) { // movenext: allow(async-void-exception)
  say("clicked");
  const int primes = await movenext::run([] { return countPrimes(10'000); });
  say("showing the result");
  std::printf("      %d primes\n", primes);

  const movenext::task_source<> disk;
  task<> saving = save(disk.get_task());
  try {
    saving.get(); // movenext: allow(blocking-call)
  } catch (const movenext::deadlock_error &) {
    say("blocking is refused");
  }
  await movenext::run([&] { disk.set_result(); });
  await saving;

  say("done");
  loop.quit();
}

int main() {
  MessageLoop loop;
  movenext::run(loop, [&] { onClick(loop); }).forget();
  loop.run();
}
