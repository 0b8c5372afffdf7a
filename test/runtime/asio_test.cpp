#include "support.hpp"

#if defined(TEST_BOOST_ASIO)
#include <boost/asio.hpp>
namespace net = boost::asio;
using net_error = boost::system::system_error;
using boost::system::error_code;
#else
#include <asio.hpp>
namespace net = asio;
using net_error = std::system_error;
using std::error_code;
#endif

#include <movenext/asio.hpp>

namespace testing_support {

struct Asio : testing::Test {
  Asio() { net::local::connect_pair(near, far); }

  net::io_context io;
  net::local::stream_protocol::socket near{io}, far{io};
  char data[4] = {};
};

TEST_F(Asio, OperationsGiveTasksOfTheirResults) {
  task<std::size_t> read = net::async_read(near, net::buffer(data), use_task);
  task<std::size_t> written = net::async_write(far, net::buffer("abc"), use_task);
  task<> posted = net::post(io, use_task);
  io.run();
  EXPECT_EQ(read.get() + written.get(), 8U);
  EXPECT_STREQ(data, "abc");
  EXPECT_TRUE(posted.is_completed());
}

TEST_F(Asio, AnErrorCodeIsThrown) {
  task<std::size_t> read = near.async_read_some(net::buffer(data), use_task);
  far.close();
  io.run();
  try {
    read.get();
    ADD_FAILURE();
  } catch (const net_error& error) {
    EXPECT_EQ(error.code(), net::error::eof);
  }
}

TEST_F(Asio, ADroppedOperationReportsAnErrorButNoAbort) {
  unobserved_log log;
  net::steady_timer timer(io, 1h);
  (void)timer.async_wait(use_task);
  (void)near.async_read_some(net::buffer(data), use_task);
  timer.cancel();
  far.close();
  io.run();
  ASSERT_EQ(log.messages().size(), 1U);
  EXPECT_NE(log.messages()[0].find("End of file"), std::string::npos);
}

TEST_F(Asio, DestroyingTheContextBreaksPendingOperations) {
  task<> waiting;
  {
    net::io_context other;
    waiting = net::post(other, use_task);
  }
  EXPECT_THROW(waiting.get(), broken_promise);
}

TEST_F(Asio, TheSchedulerIsTheContextOfItsContinuations) {
  asio_scheduler context(net::make_strand(io));
  auto busy = net::make_work_guard(io);
  int resumed = 0;
  const auto check = [&] {
    EXPECT_EQ(scheduler::current(), &context);
    EXPECT_TRUE(io.get_executor().running_in_this_thread());
    if (++resumed == 4) busy.reset();
  };
  task<> done = run(context, [&] {
    return await_each(
        4, [&](int step) { return step % 2 ? delay(1ms) : net::post(io, use_task); }, check);
  });
  io.run();
  EXPECT_EQ(done.status(), task_status::completed);
  EXPECT_EQ(scheduler::current(), nullptr);
}

TEST_F(Asio, ACompletionIsPostedOnlyIfItIsNotOnTheSchedulersExecutor) {
  const auto handlers_run = [&](scheduler& context) {
    task<> done = run(context, [&] {
      return await_once([&] { return net::post(io, use_task); },
                        [&] { EXPECT_EQ(scheduler::current(), &context); });
    });
    io.restart();
    return io.run();
  };
  asio_scheduler same(io.get_executor());
  EXPECT_EQ(handlers_run(same), 2U);
  asio_scheduler strand(net::make_strand(io));
  EXPECT_EQ(handlers_run(strand), 3U);
}

TEST_F(Asio, TheSchedulerMayBeDestroyedBeforeItsIoContext) {
  task<> orphan;
  {
    net::io_context other;
    asio_scheduler context(other.get_executor());
    const scheduler_scope scope(context);
    orphan = await_once([&] { return net::post(other, use_task); });
  }
  EXPECT_EQ(orphan.status(), task_status::canceled);
}

TEST_F(Asio, TheSchedulerMayOutliveItsIoContext) {
  auto other = std::make_unique<net::io_context>();
  asio_scheduler context(net::make_strand(*other));
  const task_source<> source;
  task<> queued, waiting, timer;
  {
    const scheduler_scope scope(context);
    queued = await_once(yield);
    waiting = await_once([&] { return source.get_task(); });
    timer = delay(1ms);
  }
  other.reset();
  source.set_result();
  EXPECT_EQ(queued.status(), task_status::canceled);
  EXPECT_EQ(waiting.status(), task_status::canceled);
  EXPECT_EQ(run(context, nothing{}).status(), task_status::canceled);
  EXPECT_NO_THROW(timer.get());
}

TEST_F(Asio, TimersCountAsWorkAndCallBackOnTheExecutor) {
  asio_scheduler context(io.get_executor());
  const cancellation_source source, canceled_early;
  bool was_on_executor = false;
  cancellation_registration registration;
  task<> waited = run(context, [&] {
    registration = source.token().on_cancel(
        [&] { was_on_executor = io.get_executor().running_in_this_thread(); });
    source.cancel_after(1ms);
    delay(1h).forget();
    canceled_early.cancel_after(1h);
    canceled_early.cancel();
    return delay(1h, source.token());
  });
  io.run();
  EXPECT_THROW(waited.get(), operation_canceled);
  EXPECT_TRUE(was_on_executor);
}

TEST_F(Asio, ATimerFiresAfterItsIoContextHasStopped) {
  asio_scheduler context(io.get_executor());
  task<> timer;
  run(context, [&] {
    timer = delay(1ms);
    io.stop();
  }).forget();
  io.run();
  EXPECT_NO_THROW(timer.get());
}

TEST_F(Asio, RedirectingTheErrorKeepsTheByteCount) {
  error_code error;
  task<std::size_t> read =
      net::async_read(near, net::buffer(data), net::redirect_error(use_task, error));
  far.send(net::buffer("a"));
  far.close();
  io.run();
  EXPECT_EQ(read.get(), 2U);
  EXPECT_EQ(error, net::error::eof);
}

#if !defined(TEST_BOOST_ASIO) || BOOST_ASIO_VERSION >= 101900
TEST_F(Asio, AnObjectMayBeDestroyedAroundItsCancellation) {
  asio_scheduler context(io.get_executor());
  for (int yields = -1; yields < 40; ++yields) {
    const cancellation_source source;
    auto timer = std::make_unique<net::steady_timer>(io, 1h);
    task<> waited = timer->async_wait(use_task(source.token()));
    run(context, [&] {
      if (yields < 0) timer.reset();
      source.cancel();
      return await_each(yields, [](int) { return yield(); }, nothing{}, [&] { timer.reset(); });
    }).forget();
    io.restart();
    io.run();
    EXPECT_EQ(waited.status(), task_status::canceled);
  }
}

// Calls `last` in the handler that is `count` posts away.
template <class Executor>
void after_posts(Executor executor, int count, std::function<void()> last) {
  if (count == 0) return last();
  net::post(executor, [=] { after_posts(executor, count - 1, last); });
}

// `start(executor, token, waited)` gives the I/O object that it has begun an operation on. That is
// destroyed at each distance from the cancellation, while another handler keeps the queue busy.
template <class Start> void destroy_around_cancellation(Start start) {
  enum { outside, inside, other_thread };
  for (const int concurrency : {1, 2})
    for (const int canceller : {outside, inside, other_thread})
      for (int distance = -4; distance < 12; ++distance) {
        net::io_context io(concurrency);
        const auto executor = io.get_executor();
        const cancellation_source source;
        std::vector<task<>> waits;
        std::shared_ptr<void> object = start(executor, source.token(), waits);
        const auto cancel = [&] {
          canceller == other_thread ? std::thread([&] { source.cancel(); }).join()
                                    : source.cancel();
        };
        const auto destroy = [&] { object.reset(); };
        const auto both = [&] {
          if (distance < 0) return destroy(), after_posts(executor, -distance - 1, cancel);
          cancel();
          after_posts(executor, distance, destroy);
        };
        after_posts(executor, canceller == outside ? 0 : 1, both);
        after_posts(executor, 30, nothing{});
        io.run();
        for (task<>& waited : waits) {
          ASSERT_TRUE(waited.is_completed());
          waited.exceptions();
        }
      }
}

TEST_F(Asio, ATimerMayBeDestroyedAtAnyDistanceFromItsCancellation) {
  for (const auto wait : {0s, 3600s})
    for (const int waiters : {1, 4})
      destroy_around_cancellation([=](auto executor, auto token, auto& waits) {
        const auto timer = std::make_shared<net::steady_timer>(executor, wait);
        for (int count = 0; count < waiters; ++count)
          waits.push_back(timer->async_wait(use_task(token)));
        return timer;
      });
}

TEST_F(Asio, ASocketMayBeDestroyedAtAnyDistanceFromItsCancellation) {
  using socket = net::local::stream_protocol::socket;
  const auto drop_size = [](task<std::size_t> sized) { sized.get(); };
  destroy_around_cancellation([&](auto executor, auto token, auto& waits) {
    const auto ends = std::make_shared<std::pair<socket, socket>>(executor, executor);
    net::local::connect_pair(ends->first, ends->second);
    waits.push_back(
        net::async_read(ends->first, net::buffer(data), use_task(token)).then(drop_size));
    waits.push_back(ends->second.async_wait(socket::wait_read, use_task(token)));
    return ends;
  });
  destroy_around_cancellation([&](auto executor, auto token, auto& waits) {
    const auto ends = std::make_shared<std::pair<socket, socket>>(executor, executor);
    net::local::connect_pair(ends->first, ends->second);
    waits.push_back(ends->first.async_send(net::buffer("done"), use_task(token)).then(drop_size));
    return ends;
  });
}

TEST_F(Asio, AReadThatIsLateTakesNothing) {
  asio_scheduler context(io.get_executor());
  const auto read = [&] { return near.async_read_some(net::buffer(data), use_task); };
  task<std::size_t> late = run(context, [&] { return with_timeout(read(), 1ms); });
  io.run();
  EXPECT_THROW(late.get(), timeout_error);
  far.send(net::buffer("abc"));
  task<std::size_t> in_time = run(context, [&] { return with_timeout(read(), 0ms); });
  io.restart();
  io.run();
  EXPECT_EQ(in_time.get(), 4U);
}

TEST_F(Asio, ALimitHoldsForAnOperationThatCannotBeCancelled) {
  EXPECT_THROW(with_timeout(net::post(io, use_task), 1ms).get(), timeout_error);
  net::steady_timer timer(io, 1h);
  task<> waited = timer.async_wait(use_task);
  io.stop();
  EXPECT_THROW(with_timeout(std::move(waited), 1ms).get(), timeout_error);
  const unobserved_log log;
  timer.cancel();
  io.restart();
  io.run();
}

TEST_F(Asio, ASignalArrivesThoughTheQueueIsNeverEmpty) {
  const cancellation_source source;
  net::steady_timer timer(io, 1h);
  std::vector<task<>> waits;
  for (int count = 0; count < 20; ++count)
    waits.push_back(timer.async_wait(use_task(source.token())));
  task<> all = when_all(std::move(waits));
  std::function<void()> spin = [&] {
    if (!all.is_completed()) net::post(io, spin);
  };
  spin();
  source.cancel();
  io.run();
  EXPECT_EQ(all.status(), task_status::canceled);
}

TEST_F(Asio, ASignalStopsAnOperationWhoseStepsNeverWait) {
  const cancellation_source source;
  const std::string sent(1000, 'x');
  std::string received(sent.size(), ' ');
  far.send(net::buffer(sent));
  const auto bytewise = [](error_code error, std::size_t) -> std::size_t { return error ? 0 : 1; };
  auto read = net::async_read(near, net::buffer(received), bytewise, use_task(source.token()));
  source.cancel();
  io.run();
  EXPECT_EQ(read.status(), task_status::canceled);
}

TEST_F(Asio, ASignalOnItsWayEndsWithItsIoContext) {
  for (int handlers = 1; handlers < 10; ++handlers) {
    auto own = std::make_unique<net::io_context>();
    asio_scheduler context(own->get_executor());
    const cancellation_source source;
    auto timer = std::make_unique<net::steady_timer>(*own, 1h);
    task<> waited;
    task<> busy = run(context, [&] {
      waited = timer->async_wait(use_task(source.token()));
      source.cancel();
      return await_each(100, [](int) { return yield(); });
    });
    for (int count = 0; count < handlers; ++count) own->run_one();
    timer.reset();
    own.reset();
    EXPECT_EQ(busy.status(), task_status::canceled);
    waited.exceptions();
  }
}

TEST_F(Asio, AnObjectMayBeDestroyedAroundItsCancellationOnAStrand) {
  const auto strand = net::make_strand(io);
  asio_scheduler context(strand);
  int canceled = 0;
  const auto cancel_and_destroy = [&](int step) {
    const cancellation_source source;
    auto timer = std::make_unique<net::steady_timer>(strand, 1h);
    task<> waited = timer->async_wait(use_task(source.token()));
    if (step % 2) timer.reset();
    source.cancel();
    return waited.then([&](task<> ended) { canceled += ended.status() == task_status::canceled; });
  };
  task<> all = run(context, [&] { return await_each(2000, cancel_and_destroy); });
  when_all(run(long_running, [&] { io.run(); }), run(long_running, [&] { io.run(); })).get();
  EXPECT_EQ(canceled, 2000);
}

TEST_F(Asio, ASignalFindsTheExecutorOfAnOperationThatHidesIt) {
  const cancellation_source source;
  int on_executor = 0;
  const auto start = [&](auto handler, auto... stream) {
    if (sizeof...(stream) == 0)
      static_cast<void>(net::get_associated_executor(handler, io.get_executor()));
    auto slot = net::get_associated_cancellation_slot(handler);
    slot.assign([&, kept = std::move(handler)](net::cancellation_type) mutable {
      on_executor += io.get_executor().running_in_this_thread();
      net::post(io, std::move(kept));
    });
  };
  auto token = use_task(source.token());
  task<> asks = net::async_initiate<cancellable_use_task&, void()>(start, token);
  task<> has_stream = net::async_initiate<cancellable_use_task&, void()>(start, token, &near);
  source.cancel();
  io.run();
  EXPECT_EQ(on_executor, 2);
}

TEST_F(Asio, SeveralSignaturesGiveAVariantIfTheirValuesDiffer) {
  using code = error_code;
  use_task_t token;
  task<int> same = net::async_initiate<use_task_t&, void(int), void(code, int) noexcept>(
      [](auto handler) { handler(code(), 1); }, token);
  EXPECT_EQ(same.get(), 1);
  task<std::variant<std::monostate, int, std::tuple<int, char>>> several =
      net::async_initiate<use_task_t&, void(code), void(code, int) &&, void(int, char)>(
          [](auto handler) { handler(2, 'c'); }, token);
  EXPECT_EQ(std::get<2>(several.get()), std::tuple(2, 'c'));
}

TEST_F(Asio, ATokenCancelsOneOperationFromAnotherThread) {
  const cancellation_source source;
  net::steady_timer timer(io, 1h);
  task<> waited = timer.async_wait(use_task(source.token()));
  task<std::size_t> canceled = net::async_read(near, net::buffer(data), use_task(source.token()));
  task<std::size_t> other = canceled.then([&](task<std::size_t> first) {
    EXPECT_EQ(first.status(), task_status::canceled);
    far.send(net::buffer("abc"));
    return near.async_read_some(net::buffer(data), use_task);
  });
  source.cancel_after(1ms);
  io.run();
  EXPECT_EQ(waited.status(), task_status::canceled);
  EXPECT_EQ(other.get(), 4U);
  EXPECT_EQ(timer.async_wait(use_task(source.token())).status(), task_status::canceled);
}

TEST_F(Asio, ASignalThatArrivesAfterTheOperationIsIgnored) {
  const cancellation_source source;
  auto timer = std::make_unique<net::steady_timer>(io, 0s);
  task<> waited = timer->async_wait(use_task(source.token())).then([&](task<> finished) {
    timer.reset();
    source.cancel();
    finished.get();
  });
  io.run();
  EXPECT_EQ(waited.status(), task_status::completed);
}

TEST_F(Asio, AnAbortThatTheTokenDidNotCauseIsAnError) {
  net::steady_timer timer(io, 1h);
  task<> waited = timer.async_wait(use_task(cancellation_source().token()));
  timer.cancel();
  io.run();
  EXPECT_THROW(waited.get(), net_error);
}
#endif

} // namespace testing_support
