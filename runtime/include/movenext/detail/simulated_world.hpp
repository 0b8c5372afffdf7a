// One run of a simulation: a context, which also stands in for every pool and for the timer thread.
#pragma once

#include <movenext/detail/invoke.hpp>
#include <movenext/detail/simulated_chance.hpp>
#include <movenext/detail/simulated_functions.hpp>
#include <movenext/detail/simulated_timers.hpp>
#include <movenext/detail/simulated_waits.hpp>
#include <movenext/detail/simulator.hpp>
#include <movenext/scheduler.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace movenext::detail {

class MOVENEXT_SHARED simulated_world final : public scheduler, simulator {
public:
  // Programs take a time of zero for "never yet".
  static constexpr clock::time_point first_time{std::chrono::hours(24)};

  // The calling thread is inside it until it goes. It starts at `time`, and leaves its end there.
  simulated_world(std::uint64_t seed, clock::time_point& time)
      : seed_(seed), chance_(seed), time_(time), timers_(std::make_shared<simulated_timers>(time)) {
  }
  simulated_world(const simulated_world&) = delete;
  simulated_world& operator=(const simulated_world&) = delete;

  ~simulated_world() override {
    abandon_all();
    end_context();
    abandon_all(); // What real threads have posted meanwhile.
    time_ = timers_->now();
  }

  void post(continuation work) override { add({work, id_, nullptr}); }

  // See `simulation::run`. Outside it, the thread may block, and the world goes on meanwhile.
  template <class Start> unwrapped_result_t<Start> run(Start& start) {
    return run_to_end(start, [] { return false; }).get();
  }

  // Gives the task. Now and then, and before a deadlock, it asks whether to abandon that instead.
  template <class Start>
  task<unwrapped_result_t<Start>> run_to_end(Start& start, bool (*gives_up)()) {
    task<unwrapped_result_t<Start>> started;
    {
      const scoped_value blocking(this_thread.must_not_block, true);
      started = invoke_as_task(start);
    }
    finish(task_access::has_finished(started) ? nullptr : task_access::local(started).state(),
           gives_up);
    return started;
  }

  // Cancelling every wait brings the paused functions into the queue. The youngest is abandoned
  // first, since it may refer to the locals of an older one.
  void abandon_all() noexcept {
    const scoped_value<void (*)(continuation)> hand_off(
        this_thread.hand_off, [](continuation work) { simulating->post_for(nullptr, work); });
    for (std::size_t sorted = 0;; --sorted) {
      waits_.cancel_all();
      run_deferred();
      std::unique_lock<std::mutex> hold(lock_);
      if (ready_.empty()) return;
      const auto is_older = [](const job& a, const job& b) { return a.age < b.age; };
      while (sorted < ready_.size()) {
        ready_[sorted].age = {call_number(ready_[sorted].work), ++arrivals_};
        std::push_heap(ready_.data(), ready_.data() + ++sorted, is_older);
      }
      std::pop_heap(ready_.begin(), ready_.end(), is_older);
      const continuation youngest = take_at(sorted - 1).work;
      hold.unlock();
      abandon_work(youngest);
    }
  }

private:
  struct job {
    continuation work;
    context_id context;
    const scheduler* pool;
    std::pair<std::uint64_t, std::uint64_t> age{}; // Only for `abandon_all`.
  };

  // In its scope this thread passes for another: that of the context, or one of a pool.
  class simulated_thread {
  public:
    simulated_thread(simulator& of, context_id context, const scheduler* pool,
                     bool may_block) noexcept
        : pool_(of.running_pool, pool), context_(this_thread.context, context),
          blocking_(this_thread.must_not_block, !may_block) {}

  private:
    scoped_value<const scheduler*> pool_;
    scoped_value<context_id> context_;
    scoped_value<bool> blocking_;
    scoped_value<scheduler*> pumping_{this_thread.pumping, nullptr};
    scoped_value<void (*)(continuation)> hand_off_{this_thread.hand_off, nullptr};
    scoped_value<trampoline> resumptions_{this_thread.resumptions, {}};
    hidden_exceptions hidden_;
  };

  void post_for(const scheduler* pool, continuation work) override {
    add({work, context_id::none, pool});
  }

