#pragma once

#include <movenext/async_semaphore.hpp>

#include <utility>

namespace movenext {

// A fair lock that may be held across an await: `auto guard = await m.lock();`. It is not
// recursive.
class async_mutex {
public:
  using guard = async_semaphore::permit;

  task<guard> lock(cancellation_token token = {}) { return permits_.acquire(std::move(token)); }

  // An empty guard if the mutex is held.
  guard try_lock() noexcept { return permits_.try_acquire(); }

private:
  async_semaphore permits_{1};
};

} // namespace movenext
