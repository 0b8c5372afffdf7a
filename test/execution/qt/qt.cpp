// Contexts, owners and signals under Qt, with each of its event dispatchers.
// RUN: %moc %S/Inputs/sender.hpp -o %t.moc.cpp
// RUN: %movenext %s -o %t.cpp -- -w -std=c++17 -I%runtime_include -I%S %qt_flags
// RUN: %gxx %sanitize -Wall -Wextra -Wpedantic -Werror -I%S %qt_flags -include %t.moc.cpp %t.cpp -o %t %qt_libs
// RUN: %t && env QT_NO_GLIB=1 %t
#include "Inputs/sender.hpp"

#include <QCoreApplication>
#include <QEventLoop>
#include <QProcess>
#include <QThread>
#include <QThreadPool>
#include <QTimer>

#include <movenext/qt.hpp>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <memory>
#include <thread>
#include <vector>

#include <unistd.h>

using namespace movenext;
using namespace std::chrono_literals;

#define REQUIRE(...) ((__VA_ARGS__) ? void() : fail(__LINE__, #__VA_ARGS__))

void fail(int line, const char *condition) {
  std::fprintf(stderr, "line %d: %s\n", line, condition);
  std::abort();
}

template <class Error, class Call> bool throws(Call call) {
  try {
    static_cast<void>(call());
  } catch (const Error &) {
    return true;
  }
  return false;
}

struct Application : QCoreApplication {
  Application() : QCoreApplication(count, arguments) {}

  // Starts the function before the loop, as a program's main would.
  template <class Start> void run(Start start) {
    task<> ended = start().then([](task<> finished) {
      QTimer::singleShot(0, &quit);
      finished.get();
    });
    exec();
    ended.get();
  }

  static inline int count = 1;
  static inline char name[] = "test";
  static inline char *arguments[] = {name, nullptr};
};

struct Counted : Sender {
  int listeners() const { return receivers(SIGNAL(number(int))) + receivers(SIGNAL(destroyed())); }
};

struct Local {
  ~Local() { *endedOn = QThread::currentThread(); }
  QThread **endedOn;
};

[[async]] task<> useTimers() {
  QThread *const home = QThread::currentThread();
  QThread *calledOn = nullptr;
  await delay(1ms);
  await yield();
  try {
    await with_timeout([&] [[async]] (cancellation_token token) -> task<> {
      const auto callback = token.on_cancel([&] { calledOn = QThread::currentThread(); });
      await delay(1h, token);
    }, 2ms);
  } catch (const timeout_error &) {}
  REQUIRE(QThread::currentThread() == home);
}

[[async]] task<> staysHome() {
  QThread *const home = QThread::currentThread();
  REQUIRE(scheduler::current());
  REQUIRE(await run([] { return QThread::currentThread(); }) != home);
  REQUIRE(QThread::currentThread() == home);
  await useTimers();
}

void timersStartNoThread() {
  Application().run(useTimers);
  const std::filesystem::directory_iterator threads("/proc/self/task");
  REQUIRE(std::distance(begin(threads), end(threads)) == 1);
  REQUIRE(!scheduler::current());
}

void aTimeoutFiresAfterQuit() {
  Application application;
  const cancellation_source source;
  std::promise<void> called;
  const auto callback = source.token().on_cancel([&] { called.set_value(); });
  QTimer::singleShot(0, [&] { source.cancel_after(1ms), application.quit(); });
  application.exec();
  called.get_future().wait();
}