  void finish_work_of(const scheduler& pool) noexcept override {
    while (const std::optional<job> next = take_for(pool)) execute(*next);
  }

  void wait_a_step(bool is_idle) override {
    if (root_ && root_->is_finished()) fail<operation_canceled>();
    step(is_idle);
  }

  clock::time_point read_clock() noexcept override {
    timers_->count_work();
    return timers_->now();
  }
  std::shared_ptr<timer_queue> timers() noexcept override { return timers_; }

  noted_wait* note_wait(continuation cancel) noexcept override { return waits_.add(cancel); }
  std::uint64_t note_call() noexcept override { return ++calls_; }
  void note_first_pause(continuation resume, std::uint64_t call) noexcept override {
    functions_.add(resume, call);
  }

  void add(const job& next) {
    const std::lock_guard<std::mutex> hold(lock_);
    ready_.push_back(next);
  }

  // Takes null for a task that has finished.
  void finish(const shared_state_base* root, bool (*gives_up)()) {
    constexpr std::uint64_t patience = 100'000;
    const scoped_value running(root_, root);
    const rollback at_end([this] { abandon_all(); });
    for (std::uint64_t steps = 1; root && !root->is_finished(); ++steps) {
      if ((steps % patience == 0 || is_stuck()) && gives_up()) return;
      step(true);
    }
  }

  bool is_stuck() noexcept {
    if (timers_->first_deadline() != never) return false;
    const std::lock_guard<std::mutex> hold(lock_);
    return ready_.empty();
  }

  // A timer that is due is one more piece of ready work.
  void step(bool is_idle) {
    const clock::time_point deadline = timers_->first_deadline();
    const bool is_due = deadline <= timers_->now();
    const std::optional<job> next = take_any(is_due);
    if (next || (!is_idle && !is_due)) {
      if (next) execute(*next);
      if (deadline != never) timers_->count_work();
      return;
    }
    if (deadline == never)
      fail<deadlock_error>("deadlock in the simulation with seed " + std::to_string(seed_) +
                           ": nothing is ready, and no timer is set" + functions_.describe());
    if (!is_due) timers_->jump_to(deadline);
    const simulated_thread thread(*this, id_, nullptr, false);
    timers_->expire_one(chance_);
  }

  void execute(const job& next) noexcept {
    const simulated_thread thread(*this, next.context, next.pool, next.context != id_);
    const resumption_scope scope;
    next.work();
  }

  std::optional<job> take_any(bool may_pass) noexcept {
    const std::lock_guard<std::mutex> hold(lock_);
    if (ready_.empty()) return std::nullopt;
    const std::size_t index = chance_.pick(ready_.size() + may_pass);
    if (index == ready_.size()) return std::nullopt;
    return take_at(index);
  }

  std::optional<job> take_for(const scheduler& pool) noexcept {
    const std::lock_guard<std::mutex> hold(lock_);
    const std::size_t count = ready_.size(), first = count ? chance_.pick(count) : 0;
    for (std::size_t index = first; index < first + count; ++index)
      if (ready_[index % count].pool == &pool) return take_at(index % count);
    return std::nullopt;
  }

  // Needs the lock.
  job take_at(std::size_t index) noexcept {
    const job taken = std::exchange(ready_[index], ready_.back());
    ready_.pop_back();
    return taken;
  }

  std::uint64_t call_number(continuation work) const noexcept {
    void* const frame = continuation_with_locals::peek(work).argument();
    return functions_.number_of(frame).value_or(frame == root_ ? 0 : UINT64_MAX);
  }

  const std::uint64_t seed_;
  simulated_chance chance_;
  clock::time_point& time_;
  const std::shared_ptr<simulated_timers> timers_; // Each timer has a share in it.
  simulated_waits waits_;
  simulated_functions functions_;
  std::uint64_t calls_ = 0;
  const shared_state_base* root_ = nullptr;

  std::mutex lock_; // A real thread may post to the context.
  std::vector<job> ready_;
  std::uint64_t arrivals_ = 0;

  const context_id id_ = scheduler_access::id(*this);
  const scoped_value<simulator*> inside_{simulating, this};
  const simulated_thread thread_{*this, id_, nullptr, true};
};

} // namespace movenext::detail
