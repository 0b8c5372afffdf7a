// A C++20 coroutine and an async function that await each other, as they would in a codebase that
// is moving from one to the other.
#include <movenext/async.hpp>
#include <movenext/coroutine.hpp>

#include <coroutine>
#include <cstdio>
#include <exception>
#include <utility>

// The codebase's own coroutine type, which knows nothing of movenext.
class Coroutine {
public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct ResumeCaller : std::suspend_always {
    std::coroutine_handle<> await_suspend(Handle ended) const noexcept {
      return ended.promise().caller;
    }
  };

  struct promise_type {
    Coroutine get_return_object() { return Coroutine(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() const { return {}; }
    ResumeCaller final_suspend() const noexcept { return {}; }
    void return_value(int value) { result = value; }
    void unhandled_exception() { error = std::current_exception(); }

    std::coroutine_handle<> caller;
    int result = 0;
    std::exception_ptr error;
  };

  Coroutine(Coroutine &&other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  ~Coroutine() {
    if (handle_) handle_.destroy();
  }

  bool await_ready() const { return false; }
  Handle await_suspend(std::coroutine_handle<> caller) const {
    handle_.promise().caller = caller;
    return handle_;
  }
  int await_resume() const {
    if (handle_.promise().error) std::rethrow_exception(handle_.promise().error);
    return handle_.promise().result;
  }

private:
  explicit Coroutine(Handle handle) : handle_(handle) {}

  Handle handle_;
};

// The steps that the Collatz sequence takes from n to 1. Each kind of function takes one kind of
// step.
movenext::task<int> stepsFrom(int n);

Coroutine stepsFromOdd(int n) {
  std::printf("coroutine: %d\n", n);
  co_await movenext::yield();
  co_return 1 + co_await stepsFrom(3 * n + 1);
}

[[async]] movenext::task<int> stepsFrom(int n) {
  if (n == 1) return 0;
  if (n % 2 == 1) return await stepsFromOdd(n);
  std::printf("async:     %d\n", n);
  return 1 + await stepsFrom(n / 2);
}

[[async]] int main() { std::printf("%d steps\n", await stepsFrom(6)); }
