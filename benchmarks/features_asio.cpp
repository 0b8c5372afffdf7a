// The jobs of features.cpp on Asio's own C++20 coroutines. A channel stands for what Asio lacks: a
// rendezvous for a task_source, and one of capacity 1 for a mutex. A weak_ptr stands for an
// async_owner, and co_spawn for a task_group.
#include "stopwatch.hpp"

#include <utility>

// Asio 1.22 takes every Clang for one without standard coroutines.
#define ASIO_HAS_CO_AWAIT 1
#define ASIO_HAS_STD_COROUTINE 1

#include <asio.hpp>
#include <asio/experimental/awaitable_operators.hpp>
#include <asio/experimental/channel.hpp>
#include <asio/experimental/coro.hpp>

using asio::awaitable, asio::use_awaitable;
using namespace asio::experimental::awaitable_operators;
using Channel = asio::experimental::channel<void(asio::error_code, int)>;
using Socket = asio::local::stream_protocol::socket;

namespace {

struct Job {
  asio::io_context io{1};
  int count, done = 0;

  void start(awaitable<void> work) { asio::co_spawn(io, std::move(work), asio::detached); }

  awaitable<void> yields() {
    for (; done < count; ++done) co_await asio::post(io, use_awaitable);
  }

  static awaitable<int> one() { co_return 1; }

  awaitable<void> runs() {
    static asio::thread_pool pool(2);
    while (done < count) done += co_await asio::co_spawn(pool, one(), use_awaitable);
  }

  awaitable<void> one_delay() {
    asio::steady_timer timer(io, pause_length);
    co_await timer.async_wait(use_awaitable);
    ++done;
  }

  awaitable<void> delays() {
    for (int i = 0; i < count; ++i) start(one_delay());
    co_return;
  }

  awaitable<void> delays_in_turn() {
    for (asio::steady_timer timer(io); done < count; ++done) {
      timer.expires_after(short_pause);
      co_await timer.async_wait(use_awaitable);
    }
  }

  awaitable<void> send_all(Channel &pipe) const {
    for (int i = 0; i < count; ++i) co_await pipe.async_send({}, 1, use_awaitable);
  }

  awaitable<void> receive_all(Channel &pipe) {
    while (done < count) done += co_await pipe.async_receive(use_awaitable);
  }

  awaitable<void> send_slowly(Channel &pipe) {
    for (int i = 0; i < count; ++i) {
      co_await asio::post(io, use_awaitable);
      co_await pipe.async_send({}, 1, use_awaitable);
    }
  }

  awaitable<void> timed_messages() {
    Channel pipe(io, 0);
    start(send_slowly(pipe));
    for (asio::steady_timer timer(io); done < count;) {
      timer.expires_after(an_hour);
      done += std::get<0>(
          co_await (pipe.async_receive(use_awaitable) || timer.async_wait(use_awaitable)));
    }
  }

  awaitable<void> selects() {
    Channel busy(io, 0), idle(io, 0);
    start(send_slowly(busy));
    while (done < count)
      done += std::get<0>(
          co_await (busy.async_receive(use_awaitable) || idle.async_receive(use_awaitable)));
  }

  awaitable<int> step(std::weak_ptr<int> owner) {
    co_await asio::post(io, use_awaitable);
    co_return owner.expired() ? 0 : 1;
  }

  awaitable<void> count_later() {
    co_await asio::post(io, use_awaitable);
    ++done;
  }

  awaitable<void> groups() {
    for (int i = 0; i < count; ++i) co_await asio::co_spawn(io, count_later(), use_awaitable);
  }

  awaitable<void> members() {
    const auto owner = std::make_shared<int>();
    while (done < count) done += co_await step(owner);
  }

  awaitable<void> locks() {
    Channel mutex(io, 1);
    for (; done < count; ++done) {
      co_await mutex.async_send({}, 1, use_awaitable);
      mutex.try_receive([](auto...) {});
    }
  }

  static asio::experimental::coro<int> ones(asio::any_io_executor, int count) {
    for (int i = 0; i < count; ++i) co_yield 1;
  }

  awaitable<void> items() {
    auto source = ones(io.get_executor(), count);
    while (done < count) done += *co_await source.async_resume(use_awaitable);
  }

  awaitable<void> echo(Socket &socket, int &rounds) const {
    char bytes[64] = {};
    for (; rounds < count; ++rounds) {
      co_await socket.async_read_some(asio::buffer(bytes), use_awaitable);
      co_await socket.async_write_some(asio::buffer(bytes), use_awaitable);
    }
  }
};

auto on_loop(awaitable<void> (Job::*work)()) {
  return [work](int count) {
    Job job{.count = count};
    job.start((job.*work)());
    job.io.run();
    return job.done;
  };
}

int sources(int count) {
  Job job{.count = count};
  Channel source(job.io, 0);
  job.start(job.receive_all(source));
  while (job.io.poll() && job.done < count) source.try_send(asio::error_code{}, 1);
  return job.done;
}

int messages(int count) {
  Job job{.count = count};
  Channel pipe(job.io, 16);
  job.start(job.send_all(pipe));
  job.start(job.receive_all(pipe));
  job.io.run();
  return job.done;
}

int echoes(int count) {
  Job job{.count = count};
  Socket left(job.io), right(job.io);
  asio::local::connect_pair(left, right);
  left.send(asio::buffer("ping"));
  int returned = 0;
  job.start(job.echo(left, job.done));
  job.start(job.echo(right, returned));
  job.io.run();
  return std::min(job.done, returned);
}

} // namespace

int main() {
  time_job("yield", many, on_loop(&Job::yields));
  time_job("run", some, on_loop(&Job::runs));
  time_job("delay", many, on_loop(&Job::delays));
  time_job("delay_in_turn", few, on_loop(&Job::delays_in_turn));
  time_job("task_source", many, sources);
  time_job("channel", many, messages);
  time_job("with_timeout", some, on_loop(&Job::timed_messages));
  time_job("when_any", some, on_loop(&Job::selects));
  time_job("task_group", some, on_loop(&Job::groups));
  time_job("async_owner", many, on_loop(&Job::members));
  time_job("async_mutex", many, on_loop(&Job::locks));
  time_job("stream", many, on_loop(&Job::items));
  time_job("echo", some, echoes);
}
