// Which threads get a Qt context, and when.
//
// Every event that a loop delivers is handled in its thread's context. Functions are also started
// before the loop is, so a thread that is known to be meant for one has the context throughout.
#pragma once

#include <movenext/detail/qt_context.hpp>

#include <QtCore/QAbstractEventDispatcher>
#include <QtCore/QCoreApplication>
#include <QtCore/QObject>
#include <QtCore/QThread>

#include <typeinfo>
#include <utility>

// Qt's hooks for tools. It declares them in a private header, and exports them as public.
QT_BEGIN_NAMESPACE
extern quintptr Q_CORE_EXPORT qtHookData[];
QT_END_NAMESPACE

namespace movenext::detail {

struct qt_thread_state {
  qt_context* context = nullptr; // Owned.
  bool is_over = false;          // Its loop will not run again.
  bool has_made_object = false;
};

inline namespace process_wide {
MOVENEXT_PER_THREAD(qt_thread_state, this_qt_thread, {});
MOVENEXT_PER_PROCESS(std::add_pointer_t<void(QObject*)>, other_object_hook, nullptr);
} // namespace process_wide

inline void end_qt_thread() noexcept {
  this_qt_thread.is_over = true;
  const qt_context* const ended = std::exchange(this_qt_thread.context, nullptr);
  if (ended && this_thread.context == ended->id()) this_thread.context = context_id::none;
  delete ended;
}

// Null once the thread is over.
inline qt_context* own_qt_context() {
  qt_thread_state& state = this_qt_thread;
  if (state.context || state.is_over) return state.context;
  qt_context* const made = state.context = new qt_context;
  QThread* const thread = QThread::currentThread();
  const QCoreApplication* const application = QCoreApplication::instance();
  if (application && application->thread() == thread) {
    QObject::connect(application, &QCoreApplication::aboutToQuit, made->anchor(),
                     [made] { made->note_quit(); });
    qAddPostRoutine(&end_qt_thread);
  } else {
    QObject::connect(thread, &QThread::finished, made->anchor(), &end_qt_thread,
                     Qt::DirectConnection);
  }
  return made;
}

// Gives the thread its context from now on, unless it has another or is inside a resumption.
inline void adopt_qt_thread() {
  if (this_thread.context != context_id::none || this_thread.resumptions.origin) return;
  if (const qt_context* own = own_qt_context()) this_thread.context = own->id();
}

// For a function that has to do with `object`. An object needs a loop on the thread where it lives,
// so one is sure to come if that thread can run it and is not a pool's.
inline void adopt_thread_of(const QObject& object) {
  if (MOVENEXT_LIKELY(this_thread.context != context_id::none) || inherited_signals) return;
  const QThread* const thread = object.thread();
  if (thread && thread == QThread::currentThread() && thread->eventDispatcher() &&
      QCoreApplication::instance() && !thread->inherits("QThreadPoolThread"))
    adopt_qt_thread();
}

// Qt calls these three.

inline void on_qt_application() {
  if (QCoreApplication::instance()->thread() != QThread::currentThread()) return;
  this_qt_thread.is_over = false;
  adopt_qt_thread();
}

// A QThread makes its event dispatcher just before it emits `started`. It is sure to run a loop if
// no class has overridden its `run`.
inline void on_qt_object(QObject* made) {
  if (other_object_hook) other_object_hook(made);
  if (MOVENEXT_LIKELY(std::exchange(this_qt_thread.has_made_object, true))) return;
#if defined(__cpp_rtti)
  const QThread* const thread = made->thread();
  if (thread && thread == QThread::currentThread() && typeid(*thread) == typeid(QThread))
    adopt_qt_thread();
#endif
}

// Returns true if it has delivered the event.
inline bool on_qt_event(void** arguments) {
  const context_id outer = this_thread.context;
  const qt_context* const known = this_qt_thread.context;
  if (MOVENEXT_LIKELY(known && known->id() == outer) || is_ghost(outer)) return false;
  QCoreApplication* const application = QCoreApplication::instance();
  if (!application || QThread::currentThread()->loopLevel() == 0) return false;
  qt_context* const own = own_qt_context();
  if (!own) return false;
  const scheduler_scope context(*own);
  *static_cast<bool*>(arguments[2]) =
      application->notify(static_cast<QObject*>(arguments[0]), static_cast<QEvent*>(arguments[1]));
  return true;
}

inline bool join_qt() {
  constexpr int object_hook = 3; // QHooks::AddQObject
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  other_object_hook = reinterpret_cast<void (*)(QObject*)>(
      std::exchange(qtHookData[object_hook], reinterpret_cast<quintptr>(&on_qt_object)));
  QInternal::registerCallback(QInternal::EventNotifyCallback, &on_qt_event);
  qAddPreRoutine(&on_qt_application);
  return true;
}

inline namespace process_wide {
MOVENEXT_SHARED inline const bool has_joined_qt = join_qt();
}

} // namespace movenext::detail
