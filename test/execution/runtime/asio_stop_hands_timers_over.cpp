// A timeout fires after its io_context has been stopped, though the only thread waits elsewhere.
// REQUIRES: asio
// RUN: %gxx %s -o %t && %t job && %t completion && %t timeout
#include <asio/io_context.hpp>
#include <movenext/asio.hpp>

#include <future>
#include <string>
#include <unistd.h>

using namespace movenext;
using namespace std::chrono_literals;

int main(int, char **arguments) {
  alarm(120);
  const std::string stopper = arguments[1];
  asio::io_context io;
  asio_scheduler context(io.get_executor());
  const cancellation_source early, late;
  std::promise<void> called;
  cancellation_registration stopping, calling;
  const auto stop = [&] {
    late.cancel_after(1ms);
    io.stop();
  };
  run(context, [&] {
    calling = late.token().on_cancel([&] { called.set_value(); });
    if (stopper == "job") stop();
    if (stopper == "completion") asio::post(io, use_task).then([&](task<>) { stop(); }).forget();
    if (stopper == "timeout") stopping = early.token().on_cancel(stop), early.cancel_after(1ms);
  }).forget();
  io.run();
  called.get_future().wait();
  stopping.unregister(), calling.unregister();
}
