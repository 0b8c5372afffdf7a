// The headline workloads. With any argument, a second thread has run first, so that movenext's
// tasks use atomic operations.
#include "harness.hpp"

#include <fstream>
#include <optional>
#include <string>
#include <thread>

Task<long> external_child(long x);
Task<long> external_chain(long x);

namespace {

// ready_call: await a child in another translation unit that could suspend but does not.
ASYNC Task<long> ready_call(long count) {
  PADDING;
  long sum = 0;
  for (long i = 0; i < count; ++i) sum += AWAIT external_child(i);
  RETURN sum;
}

// ready_call_inline: the same with the child visible to the optimizer.
ASYNC Task<long> local_child(long x) {
  PADDING;
  AWAIT ParkUnlessCached{};
  RETURN x + input;
}

ASYNC Task<long> ready_call_inline(long count) {
  PADDING;
  long sum = 0;
  for (long i = 0; i < count; ++i) sum += AWAIT local_child(i);
  RETURN sum;
}

// recursion: sequential Fibonacci, timed per call.
ASYNC Task<long> fib(long n) {
  PADDING;
  if (n < 2) RETURN n;
  const long first = AWAIT fib(n - 1);
  RETURN first + AWAIT fib(n - 2);
}

// suspend_resume: one task parks itself and the driver resumes it.
ASYNC Task<long> suspend_resume(long count) {
  PADDING;
  long sum = 0;
  for (long i = 0; i < count; ++i) {
    AWAIT Park{};
    sum += i + input;
  }
  RETURN sum;
}

// chain: a round trip through eight distinct nested functions whose leaf suspends once.
constexpr int chain_depth = 8;

struct Failure {
  long value;
};

template <int Depth, bool Throws> ASYNC Task<long> chain_link(long x) {
  PADDING;
  if constexpr (Depth > 1) {
    RETURN 1 + AWAIT chain_link<Depth - 1, Throws>(x);
  } else {
    AWAIT Park{};
    if constexpr (Throws) throw Failure{x + input};
    RETURN 1 + x + input;
  }
}

ASYNC Task<long> chain(long count) {
  PADDING;
  long sum = 0;
  for (long i = 0; i < count; ++i) sum += AWAIT chain_link<chain_depth, false>(i);
  RETURN sum;
}

// chain_opaque: the same round trip when no link can see the body of the next one.
ASYNC Task<long> chain_opaque(long count) {
  PADDING;
  long sum = 0;
  for (long i = 0; i < count; ++i) sum += AWAIT external_chain(i);
  RETURN sum;
}

// fan_out: start children that each suspend once and await them all, timed per child.
ASYNC Task<long> fan_out_child(long x) {
  PADDING;
  AWAIT ParkInList{};
  RETURN x + input;
}

ASYNC Task<long> fan_out(long count) {
  PADDING;
  std::vector<Task<long>> children;
  children.reserve(static_cast<std::size_t>(count));
  for (long i = 0; i < count; ++i) children.push_back(fan_out_child(i));
  auto results = AWAIT when_all(std::move(children));
  long sum = 0;
  for (auto &result : results) sum += result;
  RETURN sum;
}

// throw_chain: the leaf of the chain throws after its suspension and only the top catches.
ASYNC Task<long> throw_chain(long count) {
  PADDING;
  long sum = 0;
  for (long i = 0; i < count; ++i) {
    try {
      AWAIT chain_link<chain_depth, true>(i);
    } catch (const Failure &failure) {
      sum += failure.value;
    }
  }
  RETURN sum;
}

// parked_bytes: resident memory per suspended task that holds two longs (Linux only).
ASYNC Task<long> hold_two(long a, long b) {
  PADDING;
  AWAIT ParkInList{};
  RETURN a *input + b;
}

long resident_bytes() {
  std::ifstream status("/proc/self/status");
  long kibibytes = 0;
  for (std::string word; status >> word;)
    if (word == "VmRSS:") status >> kibibytes;
  return kibibytes * 1024;
}

void measure_parked_bytes() {
  constexpr long count = 1'000'000;
  // Touch both containers first, so that only the tasks count as growth.
  std::vector<std::optional<Started>> tasks(count);
  parked_list.resize(count);
  parked_list.clear();

  const long before = resident_bytes();
  long i = 0;
  for (auto &task : tasks) task.emplace(hold_two(i++, +input));
  const long growth = resident_bytes() - before;

  check("parked_bytes", "suspension count", resume_parked(), count);
  long sum = 0;
  for (auto &task : tasks) sum += task->result();
  check("parked_bytes", "checksum", sum, series(count, 1) * input);
  std::printf("parked_bytes %.1f bytes\n", static_cast<double>(growth) / count);
}

} // namespace

int main(int count, char **) {
  if (count > 1) std::thread([] {}).join();
  constexpr long calls = 100'000, rounds = 10'000, children = 1'000, throws = 100;
  constexpr long fib_30 = 832'040, fib_30_calls = 2'692'537;
  const Workload workloads[] = {
      {"ready_call", ready_call, calls, calls, 0, series(calls, input), 100},
      {"ready_call_inline", ready_call_inline, calls, calls, 0, series(calls, input), 100},
      {"recursion", fib, 30, fib_30_calls, 0, fib_30, 10},
      {"suspend_resume", suspend_resume, calls, calls, calls, series(calls, input), 100},
      {"chain", chain, rounds, rounds, rounds, series(rounds, input + chain_depth), 100},
      {"chain_opaque", chain_opaque, rounds, rounds, rounds, series(rounds, input + chain_depth),
       100},
      {"fan_out", fan_out, children, children, children, series(children, input), 1'000},
      {"throw_chain", throw_chain, throws, throws, throws, series(throws, input), 100},
  };
  for (const Workload &workload : workloads) measure(workload);
  measure_parked_bytes();
  return EXIT_SUCCESS;
}

CROWD
