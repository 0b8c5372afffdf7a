// Awaiting Asio's operations, and running async functions on its executors.
//
// This header serves whichever of standalone Asio and Boost.Asio was included before it, or else
// each one that is installed.
#pragma once

#include <movenext/async.hpp>
#include <movenext/detail/asio_binding.hpp>
#include <movenext/detail/asio_handler.hpp>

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
#include <asio/dispatch.hpp>
#include <asio/io_context.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#elif !defined(ASIO_DETAIL_CONFIG_HPP)
#include <boost/asio/dispatch.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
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

namespace gen {
// For an operation that is awaited at once, and so need not be made ready for `with_timeout`.
inline constexpr detail::uncancellable_token use_uncancellable_task{};
} // namespace gen

// Runs continuations on an executor, and is the context while they do. Its timers are Asio's, so
// they count as work. It ends with its execution context, if that goes first.
class asio_scheduler : public timer_scheduler {
public:
  template <class Executor>
  explicit asio_scheduler(Executor executor)
      : binding_(std::make_unique<
                 detail::executor_binding<typename detail::asio_of<Executor>::type, Executor>>(
            *this, detail::scheduler_access::id(*this), actions(), std::move(executor))) {}
  ~asio_scheduler() override {
    binding_->leave();
    end_context();
  }

  void post(continuation work) override { binding_->post(work); }

private:
  static detail::asio_binding::owner_actions actions() noexcept {
    return {[](post_target& self) noexcept { static_cast<asio_scheduler&>(self).run_timers(); },
            [](post_target& self) noexcept { static_cast<asio_scheduler&>(self).end_context(); }};
  }

  bool is_running_here() const noexcept override { return binding_->is_running_here(); }
  timer_scheduler* timekeeper() noexcept override {
    return binding_->keeps_time() ? this : nullptr;
  }
  void set_alarm(time_point when) noexcept override { binding_->set_alarm(when); }
  bool is_stopped() const noexcept override { return binding_->is_stopped(); }

  const std::unique_ptr<detail::asio_binding> binding_;
};

} // namespace movenext

#pragma push_macro("emit") // Qt's.
#undef emit

#if defined(ASIO_DETAIL_CONFIG_HPP)
#include <asio/async_result.hpp>
#include <asio/error.hpp>
#include <asio/system_error.hpp>
#include <asio/version.hpp>
#if ASIO_VERSION >= 101900
#include <asio/cancellation_signal.hpp>
// Their own headers are among those that clash.
namespace asio {
class system_context;
template <typename T, typename Executor> struct associated_executor;
namespace detail {
class op_queue_access;
class scheduler_operation;
} // namespace detail
} // namespace asio
#endif

namespace movenext::detail {
struct standalone_asio {
  using error_code = ::asio::error_code;
  using system_error = ::asio::system_error;
  static constexpr auto aborted = ::asio::error::operation_aborted;
  static constexpr bool can_cancel = ASIO_VERSION >= 101900;
#if ASIO_VERSION >= 101900
  using cancellation_signal = ::asio::cancellation_signal;
  using cancellation_slot = ::asio::cancellation_slot;
  using system_context = ::asio::system_context;
  using queue_access = ::asio::detail::op_queue_access;
  using queued_step = ::asio::detail::scheduler_operation;
#if defined(ASIO_HAS_IO_URING)
  static constexpr bool aborts_at_once = false;
#else
  static constexpr bool aborts_at_once = true; // When the I/O object is destroyed.
#endif
  static void cancel(cancellation_signal& signal) { signal.emit(::asio::cancellation_type::all); }
#endif
#if defined(ASIO_IO_CONTEXT_HPP)
  using io_executor = ::asio::io_context::executor_type;
#else
  using io_executor = void;
#endif
#if defined(ASIO_STEADY_TIMER_HPP)
  using execution_context = ::asio::execution_context;
  template <class Executor>
  using timer = ::asio::basic_waitable_timer<clock, ::asio::wait_traits<clock>, Executor>;
  template <class Service> static Service& service(execution_context& of) {
    return ::asio::use_service<Service>(of);
  }
#endif
};

#if defined(ASIO_STEADY_TIMER_HPP)
template <class Context>
struct asio_of_context<Context,
                       std::enable_if_t<std::is_base_of_v<::asio::execution_context, Context>>>
    : type_tag<standalone_asio> {};
#endif
} // namespace movenext::detail

