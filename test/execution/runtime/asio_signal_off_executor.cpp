// A token's signal reaches an Asio operation on its executor, also when redirect_error wraps use_task.
// REQUIRES: asio
// RUN: %gxx %s -o %t && %t
#include <asio.hpp>
#include <movenext/asio.hpp>
#include <cstdio>
#include <memory>
#include <thread>
#include <unistd.h>
int on_executor, elsewhere;
// An operation that waits to be cancelled, and records where that happens.
struct start {
  using executor_type = asio::io_context::executor_type;
  executor_type executor;
  executor_type get_executor() const noexcept { return executor; }
  template <class Handler> void operator()(Handler handler) const {
    auto slot = asio::get_associated_cancellation_slot(handler);
    auto home = asio::get_associated_executor(handler, executor);
    slot.assign([io = executor, home, kept = std::make_unique<Handler>(std::move(handler))](asio::cancellation_type) mutable {
      ++(io.running_in_this_thread() ? on_executor : elsewhere);
      if (kept) asio::post(home, [done = std::move(kept)] { (*done)(asio::error_code(asio::error::operation_aborted)); });
    });
  }
};
template <class Token> auto wait(asio::io_context& io, Token token) {
  return asio::async_initiate<Token, void(asio::error_code)>(start{io.get_executor()}, token);
}
int main() {
  alarm(120);
  asio::io_context io;
  movenext::cancellation_source stop;
  asio::error_code code;
  auto plain = wait(io, movenext::use_task(stop.token()));
  auto wrapped = wait(io, asio::redirect_error(movenext::use_task(stop.token()), code));
  std::thread([&] { stop.cancel(); }).join();
  io.poll();
  if (on_executor != 2 || elsewhere) return std::printf("%d signals on the executor, %d elsewhere\n", on_executor, elsewhere), 1;
  std::puts("ok");
}
