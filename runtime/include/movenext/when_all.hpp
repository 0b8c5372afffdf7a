// Waiting for every one of several tasks. The tasks are already running, so it is enough to wait
// for one unfinished task at a time: no counter, and no node per task.
#pragma once

#include <movenext/detail/failures.hpp>
#include <movenext/detail/gathering.hpp>
#include <movenext/detail/joining.hpp>
#include <movenext/detail/operation.hpp>
#include <movenext/detail/relay.hpp>
#include <movenext/port/error_ptr.hpp>
#include <movenext/port/vectors.hpp>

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

// Leaves the task with no value, and so with none to give back unless `restore` comes first.
template <class T> element_t<T> take_element(task<T>& finished) {
  if constexpr (std::is_void_v<T>)
    return {};
  else
    return task_access::peek(finished).consume();
}

// Makes an input as it was before its value was taken, so that it is dropped unread.
template <class T, class Value> void restore(task<T>& input, Value& value) noexcept {
  if constexpr (std::is_object_v<T>)
    if (task_access::operation_of(input)) task_access::peek(input).try_set_value(std::move(value));
}

template <class T> bool has_word(task<T>& input, const waiter_word* word) noexcept {
  const outcome<T>& local = task_access::local(input);
  return local.kind() >= holds::elsewhere && &local.state()->word == word;
}

// Whether the task holds its value itself, and that can be taken without fail.
template <class T> MOVENEXT_INLINE bool is_at_hand(task<T>& input) noexcept {
  return std::is_nothrow_move_constructible_v<boxed<T>> &&
         task_access::local(input).kind() == holds::value;
}

inline bool join_backwards() noexcept { return true; }
template <class First, class... Rest> bool join_backwards(First& first, Rest&... rest) noexcept {
  return detail::join_backwards(rest...) && detail::join(first);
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

  // Returns whether every value is at hand. The newest job is the last.
  MOVENEXT_INLINE static bool settle(bool may_join, std::vector<task<T>>& tasks) noexcept {
    bool are_at_hand = true;
    for (task<T>*const first = tasks.data(), *next = first + tasks.size(); next != first;) {
      if (may_join ? !join(*--next) : !is_at_hand(*--next)) return false;
      are_at_hand &= is_at_hand(*next);
    }
    return are_at_hand;
  }

  MOVENEXT_INLINE static void take_values(outcome<result_type>& result,
                                          std::vector<task<T>>& tasks) {
    // An allocation matters only to a short vector, and a long one would waste much room.
    [[maybe_unused]] constexpr std::size_t most_reused = 64;
    if constexpr (std::is_object_v<T>)
      if constexpr (can_share_room<std::remove_cv_t<T>, task<T>>)
        if (MOVENEXT_LIKELY(tasks.capacity() <= most_reused))
          return result.set_value(narrow_in_place<std::remove_cv_t<T>>(tasks));
    move_values(result, tasks);
  }

  // From the back: tasks tend to finish in the order they started, so that takes the fewest wakes.
  template <class Relay> bool wait_for_one(Relay& relay) {
    while (unchecked_ > 0)
      if (relay.wait_for(tasks_[--unchecked_])) return true;
    return false;
  }

  template <class Visit> void visit_all(Visit visit) {
    for (task<T>& input : tasks_) visit(input);
  }

  // With `keeps`, no value is taken unless all are, and the inputs stay for `give_back`.
  void gather(outcome<result_type>& result, failures& failed, bool keeps) {
    if (keeps) visit_all([&](task<T>& input) { failed.collect(input); });
    if (failed.any()) return;
    for (task<T>& input : tasks_) {
      outcome<T>& finished = task_access::peek(input);
      if (MOVENEXT_UNLIKELY(finished.kind() != holds::value)) {
        failed.collect(input);
        continue;
      }
      if constexpr (!std::is_void_v<T>) keep_value(finished, failed);
      keeps ? finished.clear() : task_access::drop_value(input); // While its frame is in the cache.
    }
    if constexpr (std::is_void_v<T>)
      result.set_value();
    else
      result.set_value(std::move(values_));
  }

  void give_back([[maybe_unused]] outcome<result_type>& result) noexcept {
    if constexpr (std::is_object_v<T>)
      for (std::size_t index = 0; index < tasks_.size(); ++index) {
        auto&& value = result.get()[index];
        restore(tasks_[index], value);
      }
  }

  void clear() noexcept { std::vector<task<T>>().swap(tasks_); }

private:
  MOVENEXT_NOINLINE static void move_values(outcome<result_type>& result,
                                            std::vector<task<T>>& tasks) {
    if constexpr (std::is_void_v<T>) {
      result.set_value();
    } else {
      result_type values;
      values.reserve(tasks.size());
      for (task<T>& input : tasks)
        values.push_back(std::forward<T>(task_access::local(input).get()));
      result.set_value(std::move(values));
    }
    std::vector<task<T>>().swap(tasks);
  }

  MOVENEXT_INLINE void keep_value(outcome<T>& finished, failures& failed) noexcept {
    MOVENEXT_TRY { values_.push_back(std::forward<T>(finished.get())); }
    MOVENEXT_CATCH_ALL { failed.add(current_exception()); }
  }

  std::vector<task<T>> tasks_;
  element_t<result_type> values_;
  std::size_t unchecked_;
};

