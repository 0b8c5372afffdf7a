// Waiting for every one of several tasks. The tasks are already running, so it is enough to wait
// for one unfinished task at a time: no counter, and no node per task.
#pragma once

#include <movenext/detail/failures.hpp>
#include <movenext/detail/gathering.hpp>
#include <movenext/detail/pooled.hpp>
#include <movenext/detail/relay.hpp>

#include <cstddef>
#include <functional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace movenext {
namespace detail {

template <class T> struct vector_of : type_tag<std::vector<std::remove_cv_t<T>>> {};
template <class T> struct vector_of<T&> : type_tag<std::vector<std::reference_wrapper<T>>> {};
template <> struct vector_of<void> : type_tag<void> {};

template <class T> using element_t = std::conditional_t<std::is_void_v<T>, std::monostate, T>;

template <class T> element_t<T> take_element(task<T>& finished) {
  if constexpr (std::is_void_v<T>)
    return {};
  else
    return task_access::finished(finished).take();
}

template <class T> bool has_word(task<T>& input, const waiter_word* word) noexcept {
  const outcome<T>& local = task_access::local(input);
  return local.kind() == holds::elsewhere && &local.state()->word == word;
}

template <class T> class vector_inputs {
public:
  using result_type = typename vector_of<T>::type;

  // Allocates before it takes the tasks, so that a failure leaves them with the caller.
  explicit vector_inputs(std::vector<task<T>>& tasks) : unchecked_(tasks.size()) {
    for (const task<T>& input : tasks) task_access::require_unawaited(input);
    if constexpr (!std::is_void_v<T>) values_.reserve(tasks.size());
    tasks_.swap(tasks);
  }

  // From the back: tasks tend to finish in the order they started, so that takes the fewest wakes.
  template <class Relay> bool wait_for_one(Relay& relay) {
    while (unchecked_ > 0)
      if (relay.wait_for(tasks_[--unchecked_])) return true;
    return false;
  }

  bool contains(const waiter_word* word) noexcept {
    for (task<T>& input : tasks_)
      if (has_word(input, word)) return true;
    return false;
  }

  void gather(outcome<result_type>& result, failures& failed) {
    for (task<T>& input : tasks_) {
      outcome<T>& finished = task_access::finished(input);
      if (MOVENEXT_UNLIKELY(finished.kind() != holds::value)) {
        failed.collect(input);
        continue;
      }
      if constexpr (!std::is_void_v<T>) keep_value(finished, failed);
      task_access::drop_value(input); // While its frame is in the cache.
    }
    if constexpr (std::is_void_v<T>)
      result.set_value();
    else
      result.set_value(std::move(values_));
  }

private:
  MOVENEXT_INLINE void keep_value(outcome<T>& finished, failures& failed) noexcept {
    MOVENEXT_TRY { values_.push_back(std::forward<T>(finished.get())); }
    MOVENEXT_CATCH_ALL { failed.add(std::current_exception()); }
  }

  std::vector<task<T>> tasks_;
  element_t<result_type> values_;
  std::size_t unchecked_;
};

template <class... Ts> class tuple_inputs {
public:
  using result_type = std::tuple<element_t<Ts>...>;

  explicit tuple_inputs(task<Ts>&... tasks) : tasks_(std::move(tasks)...) {}

  template <class Relay> bool wait_for_one(Relay& relay) {
    return std::apply([&](auto&... input) { return (relay.wait_for(input) || ...); }, tasks_);
  }

  bool contains([[maybe_unused]] const waiter_word* word) noexcept {
    return std::apply([&](auto&... input) { return (has_word(input, word) || ...); }, tasks_);
  }

  void gather(outcome<result_type>& result, failures& failed) {
    std::apply([&](auto&... input) { (failed.collect(input), ...); }, tasks_);
    if (failed.any()) return;
    MOVENEXT_TRY {
      std::apply([&](auto&... input) { result.set_value(take_element(input)...); }, tasks_);
    }
    MOVENEXT_CATCH_ALL { failed.add(std::current_exception()); }
  }

private:
  std::tuple<task<Ts>...> tasks_;
};

template <class Operation> bool is_input_of(link& operation, const waiter_word* word) noexcept {
  return static_cast<Operation&>(operation).inputs.contains(word);
}

template <class Inputs> struct when_all_operation : relay<when_all_operation<Inputs>>, pooled {
  using result_type = typename Inputs::result_type;

  template <class... Tasks> static task<result_type> start(Tasks&... tasks) {
    task<result_type> all;
    (new when_all_operation(all, tasks...))->on_wake();
    return all;
  }

  template <class... Tasks>
  explicit when_all_operation(task<result_type>& consumer, Tasks&... tasks)
      : done(consumer), inputs(tasks...) {
    this->onward = done.awaiters();
    listing.begin(*this, &is_input_of<when_all_operation>);
  }

  void on_wake() noexcept {
    if (inputs.wait_for_one(*this)) return;
    listing.end();
    outcome<result_type> result;
    failures failed;
    inputs.gather(result, failed);
    if (!failed.any()) return retire(this).finish(result);
    result.clear();
    std::move(failed).deliver(retire(this));
  }

  promise<result_type> done;
  Inputs inputs;
  gathering listing;
};

} // namespace detail

// A task of a vector of the results, in input order, or a `task<>` for tasks without results.
template <class T>
task<typename detail::vector_of<T>::type> when_all(std::vector<task<T>>&& tasks) {
  return detail::when_all_operation<detail::vector_inputs<T>>::start(tasks);
}

// A task of a tuple of the results, with std::monostate for a task that has none.
template <class... Ts> task<std::tuple<detail::element_t<Ts>...>> when_all(task<Ts>&&... tasks) {
  (detail::task_access::require_unawaited(tasks), ...);
  return detail::when_all_operation<detail::tuple_inputs<Ts...>>::start(tasks...);
}

} // namespace movenext
