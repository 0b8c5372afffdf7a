// Async functions in a Qt 6 program. With this header, a thread that runs Qt's event loop is a
// context, a QObject counts as an async_owner, and signals can be awaited.
#pragma once

#include <movenext/async.hpp>
#include <movenext/async_owner.hpp>
#include <movenext/detail/qt_signal.hpp>
#include <movenext/detail/qt_threads.hpp>

#include <QtCore/QObject>
#include <QtCore/QPointer>

#include <type_traits>
#include <utility>

namespace movenext {
namespace detail {

class qobject_watch {
public:
  // Only this form of cast reaches a private base.
  template <class Object> explicit qobject_watch(const Object* object) : object_(pointer(object)) {
    adopt_thread_of(*object_);
  }

  bool is_gone() const noexcept { return object_.isNull(); }

private:
  using pointer = QObject*;
  QPointer<QObject> object_;
};

} // namespace detail

// A class that is an async_owner too is watched as that.
template <class Object>
struct owner_traits<Object, std::enable_if_t<std::is_base_of_v<QObject, Object> &&
                                             !std::is_base_of_v<async_owner, Object>>> {
  using watch = detail::qobject_watch;
};

namespace qt {

// The next emission: a copy of its argument, or a tuple of several. It is canceled if the sender is
// destroyed first. Dropping the task disconnects it.
template <class Signal, class Traits = detail::signal_traits<Signal>>
task<typename Traits::value> signal(const typename Traits::sender* sender, Signal name,
                                    cancellation_token token = {}) {
  if (token.is_cancellation_requested()) return from_canceled<typename Traits::value>();
  return detail::signal_wait<typename Traits::value>::start(sender, name, std::move(token));
}

// Every emission from now on, with std::monostate for a signal that has no arguments. The stream
// keeps those that are not yet read, and ends after them when the sender is destroyed.
template <class Signal, class Traits = detail::signal_traits<Signal>>
stream<detail::alternative_t<typename Traits::value>>
emissions(const typename Traits::sender* sender, Signal name) {
  return detail::signal_source<detail::alternative_t<typename Traits::value>>::start(sender, name);
}

} // namespace qt
} // namespace movenext
