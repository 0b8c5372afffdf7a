// Async functions lowered by hand, so that the runtime can be tested without the compiler.
#pragma once

#include <movenext/async.hpp>

#include <exception>
#include <new>
#include <type_traits>
#include <utility>

namespace testing_support {

using namespace movenext;

// The machine of
//   for (int i = 0; i < count; ++i) consume(await produce(i));
//   finish();
// where `consume` takes no argument if the await gives none, and `finish` gives the result.
template <class Return, class Produce, class Consume, class Finish> struct loop_machine {
  using builder_type = builder_for<Return>;
  using operand = std::invoke_result_t<Produce&, int>;

  loop_machine(int times, Produce& p, Consume& c, Finish& f)
      : count(times), produce(std::move(p)), consume(std::move(c)), finish(std::move(f)) {}
  ~loop_machine() {}

  void move_next(typename builder_type::turn_type& turn) {
    MOVENEXT_TRY { body(turn); }
    MOVENEXT_CATCH_ALL {
      state = -2;
      builder.set_exception(std::current_exception(), turn);
    }
  }

  void body(typename builder_type::turn_type& turn) {
    for (; i < count; ++i) {
      if (state != 0) {
        ::new (static_cast<void*>(&awaiter)) awaiter_for<operand>{produce(i)};
        if (!awaiter.is_completed()) {
          state = 0;
          builder.await_on_completed(awaiter, *this, turn);
          return;
        }
      } else if (turn.abandons(awaiter)) {
        return;
      }
      state = -1;
      if constexpr (detail::is_valid<stopper, operand>)
        if (awaiter.ends_function()) break;
      if constexpr (std::is_void_v<await_result_t<operand>>) {
        awaiter.get_result();
        consume();
      } else {
        consume(awaiter.get_result());
      }
    }
    if constexpr (std::is_void_v<typename builder_type::result_type>)
      finish();
    else
      turn.return_value(finish());
    state = -2;
    builder.set_result(turn);
  }

  template <class T> using stopper = decltype(std::declval<T&>().ends_function());

  int state = -1;
  builder_type builder;
  int count, i = 0;
  Produce produce;
  Consume consume;
  Finish finish;
  union {
    awaiter_for<operand> awaiter;
  };
};

struct nothing {
  template <class... Ignored> void operator()(Ignored&&...) const noexcept {}
};

template <class Return = task<>, class Produce, class Consume = nothing, class Finish = nothing>
Return await_each(int count, Produce produce, Consume consume = {}, Finish finish = {}) {
  return builder_for<Return>::start([&] {
    return loop_machine<Return, Produce, Consume, Finish>(count, produce, consume, finish);
  });
}

// consume(await produce());
template <class Return = task<>, class Produce, class Consume = nothing>
Return await_once(Produce produce, Consume consume = {}) {
  return await_each<Return>(
      1, [make = std::move(produce)](int) mutable -> decltype(auto) { return make(); },
      std::move(consume));
}

// The machine of
//   for (int i = 0; i < count; ++i) { await pause(i); await emit(i); }
// followed by a `[[finally]] { await pause(-1); }`.
template <class Pause> struct counting_machine {
  using builder_type = builder_for<stream<int>>;

  counting_machine(int times, Pause& p) : count(times), pause(std::move(p)) {}
  ~counting_machine() {}

  void move_next(builder_type::turn_type& turn) {
    MOVENEXT_TRY { body(turn); }
    MOVENEXT_CATCH_ALL { builder.set_exception(std::current_exception(), turn); }
  }

  void body(builder_type::turn_type& turn) {
    switch (state) {
    case 0:
      if (turn.abandons(paused)) return;
      goto resume0;
    case 1:
      goto resume1;
    case 2:
      if (turn.abandons(paused)) return;
      goto resume2;
    }
    for (; i < count; ++i) {
      if (pauses(i, 0, turn)) return;
    resume0:
      paused.get_result();
      ::new (static_cast<void*>(&emitted)) decltype(emitted){emit(i)};
      state = 1;
      return builder.await_on_completed(emitted, *this, turn);
    resume1:
      if (emitted.ends_function()) break;
      emitted.get_result();
    }
    if (pauses(-1, 2, turn)) return;
  resume2:
    paused.get_result();
    builder.set_result(turn);
  }

  bool pauses(int argument, int at, builder_type::turn_type& turn) {
    ::new (static_cast<void*>(&paused)) decltype(paused){pause(argument)};
    if (paused.is_completed()) return false;
    state = at;
    builder.await_on_completed(paused, *this, turn);
    return true;
  }

  int state = -1;
  builder_type builder;
  int count, i = 0;
  Pause pause;
  union {
    awaiter_for<std::invoke_result_t<Pause&, int>> paused;
    awaiter_for<decltype(emit(std::declval<int&>()))> emitted;
  };
};

template <class Pause> stream<int> count_to(int count, Pause pause) {
  return builder_for<stream<int>>::start([&] { return counting_machine<Pause>(count, pause); });
}

inline stream<int> count_to(int count) {
  return count_to(count, [](int) { return completed_task(); });
}

} // namespace testing_support
