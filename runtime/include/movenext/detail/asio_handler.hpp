// The completion handler behind `use_task`. `Asio` describes standalone Asio or Boost.Asio.
#pragma once

#include <movenext/detail/asio_signal.hpp>
#include <movenext/detail/promise.hpp>
#include <movenext/ready.hpp>
#include <movenext/scheduler.hpp>

#include <exception>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace movenext::detail {

template <class... Values> struct packed : type_tag<std::tuple<Values...>> {};
template <class Value> struct packed<Value> : type_tag<Value> {};
template <> struct packed<> : type_tag<void> {};

template <class Asio, class T>
inline constexpr bool is_asio_status =
    std::is_same_v<T, typename Asio::error_code> || std::is_same_v<T, std::exception_ptr>;

// A leading error code or exception becomes the task's fault, and the other arguments its value.
template <class Asio, class... Arguments> struct asio_value : packed<> {};
template <class Asio, class First, class... Rest>
struct asio_value<Asio, First, Rest...>
    : std::conditional_t<is_asio_status<Asio, First>, packed<Rest...>, packed<First, Rest...>> {};

// As pointers to members, signatures match these whether or not they are `noexcept`.
struct any_class {};
template <class Asio, class R, class... Arguments>
asio_value<Asio, plain_t<Arguments>...> value_for(R (any_class::*)(Arguments...));
template <class Asio, class R, class... Arguments>
asio_value<Asio, plain_t<Arguments>...> value_for(R (any_class::*)(Arguments...) &);
template <class Asio, class R, class... Arguments>
asio_value<Asio, plain_t<Arguments>...> value_for(R (any_class::*)(Arguments...) &&);
template <class Asio, class Signature>
using signature_value_t =
    typename decltype(value_for<Asio>(std::declval<Signature any_class::*>()))::type;

template <class T> using alternative_t = std::conditional_t<std::is_void_v<T>, std::monostate, T>;

// The result of an operation with these kinds of value, which differ: a variant if they are
// several.
template <class... Kinds> struct asio_result {
  using type = std::variant<alternative_t<Kinds>...>;
  template <class... Values> static void store(promise<type>& done, Values&&... values) noexcept {
    using kind = alternative_t<typename packed<plain_t<Values>...>::type>;
    if constexpr ((std::is_same_v<kind, alternative_t<Kinds>> || ...))
      done.set_value(std::in_place_type<kind>, std::forward<Values>(values)...);
    else
      done.set_value(kind(std::forward<Values>(values)...));
  }
};
template <class Kind> struct asio_result<Kind> {
  using type = Kind;
  template <class... Values> static void store(promise<type>& done, Values&&... values) noexcept {
    done.set_value(std::forward<Values>(values)...);
  }
};

template <class Result, class... Kinds> struct with_kinds : type_tag<Result> {};
template <class... Known, class Next, class... Rest>
struct with_kinds<asio_result<Known...>, Next, Rest...>
    : with_kinds<std::conditional_t<(std::is_same_v<Next, Known> || ...), asio_result<Known...>,
                                    asio_result<Known..., Next>>,
                 Rest...> {};

template <class Asio, class Result> class asio_handler {
public:
  explicit asio_handler(task<typename Result::type>& consumer) : done_(consumer) {}
  asio_handler(asio_handler&&) noexcept = default;
  // Asio drops the handlers that are pending when their execution context is destroyed.
  ~asio_handler() {
    if (done_) done_.set_error(make_error<broken_promise>());
  }

  template <class... Arguments> void operator()(Arguments&&... arguments) {
    finish(false, std::forward<Arguments>(arguments)...);
  }

protected:
  template <class... Arguments> void finish(bool is_canceled, Arguments&&... arguments) noexcept {
    ++asio_handlers_run;
    // On the executor of the caller's asio_scheduler, the function resumes without another post.
    const scoped_value context(this_thread.context, is_at_home() ? home_ : this_thread.context);
    complete(is_canceled, std::forward<Arguments>(arguments)...);
  }

private:
  bool is_at_home() const noexcept { return is_running_here(home_) && !asio_lull::is_on(home_); }

  void complete(bool) noexcept { Result::store(done_); }

  template <class First, class... Rest>
  void complete([[maybe_unused]] bool is_canceled, First&& first, Rest&&... rest) noexcept {
    if constexpr (!is_asio_status<Asio, plain_t<First>>)
      Result::store(done_, std::forward<First>(first), std::forward<Rest>(rest)...);
    else if (MOVENEXT_UNLIKELY(first))
      done_.set_error(to_exception(first, is_canceled));
    else
      Result::store(done_, std::forward<Rest>(rest)...);
  }

  // Each kind of operation has its own code for being cancelled, and `co_spawn` throws that.
  static std::exception_ptr to_exception(const std::exception_ptr& error,
                                         bool is_canceled) noexcept {
    return is_canceled && is_error<typename Asio::system_error>(error) ? cancellation_error()
                                                                       : error;
  }
  static std::exception_ptr to_exception(const typename Asio::error_code& code,
                                         bool is_canceled) noexcept {
    return is_canceled ? cancellation_error() : make_error<typename Asio::system_error>(code);
  }

  promise<typename Result::type> done_;
  context_id home_ = this_thread.context;
};

