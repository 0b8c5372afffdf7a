// Awaiting Asio's operations, and running async functions on its executors.
//
// This header serves whichever of standalone Asio and Boost.Asio was included before it, or else
// each one that is installed.
#pragma once

#include <movenext/async.hpp>
#include <movenext/detail/asio_handler.hpp>
#include <movenext/detail/stand_in.hpp>

#include <memory>
#include <system_error>
#include <type_traits>
#include <utility>

#if defined(ASIO_DETAIL_CONFIG_HPP) || defined(BOOST_ASIO_DETAIL_CONFIG_HPP)
// The choice has been made.
#elif __has_include(<asio/async_result.hpp>) || __has_include(<boost/asio/async_result.hpp>)
#if __has_include(<asio/async_result.hpp>)
#include <asio/async_result.hpp>
#endif
#if __has_include(<boost/asio/async_result.hpp>)
#include <boost/asio/async_result.hpp>
#endif
#else
#error "<movenext/asio.hpp> needs Asio or Boost.Asio"
#endif

// The two libraries' executor headers clash, so with both in sight the user's own include decides.
#if !defined(BOOST_ASIO_DETAIL_CONFIG_HPP)
#include <asio/post.hpp>
#elif !defined(ASIO_DETAIL_CONFIG_HPP)
#include <boost/asio/post.hpp>
#endif

namespace movenext {

struct cancellable_use_task {
  cancellation_token cancellation;
};

// A completion token: the operation returns a task, which faults if it ends with an error code.
struct use_task_t {
  // Also cancels the operation when `token` is cancelled.
  cancellable_use_task operator()(cancellation_token token) const noexcept {
    return {std::move(token)};
  }
};
inline constexpr use_task_t use_task{};

// Runs continuations on an executor, and is the context while they do. It does not count as work
// for the executor, so `io_context::run` needs a work guard while functions wait for other things.
class asio_scheduler : public scheduler {
public:
  template <class Executor>
  explicit asio_scheduler(Executor executor)
      : executor_(std::make_unique<holder<Executor>>(std::move(executor))),
        stand_in_(detail::stand_in::acquire(*this)) {}
  asio_scheduler(const asio_scheduler&) = delete;
  asio_scheduler& operator=(const asio_scheduler&) = delete;
  ~asio_scheduler() override { stand_in_.retire(); }

  void post(continuation work) override { executor_->post(job(stand_in_, work)); }

private:
  class job {
  public:
    job(scheduler& context, continuation work) noexcept : context_(&context), work_(work) {}
    job(job&& other) noexcept : context_(other.context_), work_(std::exchange(other.work_, {})) {}
    ~job() {
      if (work_) detail::stand_in::park(work_);
    }

    void operator()() {
      scheduler* const outer = std::exchange(detail::this_thread.context, context_);
      const detail::rollback restore([outer] { detail::this_thread.context = outer; });
      std::exchange(work_, {})();
    }

  private:
    scheduler* context_;
    continuation work_;
  };

  struct any_executor {
    virtual ~any_executor() = default;
    virtual void post(job&& work) = 0;
    virtual bool is_running_here() const noexcept = 0;
  };
  template <class Executor> struct holder final : any_executor {
    explicit holder(Executor&& from) : executor(std::move(from)) {}
    void post(job&& work) override { detail::post_to(executor, std::move(work)); }
    bool is_running_here() const noexcept override {
      if constexpr (detail::is_valid<detail::running_test, Executor>)
        return executor.running_in_this_thread();
      else
        return false;
    }

    Executor executor;
  };

  scheduler* counterpart() noexcept override { return &stand_in_; }
  bool is_running_here() const noexcept override { return executor_->is_running_here(); }

  std::unique_ptr<any_executor> executor_;
  detail::stand_in& stand_in_;
};

} // namespace movenext

#if defined(ASIO_DETAIL_CONFIG_HPP)
#include <asio/async_result.hpp>
#include <asio/error.hpp>
#include <asio/system_error.hpp>
#include <asio/version.hpp>
#if ASIO_VERSION >= 101900
#include <asio/cancellation_signal.hpp>
#endif

namespace movenext::detail {
struct standalone_asio {
  using error_code = ::asio::error_code;
  using system_error = ::asio::system_error;
  static constexpr bool can_cancel = ASIO_VERSION >= 101900;
#if ASIO_VERSION >= 101900
  using cancellation_signal = ::asio::cancellation_signal;
  using cancellation_slot = ::asio::cancellation_slot;
  static void emit(cancellation_signal& signal) { signal.emit(::asio::cancellation_type::all); }
  static bool is_aborted(error_code code) { return code == ::asio::error::operation_aborted; }
#endif
};
} // namespace movenext::detail

namespace asio {
template <class R, class... Arguments>
class async_result<movenext::use_task_t, R(Arguments...)>
    : public movenext::detail::asio_launcher<movenext::detail::standalone_asio, Arguments...> {};
template <class R, class... Arguments>
class async_result<movenext::cancellable_use_task, R(Arguments...)>
    : public movenext::detail::asio_launcher<movenext::detail::standalone_asio, Arguments...> {};
} // namespace asio
#endif

#if defined(BOOST_ASIO_DETAIL_CONFIG_HPP)
#include <boost/asio/async_result.hpp>
#include <boost/asio/error.hpp>
#include <boost/asio/version.hpp>
#include <boost/system/system_error.hpp>
#if BOOST_ASIO_VERSION >= 101900
#include <boost/asio/cancellation_signal.hpp>
#endif

namespace movenext::detail {
struct boost_asio {
  using error_code = boost::system::error_code;
  using system_error = boost::system::system_error;
  static constexpr bool can_cancel = BOOST_ASIO_VERSION >= 101900;
#if BOOST_ASIO_VERSION >= 101900
  using cancellation_signal = boost::asio::cancellation_signal;
  using cancellation_slot = boost::asio::cancellation_slot;
  static void emit(cancellation_signal& signal) {
    signal.emit(boost::asio::cancellation_type::all);
  }
  static bool is_aborted(error_code code) { return code == boost::asio::error::operation_aborted; }
#endif
};
} // namespace movenext::detail

namespace boost::asio {
template <class R, class... Arguments>
class async_result<movenext::use_task_t, R(Arguments...)>
    : public movenext::detail::asio_launcher<movenext::detail::boost_asio, Arguments...> {};
template <class R, class... Arguments>
class async_result<movenext::cancellable_use_task, R(Arguments...)>
    : public movenext::detail::asio_launcher<movenext::detail::boost_asio, Arguments...> {};
} // namespace boost::asio
#endif
