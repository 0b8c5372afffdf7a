#pragma once

#include <movenext/detail/ambient.hpp>
#include <movenext/detail/simulator.hpp>
#include <movenext/detail/spinner.hpp>
#include <movenext/detail/threads.hpp>
#include <movenext/detail/waiter.hpp>
#include <movenext/detail/waiting_thread.hpp>
#include <movenext/detail/work_queue.hpp>
#include <movenext/detail/worker.hpp>
#include <movenext/detail/worker_queue.hpp>
#include <movenext/port/cores.hpp>
#include <movenext/scheduler.hpp>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <new>
#include <stdexcept>
#include <thread>

namespace movenext {

class thread_pool;
MOVENEXT_SHARED inline thread_pool& default_pool();

// A work-stealing scheduler. Its threads have no context. A simulation takes the work that is
// posted inside it, and a pool that is made there starts no thread until it gets other work.
//
// A worker has a deque for what it gives to `run`, and a queue for what it posts. Other threads
// share one queue. The newest job comes first, which keeps divide-and-conquer depth first, and each
// checkpoint gives the others a turn.
//
// A worker is busy, searching or asleep. Whoever adds work wakes a sleeper only if nobody is
// searching, and the last to stop searching makes sure that no work is left unseen. The queues'
// flags and the idle count are sequentially consistent, so one of the two always sees the other.
// test/models/sleeping.pml is a model of that.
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
    delete_members();
  }

  void post(continuation work) override {
    if (MOVENEXT_UNLIKELY(detail::simulating)) return detail::simulating->post_for(this, work);
    if (member* const own = own_member()) return own->post(work);
    // All under the lock, because the work may lead another thread to destroy the pool.
    const std::lock_guard<std::mutex> hold(shared_.lock);
    if (MOVENEXT_UNLIKELY(started_ == 0)) start_workers(); // After a `fork` or a simulation.
    shared_.push(work);
    if (is_dozing_) nudged_.notify_one();
    if (idle().needs_waking()) wake_one();
  }

  std::size_t size() const noexcept { return size_; }
  bool owns_this_thread() const noexcept {
    return detail::simulating ? detail::simulating->running_pool == this : own_member() != nullptr;
  }

