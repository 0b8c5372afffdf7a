// A task type of your own. `Job<T>` can be returned by async functions and awaited by them, and it
// counts how often its function has paused.
#include <movenext/async.hpp>

#include <atomic>
#include <cstdio>
#include <memory>
#include <utility>

using PauseCount = std::shared_ptr<std::atomic<int>>;

template <class T> class Job {
public:
  Job(movenext::task<T> result, PauseCount pauses)
      : result_(std::move(result)), pauses_(std::move(pauses)) {}

  // This lets an editor accept `return value;` in a function that returns a Job.
  MOVENEXT_EDITOR_RETURNS(Job, T)

  int pauses() const { return *pauses_; }

  // This makes a Job awaitable.
  auto get_awaiter() { return result_.configure_await(true); }

private:
  movenext::task<T> result_;
  PauseCount pauses_;
};

// Each machine has one of these as its `builder` field.
template <class T> struct JobBuilder : movenext::basic_builder<T> {
  // The function's stub calls this. `make()` gives the machine, which task_builder runs.
  template <class Make> static Job<T> start(Make make) {
    const PauseCount count = std::make_shared<std::atomic<int>>(0);
    const auto prepare = [&](JobBuilder &builder) { builder.pauses = count; };
    return {movenext::task_builder<T>::start(make, prepare), count};
  }

  // The machine calls this when it has to pause.
  template <class Awaiter, class Machine>
  void await_on_completed(Awaiter &awaiter, Machine &machine, movenext::turn<T> &turn) {
    ++*pauses;
    movenext::basic_builder<T>::await_on_completed(awaiter, machine, turn);
  }

  PauseCount pauses;
};

template <class T> struct movenext::builder_traits<Job<T>> {
  using builder = JobBuilder<T>;
};

[[async]] Job<int> sumTo(int last) {
  int sum = 0;
  for (int term = 1; term <= last; ++term) {
    sum += await movenext::from_result(term); // Ready, so there is no pause.
    if (term % 25 == 0) await movenext::yield();
  }
  return sum;
}

[[async]] int main() {
  Job<int> job = sumTo(100);
  const int sum = await job;
  std::printf("sum %d after %d pauses\n", sum, job.pauses());
}
