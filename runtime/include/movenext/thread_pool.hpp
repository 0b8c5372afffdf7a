#pragma once

#include <movenext/detail/ambient.hpp>
#include <movenext/detail/ring.hpp>
#include <movenext/detail/simulator.hpp>
#include <movenext/detail/threads.hpp>
#include <movenext/detail/waiter.hpp>
#include <movenext/detail/waiting_thread.hpp>
#include <movenext/scheduler.hpp>

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <new>
#include <stdexcept>
#include <thread>
#include <utility>

namespace movenext {

class thread_pool;
MOVENEXT_SHARED inline thread_pool& default_pool();

// A work-stealing scheduler. Its threads have no context. A simulation takes the work that is
// posted inside it, and a pool that is made there starts no thread until it gets other work.
//
// A worker is busy, searching or asleep. A poster wakes a sleeper only if nobody is searching, and
// a worker that stops searching looks at the queues once more. The queues' flags and both counts
// are sequentially consistent, so one of the two always sees the other, and no wake-up is lost.
class MOVENEXT_SHARED thread_pool : public scheduler, detail::threaded_service {
public:
  explicit thread_pool(std::size_t threads = default_size()) : thread_pool(threads, false) {}
  thread_pool(const thread_pool&) = delete;
  thread_pool& operator=(const thread_pool&) = delete;

  // Finishes the queued work, and whatever that posts. It may run on one of the pool's own threads,
  // which is where a function with a local pool resumes.
  ~thread_pool() override {
    if (detail::simulating) detail::simulating->finish_work_of(*this);
    join();
    end_context();
    while (const continuation late = shared_.try_pop()) abandon_work(late);
    leave_forks();
  }

  void post(continuation work) override {
    if (MOVENEXT_UNLIKELY(detail::simulating)) return detail::simulating->post_for(this, work);
    if (member().pool == this) {
      work_queue& own = workers_[member().index].queue;
      {
        const std::lock_guard<std::mutex> hold(own.lock);
        own.push(work);
      }
      if (needs_waking()) lock_and_wake();
    } else {
      // All under the lock, because the work may lead another thread to destroy the pool.
      const std::lock_guard<std::mutex> hold(shared_.lock);
      if (MOVENEXT_UNLIKELY(started_ == 0)) start_workers(); // After a `fork` or a simulation.
      shared_.push(work);
      if (needs_waking()) wake_one();
    }
  }

  std::size_t size() const noexcept { return size_; }
  bool owns_this_thread() const noexcept {
    return detail::simulating ? detail::simulating->running_pool == this : member().pool == this;
  }

private:
  friend thread_pool& default_pool();

  static constexpr unsigned search_rounds = 64;   // Before an idle worker goes to sleep.
  static constexpr unsigned fairness_period = 32; // Jobs between looks at the shared queue.

  struct alignas(64) work_queue {
    work_queue() { items.grow(); }

    // Needs the lock.
    void push(continuation work) {
      items.push(work);
      if (items.size() == 1) occupied.store(true);
    }

    void clear() noexcept {
      while (!items.empty()) items.drop_front();
      occupied.store(false);
    }

    continuation try_pop() noexcept {
      if (!occupied.load()) return {};
      const std::lock_guard<std::mutex> hold(lock);
      if (items.empty()) return {};
      // Relaxed: a stale `true` costs only a look under the lock.
      if (items.size() == 1) occupied.store(false, std::memory_order_relaxed);
      return items.pop();
    }

    std::mutex lock;
    detail::ring<continuation> items;
    std::atomic<bool> occupied{false};
  };
  struct worker {
    work_queue queue;
    std::thread thread;
  };
  struct membership {
    const thread_pool* pool;
    std::size_t index;
  };

  thread_pool(std::size_t threads, bool is_background)
      : threaded_service(detail::lock_level::work_queue),
        workers_(std::make_unique<worker[]>(threads)), size_(threads),
        is_background_(is_background) {
    if (threads == 0) detail::fail<std::invalid_argument>("a thread_pool needs a thread");
    detail::rollback stop([this] { join(); });
    if (!detail::simulating) start_workers();
    stop.dismiss();
    detail::rescue_timers(detail::never); // Its work may wait for a timer of a busy context.
    join_forks();
  }

  // The calling thread, if the pool is on its stack and the child of a `fork` could reuse that.
  const detail::thread_state* find_host() const noexcept {
    std::uintptr_t bottom = 0, top = 0;
    if (!detail::is_surely_main_thread()) detail::find_stack(bottom, top);
    const auto address = reinterpret_cast<std::uintptr_t>(this);
    return bottom <= address && address < top ? &detail::this_thread : nullptr;
  }

  void start_workers() {
    for (; started_ < size_; ++started_)
      workers_[started_].thread = detail::start_thread([this, index = started_] {
        const detail::exit_watch watch;
        serve(index);
      });
  }

