// A call that is made later, with the async_local values of now. It lies in the same block as the
// shared state of its task. The function object lives until the task that it returns has finished,
// since that task may refer to its captures.
#pragma once

#include <movenext/detail/activation.hpp>
#include <movenext/detail/invoke.hpp>
#include <movenext/detail/joining.hpp>
#include <movenext/detail/operation.hpp>
#include <movenext/detail/owned.hpp>
#include <movenext/detail/relay.hpp>
#include <movenext/detail/task_frame.hpp>
#include <movenext/port/error_ptr.hpp>
#include <movenext/port/locals.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace movenext::detail {

// A block whose outcome takes the place of the call, as it does that of a machine.
template <class T, std::size_t Size, std::size_t Alignment> struct plain_call_block {
  using frame = sized_frame<T, Size, Alignment>;
  static constexpr holds kind = holds::elsewhere;

  MOVENEXT_INLINE static shared_state<T>& make() { return *frame().release(); }
  MOVENEXT_INLINE static void* call_in(shared_state<T>& state) noexcept {
    return frame::machine(&state);
  }
  MOVENEXT_INLINE static void discard(shared_state<T>& state) noexcept {
    frame_pool::deallocate(&state, frame::size, frame::alignment);
  }

  static void finish_as(shared_state<T>& state, task<T>& finished) noexcept {
    static_assert(frame::size >= sizeof(shared_state<T>) + sizeof(void*), "room for a fault_list*");
    owned<fault_list> faults = task_access::take_fault_list(finished);
    ::new (place{&state.result}) outcome<T>(std::move(task_access::finished(finished)));
    state.finish(frame::finished_word, std::move(faults));
  }
};

// A block whose value, if nobody reads it, goes back to the task that it came from, and so to a
// channel. That task is never withdrawn, since the call's function object must live until its end.
template <class T, std::size_t Size, std::size_t Alignment>
class returning_call_block final : public operation<T> {
public:
  static constexpr holds kind = holds::operation;

  static shared_state<T>& make() { return (new returning_call_block)->state(); }
  static void* call_in(shared_state<T>& state) noexcept { return of(state).call_; }
  static void discard(shared_state<T>& state) noexcept { delete &of(state); }

  static void finish_as(shared_state<T>& state, task<T>& finished) noexcept {
    owned<fault_list> faults = task_access::take_fault_list(finished);
    state.result.take_over(task_access::peek(finished));
    if (task_access::operation_of(finished)) of(state).origin_ = std::move(finished);
    of(state).finish(std::move(faults));
  }

private:
  static returning_call_block& of(shared_state<T>& state) noexcept {
    return static_cast<returning_call_block&>(state.operation());
  }

  bool withdraw(withdrawal) noexcept override { return false; }
  bool take_back() noexcept override {
    if (task_access::operation_of(origin_)) task_access::peek(origin_).take_over(this->result());
    return false;
  }

  task<T> origin_;
  alignas(Alignment) unsigned char call_[Size];
};