[[async]] task<> signalsGiveTheirArguments() {
  Sender sender;
  auto bare = qt::signal(&sender, &Sender::bare);
  auto pair = qt::signal(&sender, &Sender::pair);
  auto text = qt::signal(&sender, qOverload<const QString &>(&Sender::either));
  task<int> secret = qt::signal(&sender, &Sender::secret);
  task<int> constant = qt::signal(&sender, &Sender::constant);
  QTimer::singleShot(0, [&] {
    int count = 2;
    emit sender.bare();
    emit sender.pair(QString(40, 'x'), count);
    emit sender.either(1);
    emit sender.either("text");
    sender.tell(3), sender.tell(4);
    emit sender.constant(5);
    count = 0;
  });
  await bare;
  REQUIRE(await pair == std::tuple(QString(40, 'x'), 2));
  REQUIRE(await text == "text" && await secret == 3 && await constant == 5);

  QTimer timer;
  timer.start(1);
  await qt::signal(&timer, &QTimer::timeout);
  QProcess process;
  process.start("sh", {"-c", "exit 7"});
  const auto [code, status] = await qt::signal(&process, &QProcess::finished);
  REQUIRE(code == 7 && status == QProcess::NormalExit);
}

[[async]] task<> aFunctionMayDestroyTheSender() {
  auto sender = std::make_unique<Sender>();
  bool hasReturned = false;
  QTimer::singleShot(0, [&] {
    emit sender->bare();
    hasReturned = true;
  });
  await qt::signal(sender.get(), &Sender::bare);
  REQUIRE(hasReturned);
}

[[async]] task<> waitsEndAndDisconnect() {
  auto sender = std::make_unique<Counted>();
  const cancellation_source source;
  auto canceled = qt::signal(sender.get(), &Sender::number, source.token());
  qt::signal(sender.get(), &Sender::number).forget();
  source.cancel();
  REQUIRE(canceled.status() == task_status::canceled);
  try {
    await with_timeout(qt::signal(sender.get(), &Sender::number), 1ms);
    REQUIRE(false);
  } catch (const timeout_error &) {}
  REQUIRE(sender->listeners() == 0);

  const Sender *const none = nullptr;
  REQUIRE(throws<std::invalid_argument>([&] { return qt::signal(none, &Sender::bare); }));
  REQUIRE(throws<std::invalid_argument>([&] { return qt::signal(sender.get(), &Sender::plain); }));

  auto orphan = qt::signal(sender.get(), &Sender::number);
  auto farewell = qt::signal(sender.get(), &QObject::destroyed);
  sender.reset();
  REQUIRE(orphan.status() == task_status::canceled && farewell.status() == task_status::completed);
}

[[async]] task<> aStreamMissesNoEmission() {
  auto sender = std::make_unique<Sender>();
  stream<int> numbers = qt::emissions(sender.get(), &Sender::number);
  stream<std::monostate> unread = qt::emissions(sender.get(), &Sender::bare);
  QTimer::singleShot(0, [&] {
    for (const int value : {1, 2, 3}) emit sender->number(value);
    emit sender->bare();
    sender.reset();
  });
  std::vector<int> seen;
  while (const auto value = await numbers.next()) seen.push_back(*value);
  REQUIRE(seen == std::vector{1, 2, 3});
}

[[async]] task<> anotherThreadMayEmit() {
  QThread *const home = QThread::currentThread();
  Sender sender;
  std::atomic<bool> isDone{false};
  task<> emitter = run(long_running, [&] {
    for (int value = 0; !isDone; ++value, std::this_thread::yield()) emit sender.number(value);
  });
  for (int round = 0, last = -1; round < 100; ++round) {
    qt::signal(&sender, &Sender::number).forget();
    const int value = await qt::signal(&sender, &Sender::number);
    REQUIRE(value > std::exchange(last, value) && QThread::currentThread() == home);
  }
  isDone = true;
  await emitter;
}

struct Window : QObject {
  [[async]] void refresh(int step) {
    await delay(1ms);
    *total += step;
  }
  [[async]] task<> load() {
    await staysHome();
    ++*total;
  }

  std::unique_ptr<int> total = std::make_unique<int>();
};