template <class Asio, class Result>
class cancellable_asio_handler : public asio_handler<Asio, Result> {
public:
  using cancellation_slot_type = typename Asio::cancellation_slot;

  cancellable_asio_handler(task<typename Result::type>& consumer,
                           std::shared_ptr<asio_signal<Asio>> signal)
      : asio_handler<Asio, Result>(consumer), signal_(std::move(signal)) {}

  cancellation_slot_type get_cancellation_slot() const noexcept { return signal_->slot(); }

  template <class... Arguments> void operator()(Arguments&&... arguments) {
    const bool is_canceled = std::exchange(signal_, nullptr)->note_completion();
    this->finish(is_canceled, std::forward<Arguments>(arguments)...);
  }

  // Asio's `associated_executor`. An operation offers its own executor as the default, which is how
  // one that is wrapped, or is Beast's, shows it.
  template <class Executor> struct association {
    using type = Executor;

    static type get(const cancellable_asio_handler& handler,
                    const Executor& offered = Executor()) noexcept {
      if constexpr (!belongs_to<typename Asio::system_context, Executor>) {
        MOVENEXT_TRY {
          if (handler.signal_) handler.signal_->note_executor(offered);
        }
        MOVENEXT_CATCH_ALL {} // NOLINT(bugprone-empty-catch): the signal has other ways.
      }
      return offered;
    }
  };

private:
  std::shared_ptr<asio_signal<Asio>> signal_;
};

template <class T> using executor_of = decltype(std::declval<T&>().get_executor());

// The body of Asio's `async_result`.
template <class Asio, class... Signatures> struct asio_launcher {
  using result = typename with_kinds<asio_result<>, signature_value_t<Asio, Signatures>...>::type;
  using return_type = task<typename result::type>;

  template <class Initiation, class Token, class... Parameters>
  static return_type initiate(Initiation&& initiation, const Token& token,
                              Parameters&&... parameters) {
    return_type started;
    const auto start = [&](auto handler) {
      std::forward<Initiation>(initiation)(std::move(handler),
                                           std::forward<Parameters>(parameters)...);
    };
    // If starting throws, the dropped handler's broken_promise says nothing new.
    rollback quiet([&] {
      if (task_access::local(started).kind() == holds::elsewhere &&
          started.status() == task_status::faulted)
        task_access::finished(started).observe_error();
    });

    if constexpr (std::is_empty_v<Token>) {
      start(asio_handler<Asio, result>(started));
    } else {
      static_assert(Asio::can_cancel, "use_task(token) needs Asio 1.19 or Boost 1.77");
      if (token.cancellation.is_cancellation_requested())
        return from_canceled<typename result::type>();
      const auto signal = std::make_shared<asio_signal<Asio>>(token.cancellation);
      note_executor_of(initiation, *signal);
      (note_executor_of(parameters, *signal), ...);
      start(cancellable_asio_handler<Asio, result>(started, signal));
      signal->listen();
    }
    quiet.dismiss();
    return started;
  }

private:
  // Beast passes its stream by pointer. An object that is passed by reference, such as the socket
  // that `async_accept` fills, comes after an initiation that has an executor.
  template <class Part>
  static void note_executor_of([[maybe_unused]] Part& part,
                               [[maybe_unused]] asio_signal<Asio>& signal) {
    if constexpr (is_valid<executor_of, Part>) {
      signal.note_executor(part.get_executor());
    } else if constexpr (std::is_pointer_v<Part>) {
      if constexpr (is_valid<executor_of, std::remove_pointer_t<Part>>)
        if (part) signal.note_executor(part->get_executor());
    }
  }
};

} // namespace movenext::detail
