// The adapter also works if it comes before Asio, even where both kinds of Asio are installed.
// REQUIRES: asio
// RUN: %clangxx -Wall -Wextra -Werror %s -o %t && %t
#include <movenext/asio.hpp>

#include <asio.hpp>

int main() {
  asio::io_context io;
  movenext::asio_scheduler context(io.get_executor());
  asio::steady_timer timer(io, std::chrono::hours(1));
  const movenext::cancellation_source source;
  movenext::task<> waited = movenext::run(context, [&] {
    source.cancel_after(std::chrono::milliseconds(1));
    return timer.async_wait(movenext::use_task(source.token()));
  });
  io.run();
  return waited.status() != movenext::task_status::canceled;
}