[[async]] task<> aSlotEndsWithItsObject() {
  Sender sender;
  Window kept;
  auto closed = std::make_unique<Window>();
  for (Window *window : {&kept, closed.get()})
    QObject::connect(&sender, &Sender::number, window, &Window::refresh);
  emit sender.number(5);
  task<> loading = closed->load();
  closed.reset();
  await when_any(loading);
  await delay(2ms);
  REQUIRE(*kept.total == 5 && loading.status() == task_status::canceled);
}

[[async]] task<> threadsWithALoopAreContexts() {
  task_source<task<>> started;
  QThread plain;
  QObject::connect(&plain, &QThread::started, [&] { started.set_result(staysHome()); });
  plain.start();
  await await started.get_task();
  plain.quit();
  plain.wait();

  const auto withLoop = [](bool startsFirst) {
    QEventLoop loop;
    Window window;
    task<> loaded;
    const auto start = [&] { loaded = window.load().then([&](task<> t) { loop.quit(), t.get(); }); };
    startsFirst ? start() : QTimer::singleShot(0, start);
    loop.exec();
    loaded.get();
  };
  const std::unique_ptr<QThread> derived(QThread::create(withLoop, true));
  derived->start();
  derived->wait();
  std::thread(withLoop, true).join();
  await run([&] { withLoop(false), REQUIRE(!scheduler::current()); });
}

void threadsWithoutALoopAreNone() {
  const auto check = [] {
    const QObject any;
    REQUIRE(!scheduler::current());
  };
  const Application application;
  const std::unique_ptr<QThread> derived(QThread::create(check));
  derived->start();
  derived->wait();
  std::thread(check).join();
  QThreadPool pool;
  pool.start([&] {
    const Sender sender;
    qt::signal(&sender, &Sender::bare).forget();
    check();
  });
}

[[async]] task<> pauseForGood(bool onSignal, QThread **endedOn) {
  const Local local{endedOn};
  Sender sender;
  {
    await(onSignal ? qt::signal(&sender, &Sender::bare) : delay(1h));
  }
  [[finally]] { REQUIRE(false); }
}

void pausedFunctionsEndWithTheirThread() {
  for (const bool onSignal : {false, true}) {
    QThread *mainEndedOn = nullptr, *otherEndedOn = nullptr;
    task<> onMain, onOther;
    {
      const Application application;
      onMain = pauseForGood(onSignal, &mainEndedOn);
      QThread other;
      QObject::connect(&other, &QThread::started, [&] {
        onOther = pauseForGood(onSignal, &otherEndedOn);
        other.quit();
      });
      other.start();
      other.wait();
      REQUIRE(onOther.status() == task_status::canceled && otherEndedOn == &other);
    }
    REQUIRE(onMain.status() == task_status::canceled && mainEndedOn == QThread::currentThread());
  }
}

void blockingRunsTheLoopOrIsRefused() {
  Application application;
  staysHome().get();
  signalsGiveTheirArguments().get();
  QTimer::singleShot(0, [&] {
    REQUIRE(throws<deadlock_error>([] { delay(1h).get(); }));
    application.quit();
  });
  application.exec();
  staysHome().get();
}

void theLoopMayRunInsideAnotherContext() {
  event_loop outer;
  outer.run([&] {
    Application application;
    task<> ended;
    QTimer::singleShot(0, [&] { ended = staysHome().then([](task<> t) { qApp->quit(), t.get(); }); });
    application.exec();
    ended.get();
    REQUIRE(scheduler::current() == &outer);
  });
}

int main() {
  alarm(120);
  timersStartNoThread();
  aTimeoutFiresAfterQuit();
  for (const auto start : {staysHome, signalsGiveTheirArguments, aFunctionMayDestroyTheSender,
                           waitsEndAndDisconnect, aStreamMissesNoEmission, anotherThreadMayEmit,
                           aSlotEndsWithItsObject, threadsWithALoopAreContexts})
    Application().run(start);
  threadsWithoutALoopAreNone();
  pausedFunctionsEndWithTheirThread();
  blockingRunsTheLoopOrIsRefused();
  theLoopMayRunInsideAnotherContext();
}
