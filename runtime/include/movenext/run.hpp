// Running a function somewhere else. A task that it returns is unwrapped.
#pragma once

#include <movenext/detail/call_operation.hpp>
#include <movenext/detail/simulator.hpp>
#include <movenext/detail/threads.hpp>
#include <movenext/thread_pool.hpp>

#include <type_traits>
#include <utility>

namespace movenext {

struct long_running_t {
  explicit long_running_t() = default;
};
inline constexpr long_running_t long_running{};

namespace detail {

// The calling thread, if it is one of that pool's. Here and below, null is the default pool.
MOVENEXT_INLINE worker* worker_of(const scheduler* pool) noexcept {
  worker* const own = this_worker;
  if (MOVENEXT_UNLIKELY(!own) || MOVENEXT_UNLIKELY(simulating)) return nullptr;
  return MOVENEXT_LIKELY(pool ? own->serves(*pool) : own->serves_default_pool()) ? own : nullptr;
}

template <class Operation> MOVENEXT_NOINLINE void submit(scheduler* where, void* state) {
  rollback undo([state] { Operation::discard(state); });
  if (worker* const own = worker_of(where))
    own->fork({&Operation::kind, state});
  else
    (where ? *where : default_pool()).post({&Operation::start, state});
  undo.dismiss();
}

template <class Function> MOVENEXT_INLINE auto run_on(scheduler* where, Function&& function) {
  using operation_type = call_operation<std::decay_t<Function>>;
  auto& state = operation_type::make(static_cast<Function&&>(function));
  worker* const own = worker_of(where);
  if (MOVENEXT_UNLIKELY(!own) || MOVENEXT_UNLIKELY(!own->try_fork({&operation_type::kind, &state})))
    submit<operation_type>(where, &state);
  return operation_type::task_of(state);
}

} // namespace detail

template <class Function>
MOVENEXT_INLINE task<detail::unwrapped_result_t<std::decay_t<Function>>> run(scheduler& where,
                                                                             Function&& function) {
  return detail::run_on(&where, static_cast<Function&&>(function));
}

template <class Function>
MOVENEXT_INLINE task<detail::unwrapped_result_t<std::decay_t<Function>>> run(Function&& function) {
  return detail::run_on(nullptr, static_cast<Function&&>(function));
}

// Runs on a thread of its own, for work that would keep a pool thread from others.
template <class Function>
task<detail::unwrapped_result_t<std::decay_t<Function>>> run(long_running_t, Function&& function) {
  struct own_thread final : scheduler {
    void post(continuation work) override {
      if (detail::simulating) return detail::simulating->post_for(nullptr, work);
      detail::start_thread([work] {
        const detail::exit_watch watch;
        detail::pause_during_exit(true);
        const detail::resumption_scope scope;
        work();
      }).detach();
    }
  } where;
  return movenext::run(where, std::forward<Function>(function));
}

} // namespace movenext
