// The context of a thread that runs Qt's event loop.
#pragma once

#include <movenext/detail/waiter.hpp>
#include <movenext/timer_scheduler.hpp>

#include <QtCore/QAbstractEventDispatcher>
#include <QtCore/QBasicTimer>
#include <QtCore/QCoreApplication>
#include <QtCore/QEvent>
#include <QtCore/QObject>
#include <QtCore/QThread>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <limits>
#include <memory>
#include <thread>
#include <utility>

namespace movenext::detail {

// It is made and destroyed on its thread.
class MOVENEXT_SHARED qt_context final : public timer_scheduler {
public:
  qt_context() : id_(scheduler_access::id(*this)) {}

  // Whatever the functions own belongs to this thread, and may need the application. So those that
  // wait for its timers or queue are abandoned now, as are those that wait for a signal.
  ~qt_context() override {
    expire_own_timers();
    end_context();
    inbox_.reset();
  }

  context_id id() const noexcept { return id_; }
  // Lives as long as the context.
  const QObject* anchor() const noexcept { return inbox_.get(); }

  // An event for each, so that they keep their order among queued signals.
  void post(continuation work) override {
    QCoreApplication::postEvent(inbox_.get(), new job(id_, work));
  }

  void note_quit() noexcept {
    has_quit_.store(true, std::memory_order_relaxed);
    note_stopped();
  }

private:
  struct job final : QEvent {
    job(context_id of, continuation to_do) noexcept : QEvent(User), context(of), work(to_do) {}
    // Qt drops the events of an object that is destroyed.
    ~job() override {
      if (work) abandon_in(context, work);
    }

    context_id context;
    continuation work;
  };

  struct inbox final : QObject {
    explicit inbox(qt_context& of) : owner(of) {}

    void customEvent(QEvent* event) override {
      if (event->type() == QEvent::User)
        owner.run(std::exchange(static_cast<job*>(event)->work, {}));
    }
    // Timers take their turn in the queue, so that a result that has arrived beats its timeout.
    void timerEvent(QTimerEvent*) override {
      alarm.stop();
      owner.queue_timers();
    }

    qt_context& owner;
    QBasicTimer alarm;
  };

  // The loop may be a nested one, inside any function.
  void run(continuation work) noexcept {
    has_quit_.store(false, std::memory_order_relaxed);
    // Otherwise Qt would go to sleep after this work, though it may be what is waited for.
    if (is_blocked_) QAbstractEventDispatcher::instance()->interrupt();
    const scheduler_scope context(*this, forbid_blocking);
    const scoped_value<void (*)(continuation)> here(this_thread.hand_off, nullptr);
    const hidden_exceptions hidden;
    const resumption_scope scope;
    work();
    if (MOVENEXT_UNLIKELY(this_thread.resumptions.waiting.first)) run_deferred();
  }

  // `run_timers` ends by setting the alarm. Without the memory, the timer thread steps in.
  void queue_timers() noexcept {
    const auto serve = [](void* address) {
      if (take_abandonment_reason()) return; // The context may be gone.
      auto& self = *static_cast<qt_context*>(address);
      self.timers_are_queued_.store(false);
      self.run_timers();
    };
    if (timers_are_queued_.exchange(true)) return;
    MOVENEXT_TRY { post({serve, this}); }
    MOVENEXT_CATCH_ALL { timers_are_queued_.store(false); }
  }

  // Only their own thread may touch Qt's timers. They count whole milliseconds, in an `int`.
  void set_alarm(time_point when) noexcept override {
    if (std::this_thread::get_id() != thread_) return queue_timers();
    if (when == never) return inbox_->alarm.stop();
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(when - clock::now()).count();
    const auto bounded = std::clamp<decltype(+wait)>(wait, 0, std::numeric_limits<int>::max());
    inbox_->alarm.start(static_cast<int>(bounded), Qt::PreciseTimer, inbox_.get());
  }

  // Relaxed: it only says who serves a timer.
  bool is_stopped() const noexcept override { return has_quit_.load(std::memory_order_relaxed); }

  // Before and after the loop there is nobody to hold up, so a thread that blocks runs it.
  bool runs_while_blocked() const override {
    if (std::this_thread::get_id() != thread_) return false;
    if (is_blocked_ || QThread::currentThread()->loopLevel() > 0) fail<deadlock_error>();
    return true;
  }
  void run_until(const bool& is_done) override {
    const scoped_value blocked(is_blocked_, true);
    const bool had_quit = has_quit_.exchange(false, std::memory_order_relaxed);
    while (!is_done) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    if (had_quit) note_quit();
  }

  const context_id id_;
  const std::thread::id thread_ = std::this_thread::get_id();
  std::unique_ptr<inbox> inbox_ = std::make_unique<inbox>(*this);
  std::atomic<bool> timers_are_queued_{false}, has_quit_{false};
  bool is_blocked_ = false;
};

} // namespace movenext::detail
