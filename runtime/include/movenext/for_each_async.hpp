#pragma once

#include <movenext/detail/activation.hpp>
#include <movenext/detail/failures.hpp>
#include <movenext/detail/invoke.hpp>
#include <movenext/detail/pooled.hpp>
#include <movenext/port/error_ptr.hpp>
#include <movenext/port/locals.hpp>
#include <movenext/port/mutex.hpp>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector> // Declares std::begin and std::end, and is much lighter than <iterator>.

namespace movenext {
namespace detail {

template <class Range> auto begin_of(Range& range) {
  using std::begin;
  return begin(range);
}
template <class Range> auto end_of(Range& range) {
  using std::end;
  return end(range);
}

// One thread at a time, the launcher, walks the range and calls the function. A call that ends
// meanwhile only leaves it a free place, so calls that finish at once do not nest.
template <class Range, class Function> class for_each_operation : public pooled {
public:
  for_each_operation(task<>& consumer, Range&& range, std::size_t limit, Function&& function)
      : done(consumer), range_(std::forward<Range>(range)), function_(std::move(function)),
        limit_(limit) {}

  void start() noexcept {
    mutex_hold hold(lock_);
    launch_while_room(hold, true);
  }

  promise<void> done;

private:
  using iterator = decltype(detail::begin_of(std::declval<Range&>()));
  using sentinel = decltype(detail::end_of(std::declval<Range&>()));
  using item_type = decltype(*std::declval<iterator&>());
  using argument = std::conditional_t<std::is_invocable_v<Function&, item_type>, item_type&&,
                                      std::remove_reference_t<item_type>&>;

  struct call : link, pooled {
    explicit call(for_each_operation& from)
        : link{{{}, from.context_}, from.done.awaiters()}, owner(from), item(*from.position_) {
      resume = calling(&on_wake);
    }

    for_each_operation& owner;
    item_type item; // Outlives the call, even if the iterator gives it by value.
    task<unwrapped_result_t<Function, argument>> started;
  };

  static void on_wake(void* address) noexcept {
    auto* ended = static_cast<call*>(&link::from_argument(address));
    for_each_operation& self = ended->owner;
    const error_ptr* const reason = take_abandonment_reason();
    mutex_hold hold = self.end_call(ended);
    if (reason) self.failed_.add(*reason);
    if (!self.launching_) self.launch_while_room(hold, false);
  }

  mutex_hold end_call(call* ended) noexcept {
    if (task_access::finished(ended->started).has_error()) {
      const std::lock_guard<mutex> hold(lock_);
      failed_.collect(ended->started);
    }
    delete ended;
    mutex_hold hold(lock_);
    --running_;
    return hold;
  }

  void launch_while_room(mutex_hold& hold, bool is_first) noexcept {
    launching_ = true;
    while (running_ < limit_ && !exhausted_ && !failed_.any()) {
      ++running_;
      hold.unlock();
      hold = launch_one(is_first);
    }
    launching_ = false;
    if (running_ > 0) return;
    hold.unlock();
    failures found = std::move(failed_);
    if (found.any()) return std::move(found).deliver(retire(this));
    retire(this).set_value();
  }

  // The first launcher is still inside the call of `for_each_async`.
  mutex_hold launch_one(bool is_first) noexcept {
    call* next = next_call();
    if (!next) {
      mutex_hold hold(lock_);
      exhausted_ = true;
      --running_;
      return hold;
    }
    call_for(is_first ? nullptr : next->onward, [&] {
      locals_.apply(
          [&] { next->started = invoke_as_task(function_, static_cast<argument>(next->item)); });
    });
    if (!task_access::try_wait(next->started, *next)) return end_call(next);
    return mutex_hold(lock_);
  }

  // Null at the end of the range, or after a failure.
  call* next_call() noexcept {
    MOVENEXT_TRY {
      if (std::exchange(begun_, true)) ++position_;
      return position_ != end_ ? new call(*this) : nullptr;
    }
    MOVENEXT_CATCH_ALL {
      const std::lock_guard<mutex> hold(lock_);
      failed_.add(current_exception());
      return nullptr;
    }
  }

  // The launcher's.
  Range range_;
  iterator position_ = detail::begin_of(range_);
  sentinel end_ = detail::end_of(range_);
  bool begun_ = false;
  Function function_;
  captured_locals locals_;
  const context_id context_ = this_thread.context;

  mutex lock_;
  const std::size_t limit_;
  std::size_t running_ = 0;
  bool launching_ = false, exhausted_ = false;
  failures failed_;
};

} // namespace detail

// Calls `function(item)` for each item in order, on the context, with at most `limit` calls
// unfinished. After one fails, no more start. An lvalue range is borrowed, and an rvalue is kept.
template <class Range, class Function>
task<> for_each_async(Range&& range, std::size_t limit, Function function) {
  if (limit == 0) detail::fail<std::invalid_argument>("for_each_async needs a limit above zero");
  task<> all;
  (new detail::for_each_operation<Range, Function>(all, std::forward<Range>(range), limit,
                                                   std::move(function)))
      ->start();
  return all;
}

} // namespace movenext
