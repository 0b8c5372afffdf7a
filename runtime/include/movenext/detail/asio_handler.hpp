// The completion handler behind `use_task`. `Asio` describes standalone Asio or Boost.Asio.
#pragma once

#include <movenext/detail/asio_binding.hpp>
#include <movenext/detail/asio_signal.hpp>
#include <movenext/detail/operation.hpp>
#include <movenext/detail/packed.hpp>
#include <movenext/ready.hpp>
#include <movenext/scheduler.hpp>

#include <exception>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace movenext::detail {

// Whether this thread is on the executor of that context.
inline bool is_running_here(context_id context) noexcept {
  if (context == context_id::none) return false;
  const context_visit visit(context);
  return visit.owner() &&
         scheduler_access::is_running_here(static_cast<scheduler&>(*visit.owner()));
}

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

// The result of an operation with these kinds of value, which differ: a variant if they are
// several.
template <class... Kinds> struct asio_result {
  using type = std::variant<alternative_t<Kinds>...>;
  template <class... Values> static void store(outcome<type>& done, Values&&... values) noexcept {
    using kind = alternative_t<typename packed<plain_t<Values>...>::type>;
    if constexpr ((std::is_same_v<kind, alternative_t<Kinds>> || ...))
      done.try_set_value(std::in_place_type<kind>, std::forward<Values>(values)...);
    else
      done.try_set_value(kind(std::forward<Values>(values)...));
  }
};
template <class Kind> struct asio_result<Kind> {
  using type = Kind;
  template <class... Values> static void store(outcome<type>& done, Values&&... values) noexcept {
    done.try_set_value(std::forward<Values>(values)...);
  }
};

template <class Result, class... Kinds> struct with_kinds : type_tag<Result> {};
template <class... Known, class Next, class... Rest>
struct with_kinds<asio_result<Known...>, Next, Rest...>
    : with_kinds<std::conditional_t<(std::is_same_v<Next, Known> || ...), asio_result<Known...>,
                                    asio_result<Known..., Next>>,
                 Rest...> {};

// The task of an operation. Dropped, it lets the operation run on. Late, it cancels that if it can.
template <class Asio, class T> class asio_operation final : public operation<T> {
public:
  asio_operation() noexcept { this->awaits_input = true; }

  using operation<T>::finish;

  bool withdraw([[maybe_unused]] withdrawal why) noexcept override {
    if constexpr (Asio::can_cancel) {
      if (why == withdrawal::dropped) return false;
      const auto alive = signal.lock();
      return !alive || alive->try_request();
    } else {
      return false;
    }
  }

  std::weak_ptr<asio_signal<Asio>> signal; // It expires only as the handler finishes the task.
};

template <class Asio, class Result> class asio_handler {
public:
  using operation_type = asio_operation<Asio, typename Result::type>;

  explicit asio_handler(operation_type& started) noexcept : operation_(&started) {}
  asio_handler(asio_handler&& other) noexcept
      : operation_(std::exchange(other.operation_, nullptr)), home_(other.home_) {}
  // Asio drops the handlers that are pending when their execution context is destroyed.
  ~asio_handler() {
    if (!operation_) return;
    operation_->result().set_error(make_error<broken_promise>());
    operation_->finish();
  }

  template <class... Arguments> void operator()(Arguments&&... arguments) {
    finish(false, std::forward<Arguments>(arguments)...);
  }

protected:
  template <class... Arguments> void finish(bool is_canceled, Arguments&&... arguments) noexcept {
    const stop_check check(home_);
    // On the executor of the caller's asio_scheduler, the function resumes without another post.
    const scoped_value context(this_thread.context,
                               is_running_here(home_) ? home_ : this_thread.context);
    store(is_canceled, std::forward<Arguments>(arguments)...);
    std::exchange(operation_, nullptr)->finish();
  }

private:
  void store(bool) noexcept { Result::store(operation_->result()); }

  template <class First, class... Rest>
  void store([[maybe_unused]] bool is_canceled, First&& first, Rest&&... rest) noexcept {
    if constexpr (!is_asio_status<Asio, plain_t<First>>)
      Result::store(operation_->result(), std::forward<First>(first), std::forward<Rest>(rest)...);
    else if (MOVENEXT_UNLIKELY(first))
      store_error(first, is_canceled);
    else
      Result::store(operation_->result(), std::forward<Rest>(rest)...);
  }

  // Each kind of operation has its own code for being cancelled, and `co_spawn` throws that.
  void store_error(const std::exception_ptr& error, bool is_canceled) noexcept {
    operation_->result().set_error(
        is_canceled && is_error<typename Asio::system_error>(error) ? cancellation_error() : error);
  }
  void store_error(const typename Asio::error_code& code, bool is_canceled) noexcept {
    auto& result = operation_->result();
    result.set_error(is_canceled ? cancellation_error()
                                 : make_error<typename Asio::system_error>(code));
    // The program itself has cancelled or closed the I/O object, so that is no news to report.
    if (code == Asio::aborted) result.observe_error();
  }

  operation_type* operation_;
  context_id home_ = this_thread.context;
};

template <class Asio, class Result>
class cancellable_asio_handler : public asio_handler<Asio, Result> {
public:
  using cancellation_slot_type = typename Asio::cancellation_slot;
  using allocator_type = step_allocator<Asio, void>;

  cancellable_asio_handler(asio_operation<Asio, typename Result::type>& started,
                           std::shared_ptr<asio_signal<Asio>> signal) noexcept
      : asio_handler<Asio, Result>(started), signal_(std::move(signal)) {
    started.signal = signal_;
  }

  cancellation_slot_type get_cancellation_slot() const noexcept { return signal_->slot(); }
  allocator_type get_allocator() const noexcept {
    return allocator_type({signal_, signal_ ? &signal_->steps() : nullptr});
  }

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

struct uncancellable_token {};

// The body of Asio's `async_result`.
template <class Asio, class... Signatures> struct asio_launcher {
  using result = typename with_kinds<asio_result<>, signature_value_t<Asio, Signatures>...>::type;
  using return_type = task<typename result::type>;

  template <class Initiation, class Token, class... Parameters>
  static return_type initiate(Initiation&& initiation, [[maybe_unused]] const Token& token,
                              Parameters&&... parameters) {
    return_type started;
    const auto make_operation = [&]() -> auto& {
      auto* const made = new asio_operation<Asio, typename result::type>;
      started = made->make_task();
      return *made;
    };
    const auto start = [&](auto handler) {
      std::forward<Initiation>(initiation)(std::move(handler),
                                           std::forward<Parameters>(parameters)...);
    };
    // If starting throws, the dropped handler's broken_promise says nothing new.
    rollback quiet([&] {
      if (task_access::operation_of(started) && started.status() == task_status::faulted)
        task_access::finished(started).observe_error();
    });

    if constexpr (Asio::can_cancel && !std::is_same_v<Token, uncancellable_token>) {
      cancellation_token cancellation;
      if constexpr (!std::is_empty_v<Token>) cancellation = token.cancellation;
      if (cancellation.is_cancellation_requested()) return from_canceled<typename result::type>();
      const auto signal = std::allocate_shared<asio_signal<Asio>>(
          step_allocator<Asio, void>(nullptr), std::move(cancellation));
      note_executor_of(initiation, *signal);
      (note_executor_of(parameters, *signal), ...);
      start(cancellable_asio_handler<Asio, result>(make_operation(), signal));
      signal->listen();
    } else {
      static_assert(std::is_empty_v<Token>, "use_task(token) needs Asio 1.19 or Boost 1.77");
      start(asio_handler<Asio, result>(make_operation()));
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
