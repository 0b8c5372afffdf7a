// The completion handler behind `use_task`. `Asio` describes standalone Asio or Boost.Asio.
#pragma once

#include <movenext/cancellation_token.hpp>
#include <movenext/detail/promise.hpp>
#include <movenext/detail/stand_in.hpp>
#include <movenext/ready.hpp>

#include <atomic>
#include <exception>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

namespace movenext::detail {

template <class... Values> struct packed : type_tag<std::tuple<Values...>> {};
template <class Value> struct packed<Value> : type_tag<Value> {};
template <> struct packed<> : type_tag<void> {};

template <class Asio, class T>
inline constexpr bool is_asio_status =
    std::is_same_v<T, typename Asio::error_code> || std::is_same_v<T, std::exception_ptr>;

// A leading error code or exception becomes the task's fault, and the other arguments its value.
template <class Asio, class... Arguments> struct asio_result : packed<> {};
template <class Asio, class First, class... Rest>
struct asio_result<Asio, First, Rest...>
    : std::conditional_t<is_asio_status<Asio, First>, packed<Rest...>, packed<First, Rest...>> {};

// Found by argument-dependent lookup, in the namespace of whichever Asio the executor is from.
template <class Executor, class Handler> void post_to(const Executor& executor, Handler handler) {
  post(executor, std::move(handler));
}

template <class T> using executor_of = decltype(std::declval<T&>().get_executor());
template <class T> using running_test = decltype(std::declval<const T&>().running_in_this_thread());

template <class Asio, class T> class asio_handler {
public:
  explicit asio_handler(task<T>& consumer) : done_(consumer) {}
  asio_handler(asio_handler&&) noexcept = default;
  // Asio drops the handlers that are pending when their execution context is destroyed.
  ~asio_handler() {
    if (done_) done_.set_error(make_error<broken_promise>());
  }

  template <class... Arguments> void operator()(Arguments&&... arguments) {
    // On the executor of the caller's asio_scheduler, the function resumes without another post.
    const rollback restore([outer = this_thread.context] { this_thread.context = outer; });
    if (home_) home_->enter_if_running_here();
    complete(std::forward<Arguments>(arguments)...);
  }

protected:
  promise<T> done_;

private:
  void complete() noexcept { done_.set_value(); }

  template <class First, class... Rest> void complete(First&& first, Rest&&... rest) noexcept {
    if constexpr (!is_asio_status<Asio, plain_t<First>>)
      done_.set_value(std::forward<First>(first), std::forward<Rest>(rest)...);
    else if (MOVENEXT_UNLIKELY(first))
      done_.set_error(to_exception(first));
    else
      done_.set_value(std::forward<Rest>(rest)...);
  }

  static std::exception_ptr to_exception(const std::exception_ptr& error) noexcept { return error; }
  static std::exception_ptr to_exception(const typename Asio::error_code& code) noexcept {
    return make_error<typename Asio::system_error>(code);
  }

  stand_in* home_ = stand_in::of_this_thread();
};

// Joins a token to one operation. It is shared by the handler and a signal on its way.
template <class Asio> struct asio_cancellation {
  void emit() {
    // Asio leaves the slot connected after the operation, to an object that may be gone.
    if (completed.load(std::memory_order_acquire)) return;
    requested.store(true, std::memory_order_release);
    Asio::emit(signal);
  }

  typename Asio::cancellation_signal signal;
  std::atomic<bool> completed{false}, requested{false};
  cancellation_registration registration;
};

template <class Asio, class T> class cancellable_asio_handler : public asio_handler<Asio, T> {
public:
  using cancellation_slot_type = typename Asio::cancellation_slot;

  cancellable_asio_handler(task<T>& consumer, std::shared_ptr<asio_cancellation<Asio>> link)
      : asio_handler<Asio, T>(consumer), link_(std::move(link)) {}

  cancellation_slot_type get_cancellation_slot() const noexcept { return link_->signal.slot(); }

  template <class... Arguments> void operator()(Arguments&&... arguments) {
    link_->completed.store(true, std::memory_order_release);
    const bool requested = link_->requested.load(std::memory_order_acquire);
    link_.reset();
    if (requested && was_aborted(arguments...)) return this->done_.set_error(cancellation_error());
    asio_handler<Asio, T>::operator()(std::forward<Arguments>(arguments)...);
  }

private:
  static bool was_aborted() noexcept { return false; }
  template <class First, class... Rest>
  static bool was_aborted([[maybe_unused]] const First& first, const Rest&...) noexcept {
    if constexpr (std::is_same_v<First, typename Asio::error_code>)
      return Asio::is_aborted(first);
    else
      return false;
  }

  std::shared_ptr<asio_cancellation<Asio>> link_;
};

// The body of Asio's `async_result`, for a completion signature with these arguments.
template <class Asio, class... Arguments> struct asio_launcher {
  using value_type = typename asio_result<Asio, plain_t<Arguments>...>::type;
  using return_type = task<value_type>;

  template <class Initiation, class Token, class... Parameters>
  static return_type initiate(Initiation&& initiation, const Token& token,
                              Parameters&&... parameters) {
    return_type result;
    const auto start = [&](auto handler) {
      std::forward<Initiation>(initiation)(std::move(handler),
                                           std::forward<Parameters>(parameters)...);
    };
    // If starting throws, the dropped handler's broken_promise says nothing new.
    rollback quiet([&] {
      if (task_access::local(result).kind() == holds::elsewhere &&
          result.status() == task_status::faulted)
        task_access::finished(result).observe_error();
    });

    if constexpr (std::is_empty_v<Token>) {
      start(asio_handler<Asio, value_type>(result));
    } else {
      static_assert(Asio::can_cancel, "use_task(token) needs Asio 1.19 or Boost 1.77");
      if (token.cancellation.is_cancellation_requested()) return from_canceled<value_type>();
      const auto link = std::make_shared<asio_cancellation<Asio>>();
      auto signal = signaller(initiation, link);
      start(cancellable_asio_handler<Asio, value_type>(result, link));
      link->registration = token.cancellation.on_cancel(std::move(signal));
    }
    quiet.dismiss();
    return result;
  }

private:
  // Asio's objects are not thread-safe, so the signal goes through the operation's executor.
  template <class Initiation>
  static auto signaller([[maybe_unused]] Initiation& initiation,
                        const std::shared_ptr<asio_cancellation<Asio>>& link) {
    const auto emit = [weak = std::weak_ptr(link)] {
      if (const auto alive = weak.lock()) alive->emit();
    };
    if constexpr (is_valid<executor_of, Initiation>)
      return [executor = initiation.get_executor(), emit] { detail::post_to(executor, emit); };
    else
      return emit;
  }
};

} // namespace movenext::detail
