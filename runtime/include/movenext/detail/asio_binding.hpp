// What an asio_scheduler holds of Asio's: its executor, a timer on that, and a way to hear of the
// end of their execution context.
#pragma once

#include <movenext/awaitable.hpp>
#include <movenext/detail/asio_signal.hpp>
#include <movenext/detail/intrusive_list.hpp>
#include <movenext/detail/waiter.hpp>
#include <movenext/timer_scheduler.hpp>

#include <memory>
#include <mutex>
#include <optional>
#include <type_traits>
#include <utility>

namespace movenext::detail {

// Asio tells nobody when it stops. So each of the runtime's handlers ends by looking, and hands the
// timers of its context over if it has. With a second thread, the timer thread is watching anyway.
class stop_check {
public:
  explicit stop_check(context_id context) noexcept : context_(context) {}
  stop_check(const stop_check&) = delete;
  stop_check& operator=(const stop_check&) = delete;
  ~stop_check() {
    // Relaxed: it matters only while there is one thread.
    if (process.timer_thread_due.load(std::memory_order_relaxed) == never) return;
    if (context_ == context_id::none) return;
    const context_visit visit(context_);
    if (!visit.owner()) return;
    timer_scheduler* const owner =
        scheduler_access::timekeeper(static_cast<scheduler&>(*visit.owner()));
    if (owner && owner->is_stopped()) owner->note_stopped();
  }

private:
  context_id context_;
};

// A continuation in Asio's queue.
class asio_job {
public:
  asio_job(context_id context, continuation work) noexcept : context_(context), work_(work) {}
  asio_job(asio_job&& other) noexcept
      : context_(other.context_), work_(std::exchange(other.work_, {})) {}
  // Asio drops its queue along with the execution context.
  ~asio_job() {
    if (!work_) return;
    if (being_posted() == work_.argument())
      being_posted() = nullptr;
    else
      abandon_in(context_, work_);
  }

  void operator()() {
    const continuation work = std::exchange(work_, {});
    const stop_check check(context_);
    {
      const scoped_value context(this_thread.context, context_);
      const resumption_scope scope;
      if (own_scheduler()) return work();
    }
    abandon_in(context_, work);
  }

  // If this throws, the work is still the caller's.
  template <class Executor>
  static void post(const Executor& executor, context_id context, continuation work) {
    const scoped_value posting(being_posted(), work.argument());
    detail::post_to(executor, asio_job(context, work));
    if (work.argument() && !being_posted()) abandon_in(context, work);
  }

private:
  static void*& being_posted() noexcept {
    MOVENEXT_STATIC_PER_THREAD(void*, argument, nullptr);
    return argument;
  }

  context_id context_;
  continuation work_;
};

class asio_binding : public list_node {
public:
  struct owner_actions {
    void (*run_timers)(post_target&) noexcept;
    void (*end_context)(post_target&) noexcept;
  };

  asio_binding(context_id id, owner_actions actions) noexcept : id_(id), actions_(actions) {}
  virtual ~asio_binding() = default;

  virtual void post(continuation work) = 0;
  virtual bool is_running_here() const noexcept = 0;
  virtual bool keeps_time() const noexcept = 0;
  virtual void set_alarm(clock::time_point when) noexcept = 0;
  virtual bool is_stopped() const noexcept = 0;
  // Lets go of all that must not outlive the execution context.
  virtual void shut_down() noexcept = 0;

  // Those of one execution context.
  struct roll {
    std::mutex lock;
    intrusive_list<asio_binding> bindings;
  };

  void enrol(std::shared_ptr<roll> in) noexcept {
    roll_ = std::move(in);
    const std::lock_guard<std::mutex> hold(roll_->lock);
    roll_->bindings.push_back(*this);
  }
  void leave() noexcept {
    if (!roll_) return;
    const std::lock_guard<std::mutex> hold(roll_->lock);
    if (is_linked()) unlink();
  }

protected:
  const context_id id_;
  const owner_actions actions_;

private:
  std::shared_ptr<roll> roll_;
};

template <class Asio> class asio_watch final : public Asio::execution_context::service {
public:
  static inline typename Asio::execution_context::id id;

  explicit asio_watch(typename Asio::execution_context& owner)
      : Asio::execution_context::service(owner) {}

  const std::shared_ptr<asio_binding::roll> roll = std::make_shared<asio_binding::roll>();

private:
  void shutdown() override {
    const std::lock_guard<std::mutex> hold(roll->lock);
    while (asio_binding* next = roll->bindings.pop_front()) next->shut_down();
  }
};

template <class T> using running_test = decltype(std::declval<const T&>().running_in_this_thread());
template <class T> using stopped_test = decltype(std::declval<const T&>().context().stopped());

template <class Asio, class Executor>
struct asio_timer : type_tag<typename Asio::template timer<Executor>> {};
template <class Executor> struct asio_timer<void, Executor> : type_tag<bool> {};

// `Asio` is void if the executor's library is unknown, or its timers cannot be included.
template <class Asio, class Executor> class executor_binding final : public asio_binding {
public:
  executor_binding(post_target& owner, context_id id, owner_actions actions, Executor executor)
      : asio_binding(id, actions), owner_(owner), executor_(std::move(executor)) {
    if constexpr (!std::is_void_v<Asio>)
      enrol(Asio::template service<asio_watch<Asio>>(executor_->context()).roll);
  }

private:
  void post(continuation work) override {
    executor_ ? asio_job::post(*executor_, id_, work) : abandon_in(id_, work);
  }

  bool is_running_here() const noexcept override {
    if constexpr (is_valid<running_test, Executor>)
      return executor_ && executor_->running_in_this_thread();
    else
      return false;
  }

  bool keeps_time() const noexcept override { return !std::is_void_v<Asio>; }

  // If this fails for want of memory, the timer thread steps in.
  void set_alarm([[maybe_unused]] clock::time_point when) noexcept override {
    if constexpr (!std::is_void_v<Asio>) {
      MOVENEXT_TRY {
        if (!executor_) return;
        if (!timer_) timer_.emplace(*executor_);
        timer_->expires_at(when); // This ends the earlier wait.
        if (when == never) return;
        timer_->async_wait([id = id_, run = actions_.run_timers](const auto& error) {
          if (error) return;
          const stop_check check(id);
          const context_visit visit(id);
          if (visit.owner()) run(*visit.owner());
        });
      }
      MOVENEXT_CATCH_ALL {} // NOLINT(bugprone-empty-catch)
    }
  }

  bool is_stopped() const noexcept override {
    if constexpr (is_valid<stopped_test, Executor>)
      return !executor_ || executor_->context().stopped();
    else
      return false;
  }

  void shut_down() noexcept override {
    actions_.end_context(owner_);
    timer_.reset();
    executor_.reset();
  }

  post_target& owner_;
  std::optional<Executor> executor_;
  std::optional<typename asio_timer<Asio, Executor>::type> timer_; // Made when it is first needed.
};

// Specialised for the execution contexts of the Asio that is in use.
template <class Context, class = void> struct asio_of_context : type_tag<void> {};

template <class Executor, class = void> struct asio_of : type_tag<void> {};
template <class Executor>
struct asio_of<Executor, std::void_t<context_of<Executor>>>
    : asio_of_context<plain_t<context_of<Executor>>> {};

} // namespace movenext::detail