// The functions that take an address take that of the shared state.
template <class Function> class call_operation {
public:
  using value_type = unwrapped_result_t<Function>;
  using state_type = shared_state<value_type>;

  template <class... From> MOVENEXT_INLINE static state_type& make(From&&... from) {
    state_type& state = block::make();
    rollback undo([&]() MOVENEXT_INLINE_LAMBDA { block::discard(state); });
    ::new (place{block::call_in(state)}) call(std::in_place, static_cast<From&&>(from)...);
    undo.dismiss();
    return state;
  }

  // There is one task, which may be made even after the call has ended.
  MOVENEXT_INLINE static task<value_type> task_of(state_type& state) noexcept {
    task<value_type> made;
    task_access::local(made).adopt({&state, block::kind});
    return made;
  }

  static Function& function_in(state_type& state) noexcept { return call_in(state).function; }

  // For a call that has no task, and that no other thread has seen.
  MOVENEXT_INLINE static void discard(void* address) noexcept {
    auto& state = *static_cast<state_type*>(address);
    call_in(state).~call();
    block::discard(state);
  }

  // Makes the call, for any scheduler.
  static void start(void* address) noexcept { execute(*static_cast<state_type*>(address), false); }

  // Makes it on this thread's context when the task has finished, or at once if it has.
  template <class T> static void start_after(state_type& state, task<T>& first) {
    watcher& node = make_watcher(state);
    node.context = this_thread.context;
    node.resume = node.calling(
        [](void* argument) { start(static_cast<watcher&>(link::from_argument(argument)).state); });
    if (task_access::try_wait(first, node)) return;
    call_function(make_watcher(state), false);
    node.watch();
  }

private:
  struct watcher : relay<watcher> {
    explicit watcher(state_type& of) noexcept : state(&of) { this->onward = &of.word; }

    void watch() noexcept {
      if (!this->wait_for(returned)) on_wake();
    }

    // Whatever the call held is gone before anyone resumes.
    void on_wake() noexcept {
      task<value_type> finished = std::move(returned);
      state_type& own = *state;
      call_in(own).~call();
      block::finish_as(own, finished);
    }

    state_type* state;
    task<value_type> returned;
  };

  struct call {
    template <class... From>
    MOVENEXT_INLINE explicit call(std::in_place_t, From&&... from)
        : function(static_cast<From&&>(from)...) {}
    MOVENEXT_INLINE ~call() {} // NOLINT(modernize-use-equals-default): the union would delete it.

    Function function;
    captured_locals locals;
    union {
      watcher node; // Left unset by a call that ends in place, and holds nothing at the end.
    };
  };

  // A received item is always inside an object: an optional, or a tuple or vector of those.
  using returned_type = std::invoke_result_t<Function&>;
  using block = std::conditional_t<std::is_class_v<value_type> &&
                                       std::is_same_v<plain_t<returned_type>, task<value_type>>,
                                   returning_call_block<value_type, sizeof(call), alignof(call)>,
                                   plain_call_block<value_type, sizeof(call), alignof(call)>>;
  static constexpr bool can_be_last =
      is_last_caller<Function> && std::is_same_v<returned_type, task<value_type>>;

  MOVENEXT_INLINE static call& call_in(state_type& state) noexcept {
    return *static_cast<call*>(block::call_in(state));
  }
  static watcher& make_watcher(state_type& state) noexcept {
    return *::new (place{&call_in(state).node}) watcher(state);
  }

  MOVENEXT_NOINLINE static void execute(state_type& state, bool is_last) noexcept {
    watcher& node = make_watcher(state);
    if (const error_ptr* reason = take_abandonment_reason())
      task_access::local(node.returned).set_error(*reason);
    else
      call_for(node.onward, [&] { call_function(node, is_last); });
    node.watch();
  }

  static void call_function(watcher& node, [[maybe_unused]] bool is_last) noexcept {
    call& own = call_in(*node.state);
    own.locals.apply([&] {
      if constexpr (can_be_last)
        call_into(&node.returned, own.function, is_last);
      else
        ::new (place{&node.returned}) task<value_type>(invoke_as_task(own.function));
    });
  }

  MOVENEXT_INLINE static void call_into(task<value_type>* result, Function& function,
                                        bool is_last) noexcept {
    const std::uintptr_t outer = last_call;
    if (is_last) last_call = call_mark(result);
    MOVENEXT_TRY { ::new (place{result}) task<value_type>(function()); }
    MOVENEXT_CATCH_ALL {
      task_access::local(*::new (place{result}) task<value_type>).adopt(caught_error());
    }
    last_call = outer;
  }

  static void start_last(void* address) noexcept {
    execute(*static_cast<state_type*>(address), true);
  }

  // The function builds its task over the one that is awaited. If that has a value at once, nobody
  // has needed the shared state.
  static void run_in_place(void* address, [[maybe_unused]] void* holder) noexcept {
    auto& state = *static_cast<state_type*>(address);
    if constexpr (can_be_last) {
      call& own = call_in(state);
      if (MOVENEXT_LIKELY(own.locals.is_empty() && !this_thread.locals)) {
        auto* const awaited = static_cast<task<value_type>*>(holder);
        call_into(awaited, own.function, true);
        install(nullptr);
        if (MOVENEXT_LIKELY(task_access::local(*awaited).kind() == holds::value))
          return discard(address);
        return watch_instead(state, *awaited);
      }
    }
    execute(state, true);
  }

  MOVENEXT_NOINLINE static void watch_instead(state_type& state,
                                              task<value_type>& awaited) noexcept {
    watcher& node = make_watcher(state);
    task_access::local(node.returned).take_over(task_access::local(awaited));
    task_access::local(awaited).adopt({&state, block::kind});
    node.watch();
  }

public:
  // For a worker's deque.
  static constexpr job_kind kind{&start_last, &run_in_place};
};

} // namespace movenext::detail
