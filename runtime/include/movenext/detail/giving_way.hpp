// Lets the rest of a pool's work go first, for a call that has had its effect and need not wait.
#pragma once

#include <movenext/detail/operation.hpp>
#include <movenext/detail/owned.hpp>
#include <movenext/detail/simulator.hpp>
#include <movenext/detail/worker.hpp>
#include <movenext/ready.hpp>

namespace movenext::detail {

// It begins as a job, which moves it to the back of the queue. So a caller that blocks instead of
// pausing finds it in the deque, and ends it there and then.
class giving_way final : public operation<void> {
public:
  // Its task has finished unless this is a pool's thread, and other work is waiting there.
  MOVENEXT_COLD static task<> start() noexcept {
    static constexpr job_kind kind{&queue, &end_in_place, /*only_gives_way=*/true};
    worker* const own = this_worker;
    if (!own || simulating || this_thread.context != context_id::none || !own->has_waiting_work())
      return completed_task();
    MOVENEXT_TRY {
      owned<giving_way> made(new giving_way);
      own->fork({&kind, made.get()});
      return made.release()->make_task();
    }
    MOVENEXT_CATCH_ALL { return completed_task(); }
  }

private:
  bool withdraw(withdrawal) noexcept override { return true; }

  static void queue(void* address) noexcept {
    MOVENEXT_TRY { return this_worker->post_behind_others({&end, address}); }
    MOVENEXT_CATCH_ALL {}
    end(address);
  }
  static void end_in_place(void* address, void*) noexcept { end(address); }
  static void end(void* address) noexcept {
    auto& self = *static_cast<giving_way*>(address);
    self.result().set_value();
    self.finish();
  }
};

} // namespace movenext::detail
