// Running a function somewhere else. A task that it returns is unwrapped.
#pragma once

#include <movenext/detail/call_operation.hpp>
#include <movenext/detail/simulator.hpp>
#include <movenext/detail/threads.hpp>
#include <movenext/thread_pool.hpp>

#include <memory>
#include <type_traits>
#include <utility>

namespace movenext {

struct long_running_t {
  explicit long_running_t() = default;
};
inline constexpr long_running_t long_running{};

template <class Function>
task<detail::unwrapped_result_t<std::decay_t<Function>>> run(scheduler& where,
                                                             Function&& function) {
  using operation_type = detail::call_operation<std::decay_t<Function>>;
  task<typename operation_type::value_type> result;
  auto operation = std::make_unique<operation_type>(result, std::forward<Function>(function));
  where.post(operation->starter());
  static_cast<void>(operation.release());
  return result;
}

template <class Function>
task<detail::unwrapped_result_t<std::decay_t<Function>>> run(Function&& function) {
  return movenext::run(default_pool(), std::forward<Function>(function));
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
        work();
      }).detach();
    }
  } where;
  return movenext::run(where, std::forward<Function>(function));
}

} // namespace movenext
