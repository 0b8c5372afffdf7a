#pragma once

#include <movenext/detail/owned.hpp>
#include <movenext/detail/pooled.hpp>
#include <movenext/port/cancellation.hpp>
#include <movenext/port/counted_ptr.hpp>

#include <type_traits>
#include <utility>

namespace movenext {

namespace detail {

struct owned_hook : cancellation_hook, pooled {
  owned_hook() noexcept : cancellation_hook(this_thread.context) {}
  virtual ~owned_hook() = default;
};

template <class Callback> class callback_hook final : public owned_hook {
public:
  explicit callback_hook(Callback&& callback) : callback_(std::move(callback)) {}
  ~callback_hook() override { detach(); }

  void on_cancel() override {
    Callback callback = std::move(callback_); // It may end its own registration.
    callback();
  }

private:
  Callback callback_;
};

struct token_access;

} // namespace detail

// Keeps a callback registered. Ending it waits for the callback, if another thread is running it.
class [[nodiscard]] cancellation_registration {
public:
  cancellation_registration() = default;

  void unregister() noexcept { hook_.reset(); }

private:
  friend class cancellation_token;

  detail::owned<detail::owned_hook> hook_;
};

// Observes a cancellation_source. A default-constructed token is never cancelled.
class cancellation_token {
public:
  cancellation_token() = default;

  bool can_be_canceled() const noexcept { return static_cast<bool>(state_); }
  bool is_cancellation_requested() const noexcept { return state_ && state_->is_requested(); }

  void throw_if_cancellation_requested() const {
    if (is_cancellation_requested()) detail::fail<operation_canceled>();
  }

  // Calls `callback()` inside `cancel()`, or at once if that has been called.
  template <class Callback> cancellation_registration on_cancel(Callback callback) const {
    cancellation_registration registration;
    if (!state_) return registration;
    detail::owned hook(new detail::callback_hook<Callback>(std::move(callback)));
    if (hook->attach(state_))
      registration.hook_.reset(hook.release());
    else
      hook->on_cancel();
    return registration;
  }

private:
  friend detail::token_access;

  detail::counted_ptr<detail::cancellation_state> state_;
};

namespace detail {

struct token_access {
  static cancellation_token make(counted_ptr<cancellation_state> state) noexcept {
    cancellation_token token;
    token.state_ = std::move(state);
    return token;
  }
  static counted_ptr<cancellation_state> state(cancellation_token token) noexcept {
    return std::move(token.state_);
  }
};

} // namespace detail
} // namespace movenext