  void before_fork() noexcept override {
    shared_.lock.lock();
    for (std::size_t index = 0; index < size_; ++index) workers_[index].queue.lock.lock();
  }

  // The queued work is the parent's. The child starts its own threads when it first posts.
  void after_fork(bool is_child) noexcept override {
    for (std::size_t index = 0; index < size_; ++index) {
      worker& next = workers_[index];
      if (is_child) {
        next.queue.clear();
        ::new (&next.thread) std::thread; // The old one can be neither joined nor destroyed.
      }
      next.queue.lock.unlock();
    }
    if (is_child) {
      shared_.clear();
      ::new (&changed_) std::condition_variable; // The old one counts waiters that are gone.
      started_ = wake_ups_ = searching_ = asleep_ = 0;
      if (member().pool == this) member() = {};
      if (host_ && host_ != &detail::this_thread) unlink();
    }
    shared_.lock.unlock();
  }

  static membership& member() noexcept {
    static thread_local membership instance{};
    return instance;
  }

  static std::size_t default_size() noexcept {
    const unsigned cores = std::thread::hardware_concurrency();
    return cores < 2 ? 2 : cores;
  }

  void serve(std::size_t index) noexcept {
    member() = {this, index};
    for (unsigned served = 1;; ++served) {
      continuation work = served % fairness_period == 0 ? shared_.try_pop() : continuation{};
      if (!work) work = take(index);
      if (!work) work = search(index);
      if (!work) return;
      detail::pause_during_exit(is_background_);
      work();
      // There are some only if a resumption is destroying the pool.
      if (MOVENEXT_UNLIKELY(detail::this_thread.resumptions.waiting.first)) detail::run_deferred();
      detail::install(nullptr);
      if (member().pool != this) return; // The work has destroyed the pool.
    }
  }

  continuation take(std::size_t index) noexcept {
    continuation work = workers_[index].queue.try_pop();
    if (!work) work = shared_.try_pop();
    for (std::size_t step = 1; !work && step < size_; ++step)
      work = workers_[(index + step) % size_].queue.try_pop();
    return work;
  }

  // Gives nothing once the pool has ended.
  continuation search(std::size_t index) noexcept {
    ++searching_;
    do {
      for (unsigned round = 0; round < search_rounds; ++round) {
        if (const continuation work = take(index)) {
          --searching_;
          if (needs_waking() && has_work()) lock_and_wake();
          return work;
        }
        std::this_thread::yield();
      }
    } while (sleep());
    return {};
  }

  // Returns true to search again, and false once the pool has ended.
  bool sleep() noexcept {
    std::unique_lock<std::mutex> hold(shared_.lock);
    ++asleep_;
    --searching_;
    if (has_work()) {
      ++searching_;
      --asleep_;
      return true;
    }
    if (has_ended()) changed_.notify_all();
    changed_.wait(hold, [this] { return wake_ups_ > 0 || has_ended(); });
    if (wake_ups_ == 0) return false;
    --wake_ups_;
    return true;
  }

  bool has_work() const noexcept {
    for (std::size_t index = 0; index < size_; ++index)
      if (workers_[index].queue.occupied.load()) return true;
    return shared_.occupied.load();
  }

  bool needs_waking() const noexcept { return searching_ == 0 && asleep_ > 0; }

  // These two need the shared queue's lock.
  bool has_ended() const noexcept { return stopping_ && asleep_ == started_; }
  void wake_one() noexcept {
    ++searching_;
    --asleep_;
    ++wake_ups_;
    changed_.notify_one();
  }

  void lock_and_wake() noexcept {
    const std::lock_guard<std::mutex> hold(shared_.lock);
    if (needs_waking()) wake_one();
  }

  void join() noexcept {
    const detail::waiting_thread waiting; // So that the work is done even during exit.
    {
      const std::lock_guard<std::mutex> hold(shared_.lock);
      stopping_ = true;
    }
    changed_.notify_all();
    if (member().pool == this) {
      const detail::ambient_scope destroyer;
      serve(member().index);
      workers_[std::exchange(member(), {}).index].thread.detach();
    }
    for (std::size_t index = 0; index < started_; ++index)
      if (workers_[index].thread.joinable()) workers_[index].thread.join();
  }

  work_queue shared_; // Takes the work of other threads. Its lock also guards sleeping.
  std::unique_ptr<worker[]> workers_;
  std::size_t size_;
  bool is_background_;
  const detail::thread_state* const host_ = find_host();
  std::size_t started_ = 0;
  std::atomic<std::size_t> searching_{0}, asleep_{0};
  std::size_t wake_ups_ = 0;
  bool stopping_ = false;
  std::condition_variable changed_;
};

// Starts on first use, with a thread per core. It is never destroyed, so exit does not wait for it.
MOVENEXT_SHARED inline thread_pool& default_pool() {
  return detail::background_service<thread_pool>(
      [] { return new thread_pool(thread_pool::default_size(), true); });
}

} // namespace movenext
