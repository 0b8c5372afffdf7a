// examples/firmware with C++20 coroutines. They come with no task, loop, timer or channel, so this
// has the least of each that will do: one kind of wait, in a list that the loop polls.
#include "console.hpp"
#include "detached.hpp"

#include <coroutine>
#include <optional>
#include <utility>

namespace {

template <class T> class Task {
public:
  struct promise_type {
    struct ResumeCaller : std::suspend_always {
      static std::coroutine_handle<>
      await_suspend(std::coroutine_handle<promise_type> ended) noexcept {
        return ended.promise().caller;
      }
    };

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    static std::suspend_always initial_suspend() { return {}; }
    static ResumeCaller final_suspend() noexcept { return {}; }
    void return_value(T given) { value = given; }
    static void unhandled_exception() {}

    std::coroutine_handle<> caller;
    T value;
  };

  Task(Task &&other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~Task() {
    if (handle_) handle_.destroy();
  }

  static bool await_ready() { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) {
    handle_.promise().caller = caller;
    return handle_;
  }
  T await_resume() { return handle_.promise().value; }

private:
  using Handle = std::coroutine_handle<promise_type>;
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

// For a byte, a time, or whichever comes first.
struct Wait {
  static inline Wait *first = nullptr;

  bool wants_byte;
  std::optional<unsigned> until;
  Wait *next = nullptr;
  std::coroutine_handle<> waiter{};

  bool has_byte() const { return wants_byte && !received.empty(); }
  bool await_ready() const { return has_byte() || (until && has_passed(*until)); }
  void await_suspend(std::coroutine_handle<> paused) {
    waiter = paused;
    next = std::exchange(first, this);
  }
  std::optional<char> await_resume() const {
    return has_byte() ? std::optional(received.pop()) : std::nullopt;
  }

  static bool resume_one() {
    for (Wait **link = &first; *link; link = &(*link)->next)
      if ((*link)->await_ready()) return std::exchange(*link, (*link)->next)->waiter(), true;
    return false;
  }
};

bool has_quit = false;

Detached blink(unsigned led, unsigned period) {
  for (;;) {
    hardware::toggle_led(led);
    ++blinks[led];
    co_await Wait{false, ticks + period};
  }
}

Task<std::optional<Line>> read_line() {
  Line line;
  auto byte = co_await Wait{true, {}};
  while (byte != '\n' && byte != '\r') {
    if (!byte) co_return std::nullopt;
    line.add(*byte);
    byte = co_await Wait{true, ticks + 500};
  }
  co_return line;
}

Detached serve() {
  while (!has_quit) {
    const auto line = co_await read_line();
    line ? void(has_quit = !answer(*line)) : hardware::write("timeout\n");
  }
}

} // namespace

extern "C" void systick_handler() { ticks = ticks + 1; }
extern "C" void uart_handler() { received.fill(); }

int main() {
  start_hardware();
  blink(0, 100);
  blink(1, 250);
  serve();
  while (!has_quit)
    if (!Wait::resume_one()) asm volatile("wfi");
}
