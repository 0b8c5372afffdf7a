// Each feature of the runtime, doing the job that features_asio.cpp does with Asio's coroutines.
#include "stopwatch.hpp"

#include <asio.hpp>
#include <movenext/asio.hpp>
#include <movenext/async.hpp>

#include <vector>

using movenext::task;
using Socket = asio::local::stream_protocol::socket;

[[async]] task<int> yields(int count) {
  for (int i = 0; i < count; ++i) await movenext::yield();
  return count;
}

[[async]] task<int> runs(int count) {
  int done = 0;
  while (done < count) done += await movenext::run([] { return 1; });
  return done;
}

[[async]] task<int> one_delay() {
  await movenext::delay(pause_length);
  return 1;
}

[[async]] task<int> delays(int count) {
  std::vector<task<int>> all;
  for (int i = 0; i < count; ++i) all.push_back(one_delay());
  return static_cast<int>((await movenext::when_all(std::move(all))).size());
}

[[async]] task<int> delays_in_turn(int count) {
  for (int i = 0; i < count; ++i) await movenext::delay(short_pause);
  return count;
}

[[async]] task<int> take_results(movenext::task_source<int> &source, int count) {
  int done = 0;
  while (done < count) {
    source = {};
    done += await source.get_task();
  }
  return done;
}

int sources(int count) {
  movenext::task_source<int> source;
  task<int> taker = take_results(source, count);
  for (int i = 0; i < count; ++i) movenext::task_source<int>(std::move(source)).set_result(1);
  return taker.get();
}

[[async]] task<> send_all(movenext::channel<int> &pipe, int count) {
  for (int i = 0; i < count; ++i) await pipe.send(1);
}

[[async]] task<> send_slowly(movenext::channel<int> &pipe, int count) {
  for (int i = 0; i < count; ++i) {
    await movenext::yield();
    await pipe.send(1);
  }
}

[[async]] task<> count_later(int &done) {
  await movenext::yield();
  ++done;
}

[[async]] task<int> messages(int count) {
  movenext::channel<int> pipe(16);
  task<> sender = send_all(pipe, count);
  int done = 0;
  while (done < count) done += *await pipe.receive();
  await sender;
  return done;
}

[[async]] task<int> timed_messages(int count) {
  movenext::channel<int> pipe(0);
  task<> sender = send_slowly(pipe, count);
  int done = 0;
  while (done < count)
    done += *await movenext::with_timeout([&](auto token) { return pipe.receive(token); }, an_hour);
  await sender;
  return done;
}

[[async]] task<int> selects(int count) {
  movenext::channel<int> busy(0), idle(0);
  task<> sender = send_slowly(busy, count);
  int done = 0;
  while (done < count) {
    auto first = busy.receive(), second = idle.receive();
    await movenext::when_any(first, second);
    done += *await first;
  }
  await sender;
  return done;
}

[[async]] task<int> groups(int count) {
  int done = 0;
  for (int i = 0; i < count; ++i) {
    movenext::task_group group;
    group.add(count_later(done));
  }
  return done;
}

struct Owner : movenext::async_owner {
  [[async]] task<int> step() {
    await movenext::yield();
    return 1;
  }
};

[[async]] task<int> members(int count) {
  Owner owner;
  int done = 0;
  while (done < count) done += await owner.step();
  return done;
}

[[async]] task<int> locks(int count) {
  movenext::async_mutex mutex;
  for (int i = 0; i < count; ++i) {
    const auto guard = await mutex.lock();
  }
  return count;
}

[[async]] movenext::stream<int> ones(int count) {
  for (int i = 0; i < count; ++i) await movenext::emit(1);
}

[[async]] task<int> items(int count) {
  movenext::stream<int> source = ones(count);
  int done = 0;
  while (const auto item = await source.next()) done += *item;
  return done;
}

[[async]] task<int> echo(Socket &socket, int count) {
  char bytes[64] = {};
  for (int i = 0; i < count; ++i) {
    await socket.async_read_some(asio::buffer(bytes), movenext::use_task);
    await socket.async_write_some(asio::buffer(bytes), movenext::use_task);
  }
  return count;
}

int echoes(int count) {
  asio::io_context io(1);
  Socket left(io), right(io);
  asio::local::connect_pair(left, right);
  left.send(asio::buffer("ping"));
  task<int> first = echo(left, count), second = echo(right, count);
  io.run();
  return std::min(first.get(), second.get());
}

auto on_loop(task<int> (*job)(int)) {
  return [job](int count) { return movenext::event_loop().run([&] { return job(count); }); };
}

int main() {
  time_job("yield", many, on_loop(yields));
  time_job("run", some, on_loop(runs));
  time_job("delay", many, on_loop(delays));
  time_job("delay_in_turn", few, on_loop(delays_in_turn));
  time_job("task_source", many, sources);
  time_job("channel", many, on_loop(messages));
  time_job("with_timeout", some, on_loop(timed_messages));
  time_job("when_any", some, on_loop(selects));
  time_job("task_group", some, on_loop(groups));
  time_job("async_owner", many, on_loop(members));
  time_job("async_mutex", many, on_loop(locks));
  time_job("stream", many, on_loop(items));
  time_job("echo", some, echoes);
}
