// Waiting for a Qt signal. Its arguments are copied on the thread that emits it, but no function
// resumes inside the emission, since that function may destroy the sender.
#pragma once

#include <movenext/channel.hpp>
#include <movenext/detail/hand_off.hpp>
#include <movenext/detail/packed.hpp>
#include <movenext/detail/qt_threads.hpp>
#include <movenext/detail/queued_wait.hpp>
#include <movenext/stream.hpp>

#include <QtCore/QObject>

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace movenext::detail {

// The last parameter of a signal that only its class may emit. The type is private, but it knows
// its own name.
template <class T, class = void> inline constexpr bool is_private_tag = false;
template <class T>
inline constexpr bool is_private_tag<T, std::void_t<struct T::QPrivateSignal>> =
    std::is_same_v<T, struct T::QPrivateSignal>;

template <class... Arguments> struct signal_arguments {
  using value = typename packed<Arguments...>::type;

  // Qt finds out from a slot's parameters how many arguments it takes.
  template <class Call> static auto slot(Call call) {
    return [call](const Arguments&... arguments) { call(arguments...); };
  }
};

template <class Known, class... Rest> struct public_arguments : Known {};
template <class... Known, class Next, class... Rest>
struct public_arguments<signal_arguments<Known...>, Next, Rest...>
    : public_arguments<std::conditional_t<is_private_tag<Next>, signal_arguments<Known...>,
                                          signal_arguments<Known..., Next>>,
                       Rest...> {};

template <class Signal> struct signal_traits {};
template <class Class, class... Parameters>
struct signal_traits<void (Class::*)(Parameters...)>
    : public_arguments<signal_arguments<>, std::decay_t<Parameters>...> {
  using sender = Class;
};
template <class Class, class... Parameters>
struct signal_traits<void (Class::*)(Parameters...) const>
    : signal_traits<void (Class::*)(Parameters...)> {};

// A slot that is called on the emitting thread, until this goes.
class signal_connection {
public:
  signal_connection() = default;
  signal_connection(const signal_connection&) = delete;
  signal_connection& operator=(const signal_connection&) = delete;
  ~signal_connection() { disconnect(); }

  template <class Signal, class Call>
  void connect(const typename signal_traits<Signal>::sender* sender, Signal signal, Call call) {
    if (!sender) fail<std::invalid_argument>("the signal's sender is null");
    const auto outside = [call](const auto&... arguments) {
      hand_off_resumptions([&] { call(arguments...); });
    };
    connection_ = QObject::connect(sender, signal, sender, signal_traits<Signal>::slot(outside),
                                   Qt::DirectConnection);
    if (!connection_) fail<std::invalid_argument>("the member function is not a signal");
  }

  void disconnect() noexcept { QObject::disconnect(std::exchange(connection_, {})); }

private:
  QMetaObject::Connection connection_;
};

// A slot may still be running on another thread after it is disconnected, so slots share this with
// their wait, which is in it until it is decided.
template <class T> struct signal_line : wait_owner<signal_line<T>> {
  intrusive_list<queued_wait<T, signal_line>> waits;
};

template <class T> class signal_wait final : public queued_wait<T, signal_line<T>> {
  using line = signal_line<T>;
  using wait = queued_wait<T, line>;

public:
  explicit signal_wait(line& in) : wait(in) { this->awaits_input = true; }

  template <class Sender, class Signal>
  static task<T> start(const Sender* sender, Signal signal, cancellation_token token) {
    const auto keeper = std::make_shared<owner_keeper<line>>();
    const std::shared_ptr<line> shared(keeper, &**keeper);
    auto self = std::make_unique<signal_wait>(*shared);
    const std::lock_guard hold(shared->lock);
    self->emitted_.connect(sender, signal, [shared](const auto&... arguments) {
      decide(*shared, [&](signal_wait& it) { it.result().try_set_value(arguments...); });
    });
    self->sender_gone_.connect(sender, &QObject::destroyed, [shared](QObject*) {
      decide(*shared, [](signal_wait& it) { it.result().set_error(cancellation_error()); });
    });
    adopt_thread_of(*sender);
    if (const qt_context* home = this_qt_thread.context) {
      self->context_gone_.connect(home->anchor(), &QObject::destroyed,
                                  [shared, id = home->id()](QObject*) {
                                    decide(*shared, [&](signal_wait& it) {
                                      if (it.is_awaited_only_on(id))
                                        it.result().set_error(cancellation_error());
                                    });
                                  });
    }
    return self.release()->join(shared->waits, std::move(token));
  }

private:
  // Ends the wait, if it is still there and `store` gives it an outcome.
  template <class Store> static void decide(line& shared, Store store) noexcept {
    served_waits<wait> served;
    const std::lock_guard hold(shared.lock);
    wait* const first = shared.waits.front();
    if (!first) return;
    store(static_cast<signal_wait&>(*first));
    if (first->result().kind() != holds::nothing) served.take_from(shared.waits);
  }

  void drop_payload() noexcept override {
    for (signal_connection* next : {&emitted_, &sender_gone_, &context_gone_}) next->disconnect();
  }

  signal_connection emitted_, sender_gone_, context_gone_;
};

template <class T> class signal_source final : public stream_source<T> {
public:
  template <class Sender, class Signal>
  static stream<T> start(const Sender* sender, Signal signal) {
    auto self = std::make_unique<signal_source>();
    self->emitted_.connect(sender, signal, [items = self->items_](const auto&... arguments) {
      MOVENEXT_TRY { items->try_send(T(arguments...)); }
      MOVENEXT_CATCH_ALL { items->close(std::current_exception()); }
    });
    self->sender_gone_.connect(sender, &QObject::destroyed,
                               [items = self->items_](QObject*) { items->close(); });
    adopt_thread_of(*sender);
    return stream<T>(*self.release());
  }

  task<std::optional<T>> next() override { return items_->receive(); }

  task<> close() noexcept override {
    items_->close();
    delete this;
    return completed_task();
  }

private:
  const std::shared_ptr<channel<T>> items_ = std::make_shared<channel<T>>(SIZE_MAX);
  signal_connection emitted_, sender_gone_;
};

} // namespace movenext::detail