private:
  friend thread_pool& default_pool();
  using idle_count = detail::idle_count;
  using work_queue = detail::work_queue;

  // How many others may start before the oldest job does, for each in its deque. Every such turn
  // leaves a path of the tree unfinished, so a fixed number would let memory grow with the work.
  static constexpr std::uint64_t patience_per_job = 1024;
  static constexpr std::chrono::microseconds doze_time{50};

  // The workers form a circle.
  struct member final : detail::worker {
    explicit member(thread_pool& of)
        : worker(of, of.size_, of.idle_, of.has_barrier_), posted(of.has_barrier_), owner(of) {
      if (of.is_background_) default_when = detail::this_thread.serves_exit ? 1 : 0;
    }

    void serve() noexcept {
      const detail::resumption_scope scope;
      has_fellows_ = next != this;
      // Jobs that nest in place leave half of the allowance to the functions that they resume.
      const std::uintptr_t origin = detail::stack_position();
      stack_floor = origin - detail::stack_allowance(origin) / 2;
      for (detail::this_worker = this;;) {
        const std::size_t backlog = jobs.size();
        bool is_oldest = false;
        continuation work;
        if (started() % checkpoint_period == 0) work = take_overdue(is_oldest);
        if (!work) work = take_own();
        if (!work) work = owner.search(*this);
        if (!work) return;
        count_start(started());
        detail::pause_during_exit(owner.is_background_);
        work();
        if (MOVENEXT_UNLIKELY(detail::this_thread.resumptions.waiting.first))
          detail::run_deferred();
        detail::install(nullptr);
        if (detail::this_worker != this) return;                 // The work has destroyed the pool.
        if (is_oldest && jobs.size() <= backlog) oldest_due = 0; // That turn has cost no memory.
      }
    }

    void post(continuation work) override {
      posted.push(work);
      if (MOVENEXT_UNLIKELY(owner.idle().needs_waking())) wake_another();
    }

    void post_behind_others(continuation work) override {
      if (const continuation other = has_work() ? continuation() : steal()) post(other);
      post(work);
    }

    bool has_waiting_work() const noexcept override { return owner.has_work(); }
    void wake_another() noexcept override { owner.wake_if_needed(); }

    bool pass_checkpoint() noexcept override {
      if (owner.idle().searching() > 0) jobs.offer();
      return !owner.shared_.occupied.load() && posted.is_empty() && started() < oldest_due &&
             !detail::this_thread.resumptions.waiting.first &&
             detail::process.exit_began.load(std::memory_order_relaxed) == detail::never;
    }

    // Each kind of work that could starve has its turn at being first.
    continuation take_overdue(bool& is_oldest) noexcept {
      pass_checkpoint();
      if (started() >= rescue_due) {
        rescue_due = started() + 4 * patience();
        if (const continuation work = rescue()) return work;
      }
      for (int tried = 0; tried < 3; ++tried) {
        turn = (turn + 1) % 3;
        if (turn < 2) {
          if (const continuation work = turn == 0 ? owner.shared_.try_pop() : posted.try_pop())
            return work;
        } else if (started() >= oldest_due) {
          oldest_due = started() + patience();
          const continuation work = jobs.take_oldest().starter();
          if (!jobs.is_empty()) announce();
          is_oldest = static_cast<bool>(work);
          if (work) return work;
        }
      }
      return {};
    }

    continuation take_own() noexcept {
      if (const detail::job newest = jobs.take_newest()) return newest.starter();
      oldest_due = started() + patience();
      const continuation work = posted.try_pop();
      return work ? work : owner.shared_.try_pop();
    }

    // Takes what needs no barrier.
    continuation steal() noexcept {
      continuation work = owner.shared_.try_pop();
      for (member* victim = next; !work && victim != this; victim = victim->next) {
        work = victim->jobs.steal().starter();
        if (!work) work = victim->posted.steal(prompt_thefts);
      }
      return work;
    }

    // Takes work from one who has started nothing since the last call, and so may never offer any.
    continuation rescue() noexcept {
      if (watched != this && watched->started() == watched_count) {
        if (const detail::job oldest = watched->jobs.seize()) return oldest.starter();
        if (const continuation work = watched->posted.try_pop()) return work;
      }
      for (const member* const last = watched; (watched = watched->next) != last;)
        if (watched != this && watched->has_work()) break;
      watched_count = watched->started();
      return {};
    }

    std::uint64_t patience() const noexcept { return patience_per_job * (jobs.size() + 1); }
    bool has_work() const noexcept { return !jobs.is_empty() || !posted.is_empty(); }

    detail::worker_queue posted;
    alignas(64) member* next = this;
    thread_pool& owner;
    std::thread thread;
    // For its own thread only.
    alignas(64) std::uint64_t oldest_due = 0, rescue_due = 0;
    unsigned turn = 0, prompt_thefts = 0;
    member* watched = this;
    std::uint64_t watched_count = 0;
    detail::spinner spinner;
  };

  thread_pool(std::size_t threads, bool is_background)
      : threaded_service(detail::lock_level::work_queue), is_background_(is_background) {
    if (threads == 0) detail::fail<std::invalid_argument>("a thread_pool needs a thread");
    detail::rollback stop([this] { join(), delete_members(); });
    for (; size_ < threads; ++size_) {
      auto* const added = new member(*this);
      if (!first_) first_ = added;
      added->next = detail::swap_in(first_->next, added);
    }
    if (!detail::simulating) start_workers();
    stop.dismiss();
    detail::rescue_timers(detail::never); // Its work may wait for a timer of a busy context.
    join_forks();
  }

  // A thread per core, and two even on one core, so that one piece of work may block on another.
  static std::size_t default_size() noexcept {
    const long cores = detail::usable_cores(detail::process.cores);
    return cores < 2 ? 2 : static_cast<std::size_t>(cores);
  }

  // The calling thread, if the pool is on its stack and the child of a `fork` could reuse that.
  const detail::thread_state* find_host() const noexcept {
    std::uintptr_t bottom = 0, top = 0;
    if (!detail::is_surely_main_thread()) detail::find_stack(bottom, top);
    const auto address = reinterpret_cast<std::uintptr_t>(this);
    return bottom <= address && address < top ? &detail::this_thread : nullptr;
  }

  member* own_member() const noexcept {
    detail::worker* const own = detail::this_worker;
    return own && own->serves(*this) ? static_cast<member*>(own) : nullptr;
  }

  template <class Visit> void visit_members(Visit visit) const {
    member* next = first_;
    for (std::size_t index = 0; index < size_; ++index) visit(*detail::swap_in(next, next->next));
  }

  void delete_members() noexcept {
    visit_members([](member& each) { delete &each; });
  }

  void start_workers() {
    visit_members([this](member& each) {
      const auto body = [](void* own) {
        const detail::exit_watch watch;
        static_cast<member*>(own)->serve();
        detail::this_worker = nullptr; // For the destructors of its thread-local objects.
      };
      each.thread = detail::start_thread(continuation(body, &each));
      ++started_;
    });
  }

  void before_fork() noexcept override {
    shared_.lock.lock();
    visit_members([](member& each) { each.posted.overflow.lock.lock(), each.jobs.lock.lock(); });
  }

  // The queued work is the parent's. The child starts its own threads when it first posts.
  void after_fork(bool is_child) noexcept override {
    visit_members([is_child](member& each) {
      if (is_child) {
        each.posted.clear();
        each.jobs.clear();
        ::new (&each.thread) std::thread; // The old one can be neither joined nor destroyed.
      }
      each.jobs.lock.unlock(), each.posted.overflow.lock.unlock();
    });
    if (is_child) {
      shared_.clear();
      ::new (&changed_) std::condition_variable; // The old one counts waiters that are gone.
      ::new (&nudged_) std::condition_variable;
      is_dozing_ = false;
      started_ = wake_ups_ = 0;
      idle_ = 0;
      if (own_member()) detail::this_worker = nullptr;
      if (host_ && host_ != &detail::this_thread) unlink();
    }
    shared_.lock.unlock();
  }

  idle_count idle() const noexcept { return {idle_.load()}; }

  // Whether a worker that is not counted as idle may be adding a job that nobody can see yet.
  bool may_hide_jobs(idle_count counted) const noexcept {
    return has_barrier_ && counted.asleep() + counted.searching() < size_;
  }

  bool has_work() const noexcept {
    bool found = shared_.occupied.load();
    visit_members([&](const member& each) { found = found || each.has_work(); });
    return found;
  }

  std::uint64_t pieces_started() const noexcept {
    std::uint64_t sum = 0;
    visit_members([&](const member& each) { sum += each.started(); });
    return sum;
  }

  // Gives nothing once the pool has ended.
  continuation search(member& self) noexcept {
    constexpr unsigned rescue_period = 8; // A look at a busy worker costs that one a cache miss.
    idle_ += idle_count::one_searching;
    continuation work;
    unsigned round = 0;
    const auto look = [&] {
      work = self.steal();
      if (!work && round++ % rescue_period == 0) work = self.rescue();
      return static_cast<bool>(work);
    };
    std::uint64_t progress = 0;
    for (unsigned failures = 0; !look() && !self.spinner.wait_until(look); round = 0, ++failures) {
      self.jobs.shrink();
      const std::uint64_t earlier = detail::swap_in(progress, pieces_started());
      if (failures > 1 && progress != earlier && doze()) continue;
      if (!has_work() && !sleep()) return {};
    }
    // Waking a sleeper in case there is more takes less than the barrier that would tell.
    const idle_count with_this{idle_.fetch_sub(idle_count::one_searching)};
    if (idle().needs_waking() && (may_hide_jobs(with_this) || has_work())) wake_if_needed();
    return work;
  }

  // For a searcher that keeps finding nothing while others go on, as beside a loop that yields. If
  // it slept, they would wake it at once, and each barrier would interrupt them. So it rests for a
  // moment and still counts as searching. Returns false if another is doing that.
  bool doze() noexcept {
    std::unique_lock<std::mutex> hold(shared_.lock);
    if (is_dozing_) return false;
    const detail::scoped_value dozing(is_dozing_, true);
    if (shared_.items.empty()) nudged_.wait_for(hold, doze_time);
    return true;
  }

  // Returns true to search again, and false once the pool has ended.
  bool sleep() noexcept {
    std::unique_lock<std::mutex> hold(shared_.lock);
    if (may_hide_jobs({idle_ -= idle_count::one_searching - idle_count::one_asleep})) {
      hold.unlock();
      detail::process_barrier::pass();
      hold.lock();
    }
    if (wake_ups_ == 0 && has_work()) wake_one(); // Which is this one, as it holds the lock.
    if (has_ended()) changed_.notify_all();
    while (wake_ups_ == 0 && !has_ended()) changed_.wait(hold);
    if (wake_ups_ == 0) return false;
    --wake_ups_;
    return true;
  }

  // These two need the shared queue's lock.
  bool has_ended() const noexcept { return stopping_ && idle().asleep() == started_; }
  void wake_one() noexcept {
    idle_ += idle_count::one_searching - idle_count::one_asleep;
    ++wake_ups_;
    changed_.notify_one();
  }

  void wake_if_needed() noexcept {
    if (!idle().needs_waking()) return;
    const std::lock_guard<std::mutex> hold(shared_.lock);
    if (idle().needs_waking()) wake_one();
  }

  void join() noexcept {
    const detail::waiting_thread waiting; // So that the work is done even during exit.
    {
      const std::lock_guard<std::mutex> hold(shared_.lock);
      stopping_ = true;
    }
    changed_.notify_all();
    if (member* const own = own_member()) {
      const detail::ambient_scope destroyer;
      own->serve();
      detail::this_worker = nullptr;
      own->thread.detach();
    }
    visit_members([](member& each) {
      if (each.thread.joinable()) each.thread.join();
    });
  }

  work_queue shared_; // Takes the work of other threads. Its lock also guards sleeping.
  std::size_t started_ = 0, wake_ups_ = 0;
  bool stopping_ = false, is_dozing_ = false;
  std::condition_variable changed_, nudged_;
  alignas(64) std::atomic<std::uint64_t> idle_{0};
  alignas(64) member* first_ = nullptr;
  std::size_t size_ = 0;
  const bool is_background_;
  const bool has_barrier_ = detail::process_barrier::enable();
  const detail::thread_state* const host_ = find_host();
};

// Starts on first use, with a thread per core. It is never destroyed, so exit does not wait for it.
MOVENEXT_SHARED inline thread_pool& default_pool() {
  return detail::background_service<thread_pool>(
      [] { return new thread_pool(thread_pool::default_size(), true); });
}

} // namespace movenext
