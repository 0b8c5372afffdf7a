// A minimal lazy C++20 task with symmetric transfer, and the awaiters the workloads use.
//
// By default frames come from the global operator new. With -DTUNED they come from
// thread-local free lists, and Clang embeds a directly awaited frame in its parent's.
#pragma once

#include <coroutine>
#include <cstddef>
#include <exception>
#include <new>
#include <utility>
#include <vector>

#if defined(TUNED) && __has_cpp_attribute(clang::coro_await_elidable)
// The second attribute is a promise that no task is destroyed before it has finished.
#define TASK_ATTRIBUTES [[clang::coro_await_elidable, clang::coro_only_destroy_when_complete]]
#else
#define TASK_ATTRIBUTES
#endif

#ifdef TUNED
// One free list per size class, refilled from slabs that are never released.
class FrameAllocation {
public:
  static void *operator new(std::size_t size) {
    if (size > max_pooled_size) return ::operator new(size);
    Block *&head = free_lists[size_class(size)];
    if (!head) [[unlikely]]
      head = new_slab(size_class(size) * granule);
    return std::exchange(head, head->next);
  }

  static void operator delete(void *frame, std::size_t size) noexcept {
    if (size > max_pooled_size) return ::operator delete(frame);
    Block *&head = free_lists[size_class(size)];
    head = ::new (frame) Block{head};
  }

private:
  struct Block {
    Block *next;
  };

  static constexpr std::size_t granule = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
  static constexpr std::size_t max_pooled_size = 2048;
  static constexpr std::size_t blocks_per_slab = 256;
  static inline constinit thread_local Block *free_lists[max_pooled_size / granule + 1]{};

  static constexpr std::size_t size_class(std::size_t size) {
    return (size + granule - 1) / granule;
  }

  [[gnu::noinline]] static Block *new_slab(std::size_t block_size) {
    auto *slab = static_cast<std::byte *>(::operator new(block_size * blocks_per_slab));
    Block *head = nullptr;
    for (std::size_t i = blocks_per_slab; i-- > 0;)
      head = ::new (slab + i * block_size) Block{head};
    return head;
  }
};
#else
class FrameAllocation {};
#endif

template <class T> class [[nodiscard]] TASK_ATTRIBUTES Task {
public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct promise_type : FrameAllocation {
    struct ResumeContinuation : std::suspend_always {
      std::coroutine_handle<> await_suspend(Handle self) noexcept {
        return self.promise().continuation;
      }
    };

    Task get_return_object() noexcept { return Task{Handle::from_promise(*this)}; }
    std::suspend_always initial_suspend() noexcept { return {}; }
    ResumeContinuation final_suspend() noexcept { return {}; }
    void return_value(T result) { value = std::move(result); }
    void unhandled_exception() noexcept { error = std::current_exception(); }

    std::coroutine_handle<> continuation;
    std::exception_ptr error;
    T value;
  };

  Task(Task &&other) noexcept : handle(std::exchange(other.handle, nullptr)) {}
  ~Task() {
    if (handle) handle.destroy();
  }

  bool await_ready() const noexcept { return false; }
  Handle await_suspend(std::coroutine_handle<> continuation) noexcept {
    handle.promise().continuation = continuation;
    return handle;
  }
  T await_resume() {
    if (handle.promise().error) [[unlikely]]
      rethrow(handle.promise().error);
    return std::move(handle.promise().value);
  }

  Handle coroutine() const noexcept { return handle; }

private:
  explicit Task(Handle coroutine) : handle(coroutine) {}
  [[noreturn, gnu::always_inline]] static void rethrow(std::exception_ptr &error) {
    std::rethrow_exception(std::move(error));
  }

  Handle handle;
};

// Starts a task from synchronous code and runs it up to its first suspension.
class Started {
public:
  explicit Started(Task<long> root) : task(std::move(root)) {
    task.await_suspend(std::noop_coroutine()).resume();
  }
  long result() { return task.await_resume(); } // The task must have finished.

private:
  Task<long> task;
};

// Finishes when it has been resumed `count` times in addition to being awaited.
inline Task<bool> count_down(std::size_t count) {
  for (; count > 0; --count) co_await std::suspend_always{};
  co_return true;
}

// Runs the tasks concurrently and collects their results. All must finish on one thread.
template <class T> Task<std::vector<T>> when_all(std::vector<Task<T>> tasks) {
  Task<bool> all_finished = count_down(tasks.size());
  for (Task<T> &task : tasks) task.await_suspend(all_finished.coroutine()).resume();
  co_await all_finished;

  std::vector<T> results;
  results.reserve(tasks.size());
  for (Task<T> &task : tasks) results.push_back(task.await_resume());
  co_return results;
}

// Volatile, so that the optimizer can neither drop a suspension path nor fold a loop.
inline volatile bool cache_hit = true;
inline volatile long input = 3;

inline std::coroutine_handle<> parked;
inline std::vector<std::coroutine_handle<>> parked_list;

struct Park : std::suspend_always {
  void await_suspend(std::coroutine_handle<> continuation) const noexcept { parked = continuation; }
};

struct ParkUnlessCached : Park {
  bool await_ready() const noexcept { return cache_hit; }
};

struct ParkInList : std::suspend_always {
  void await_suspend(std::coroutine_handle<> continuation) const {
    parked_list.push_back(continuation);
  }
};