template <class... Ts> class tuple_inputs {
public:
  using result_type = std::tuple<element_t<Ts>...>;

  explicit tuple_inputs(task<Ts>&... tasks) : tasks_(std::move(tasks)...) {}

  static bool settle(bool may_join, task<Ts>&... tasks) noexcept {
    return (!may_join || join_backwards(tasks...)) && (is_at_hand(tasks) && ...);
  }

  static void take_values(outcome<result_type>& result, task<Ts>&... tasks) {
    result.set_value(take_element(tasks)...);
    (tasks.forget(), ...);
  }

  template <class Relay> bool wait_for_one(Relay& relay) {
    return std::apply([&](auto&... input) { return (relay.wait_for(input) || ...); }, tasks_);
  }

  template <class Visit> void visit_all([[maybe_unused]] Visit visit) {
    std::apply([&](auto&... input) { (visit(input), ...); }, tasks_);
  }

  void gather(outcome<result_type>& result, failures& failed, bool) {
    visit_all([&](auto& input) { failed.collect(input); });
    if (failed.any()) return;
    MOVENEXT_TRY {
      std::apply([&](auto&... input) { result.set_value(take_element(input)...); }, tasks_);
    }
    MOVENEXT_CATCH_ALL { failed.add(current_exception()); }
  }

  void give_back(outcome<result_type>& result) noexcept {
    const auto restore_all = [&](auto&... value) {
      std::apply([&](auto&... input) { (restore(input, value), ...); }, tasks_);
    };
    std::apply(restore_all, result.get());
  }

  void clear() noexcept {
    visit_all([](auto& input) { input.forget(); });
  }

private:
  std::tuple<task<Ts>...> tasks_;
};

template <class Operation> bool is_input_of(link& operation, const waiter_word* word) noexcept {
  bool found = false;
  static_cast<Operation&>(operation).inputs.visit_all(
      [&](auto& input) { found = found || has_word(input, word); });
  return found;
}

// If any input is a wait that can be withdrawn, so is the whole.
template <class Inputs, class T = typename Inputs::result_type>
class when_all_operation final : public relay<when_all_operation<Inputs, T>>, public composite<T> {
public:
  template <class... Tasks> MOVENEXT_NOINLINE static task<T> start(Tasks&... tasks) {
    auto* const self = new when_all_operation(tasks...);
    self->on_wake();
    return self->make_task();
  }

  void on_wake() noexcept {
    if (!inputs.wait_for_one(*this)) this->let_go();
  }

  Inputs inputs;

private:
  template <class... Tasks> explicit when_all_operation(Tasks&... tasks) : inputs(tasks...) {
    this->onward = this->awaiters();
    inputs.visit_all([&](auto& input) { this->pass_withdrawals_to(input); });
    listing_.begin(*this, &is_input_of<when_all_operation>);
  }

  // Some of several sends may have had their effect already, so a limit withdraws none of them.
  bool withdraw_inputs(withdrawal) noexcept override {
    inputs.visit_all([&](auto& input) {
      operation_base* const inner = task_access::operation_of(input);
      if (inner && inner->rank < this->rank) inner->withdraw(withdrawal::dropped);
    });
    return false;
  }

  void end() noexcept override {
    listing_.end();
    const bool keeps = this->rank > 0;
    failures failed;
    inputs.gather(this->result(), failed, keeps);
    if (!keeps || failed.any()) inputs.clear();
    if (!failed.any()) return this->finish();
    this->result().clear();
    this->finish(std::move(failed).store(this->result()));
  }

  bool take_back() noexcept override {
    inputs.give_back(this->result());
    return false;
  }

  gathering listing_;
};

// Tasks that hold their values already, or do after their jobs have run in place, need no
// operation.
template <class Inputs, class... Tasks>
MOVENEXT_INLINE task<typename Inputs::result_type> gather_all(Tasks&... tasks) {
  task<typename Inputs::result_type> all;
  if (Inputs::settle(/*may_join=*/last_call == call_mark(&all), tasks...))
    Inputs::take_values(task_access::local(all), tasks...);
  else
    ::new (place{&all}) decltype(all)(when_all_operation<Inputs>::start(tasks...));
  return all;
}

} // namespace detail

// A task of a vector of the results, in input order, or a `task<>` for tasks without results.
template <class T>
MOVENEXT_INLINE task<typename detail::vector_of<T>::type> when_all(std::vector<task<T>>&& tasks) {
  MOVENEXT_NEEDS_HEAP(T, "when_all of a vector", "pass the tasks one by one");
  return detail::gather_all<detail::vector_inputs<T>>(tasks);
}

// A task of a tuple of the results, with std::monostate for a task that has none.
template <class... Ts> task<std::tuple<detail::element_t<Ts>...>> when_all(task<Ts>&&... tasks) {
  (detail::task_access::require_unawaited(tasks), ...);
  return detail::gather_all<detail::tuple_inputs<Ts...>>(tasks...);
}

} // namespace movenext