namespace asio {
#if ASIO_VERSION >= 101900
template <ASIO_COMPLETION_SIGNATURE... Signatures>
class async_result<movenext::use_task_t, Signatures...>
    : public movenext::detail::asio_launcher<movenext::detail::standalone_asio, Signatures...> {};
template <ASIO_COMPLETION_SIGNATURE... Signatures>
class async_result<movenext::cancellable_use_task, Signatures...>
    : public movenext::detail::asio_launcher<movenext::detail::standalone_asio, Signatures...> {};
template <ASIO_COMPLETION_SIGNATURE... Signatures>
class async_result<movenext::detail::uncancellable_token, Signatures...>
    : public movenext::detail::asio_launcher<movenext::detail::standalone_asio, Signatures...> {};

template <class Asio, class Result, class Executor>
struct associated_executor<movenext::detail::cancellable_asio_handler<Asio, Result>, Executor>
    : movenext::detail::cancellable_asio_handler<Asio, Result>::template association<Executor> {};
#else
template <class R, class... Arguments>
class async_result<movenext::use_task_t, R(Arguments...)>
    : public movenext::detail::asio_launcher<movenext::detail::standalone_asio, R(Arguments...)> {};
template <class R, class... Arguments>
class async_result<movenext::cancellable_use_task, R(Arguments...)>
    : public movenext::detail::asio_launcher<movenext::detail::standalone_asio, R(Arguments...)> {};
template <class R, class... Arguments>
class async_result<movenext::detail::uncancellable_token, R(Arguments...)>
    : public movenext::detail::asio_launcher<movenext::detail::standalone_asio, R(Arguments...)> {};
#endif
} // namespace asio
#endif

#if defined(BOOST_ASIO_DETAIL_CONFIG_HPP)
#include <boost/asio/async_result.hpp>
#include <boost/asio/error.hpp>
#include <boost/asio/version.hpp>
#include <boost/system/system_error.hpp>
#if BOOST_ASIO_VERSION >= 101900
#include <boost/asio/cancellation_signal.hpp>
// Their own headers are among those that clash.
namespace boost::asio {
class system_context;
template <typename T, typename Executor> struct associated_executor;
namespace detail {
class op_queue_access;
class scheduler_operation;
} // namespace detail
} // namespace boost::asio
#endif

namespace movenext::detail {
struct boost_asio {
  using error_code = boost::system::error_code;
  using system_error = boost::system::system_error;
  static constexpr auto aborted = boost::asio::error::operation_aborted;
  static constexpr bool can_cancel = BOOST_ASIO_VERSION >= 101900;
#if BOOST_ASIO_VERSION >= 101900
  using cancellation_signal = boost::asio::cancellation_signal;
  using cancellation_slot = boost::asio::cancellation_slot;
  using system_context = boost::asio::system_context;
  using queue_access = boost::asio::detail::op_queue_access;
  using queued_step = boost::asio::detail::scheduler_operation;
#if defined(BOOST_ASIO_HAS_IO_URING)
  static constexpr bool aborts_at_once = false;
#else
  static constexpr bool aborts_at_once = true; // When the I/O object is destroyed.
#endif
  static void cancel(cancellation_signal& signal) {
    signal.emit(boost::asio::cancellation_type::all);
  }
#endif
#if defined(BOOST_ASIO_IO_CONTEXT_HPP)
  using io_executor = boost::asio::io_context::executor_type;
#else
  using io_executor = void;
#endif
#if defined(BOOST_ASIO_STEADY_TIMER_HPP)
  using execution_context = boost::asio::execution_context;
  template <class Executor>
  using timer = boost::asio::basic_waitable_timer<clock, boost::asio::wait_traits<clock>, Executor>;
  template <class Service> static Service& service(execution_context& of) {
    return boost::asio::use_service<Service>(of);
  }
#endif
};

#if defined(BOOST_ASIO_STEADY_TIMER_HPP)
template <class Context>
struct asio_of_context<Context,
                       std::enable_if_t<std::is_base_of_v<boost::asio::execution_context, Context>>>
    : type_tag<boost_asio> {};
#endif
} // namespace movenext::detail

namespace boost::asio {
#if BOOST_ASIO_VERSION >= 101900
template <BOOST_ASIO_COMPLETION_SIGNATURE... Signatures>
class async_result<movenext::use_task_t, Signatures...>
    : public movenext::detail::asio_launcher<movenext::detail::boost_asio, Signatures...> {};
template <BOOST_ASIO_COMPLETION_SIGNATURE... Signatures>
class async_result<movenext::cancellable_use_task, Signatures...>
    : public movenext::detail::asio_launcher<movenext::detail::boost_asio, Signatures...> {};
template <BOOST_ASIO_COMPLETION_SIGNATURE... Signatures>
class async_result<movenext::detail::uncancellable_token, Signatures...>
    : public movenext::detail::asio_launcher<movenext::detail::boost_asio, Signatures...> {};

template <class Asio, class Result, class Executor>
struct associated_executor<movenext::detail::cancellable_asio_handler<Asio, Result>, Executor>
    : movenext::detail::cancellable_asio_handler<Asio, Result>::template association<Executor> {};
#else
template <class R, class... Arguments>
class async_result<movenext::use_task_t, R(Arguments...)>
    : public movenext::detail::asio_launcher<movenext::detail::boost_asio, R(Arguments...)> {};
template <class R, class... Arguments>
class async_result<movenext::cancellable_use_task, R(Arguments...)>
    : public movenext::detail::asio_launcher<movenext::detail::boost_asio, R(Arguments...)> {};
template <class R, class... Arguments>
class async_result<movenext::detail::uncancellable_token, R(Arguments...)>
    : public movenext::detail::asio_launcher<movenext::detail::boost_asio, R(Arguments...)> {};
#endif
} // namespace boost::asio
#endif

#pragma pop_macro("emit")
