// What marking.py's insertions call. It is pasted into each source, so that its calls can be fused.
#include <movenext/gen/lowering.hpp>
#include <movenext/syntax.hpp>
#include <movenext/task.hpp>

#include <type_traits>
#include <utility>

namespace {

template <class T> using real_task = movenext::task<std::remove_cv_t<T>>;

thread_local movenext::continuation real_parked;

// Always pauses, and then gives the value back.
template <class T> struct real_later {
  T value;
  bool is_completed() const { return false; }
  void on_completed(movenext::continuation next) const { real_parked = next; }
  T get_result() const { return value; }
};

template <class T> real_later<T> real_pause(T value) { return {value}; }

template <class T> [[async]] movenext::task<T> real_fused(T value) {
  return await real_pause(value);
}

template <class T> T real_finish(movenext::task<T> running) {
  while (!running.is_completed()) std::exchange(real_parked, {})();
  return std::move(running).get();
}

} // namespace
