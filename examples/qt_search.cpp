// A Qt object whose slot is an async function. It waits for a pause in the typing, runs a process
// with a time limit, and counts on the pool. Closing it ends a search that is under way.
#include <QCoreApplication>
#include <QProcess>
#include <QTimer>

#include <movenext/qt.hpp>

#include <chrono>
#include <cstdio>
#include <memory>

using namespace std::chrono_literals;
using movenext::task;

[[async]] task<QByteArray> grep(QString word, movenext::cancellation_token token) {
  QProcess process;
  auto finished = movenext::qt::signal(&process, &QProcess::finished, token);
  process.start("grep", {"-F", "--", word});
  process.write("signal\nsingle\nslot\nsingleton\n");
  process.closeWriteChannel();
  await finished;
  return process.readAllStandardOutput();
}

class SearchBox : public QObject {
public:
  // Only the last of several quick calls gets past the delay.
  [[async]] void textChanged(QString text) {
    const int edit = ++edits_;
    await movenext::delay(20ms);
    if (edit != edits_) return;
    try {
      const QByteArray lines =
          await movenext::with_timeout([&](auto token) { return grep(text, token); }, 60s);
      const qsizetype count = await movenext::run([lines] { return lines.count('\n'); });
      std::printf("%s: %d matches\n", qPrintable(text), static_cast<int>(count));
    } catch (const std::exception &error) {
      std::puts(error.what());
    }
    QCoreApplication::quit();
  }

private:
  int edits_ = 0;
};

int main(int count, char **arguments) {
  const QCoreApplication application(count, arguments);

  auto closed = std::make_unique<SearchBox>();
  closed->textChanged("slot");
  closed.reset(); // Its paused slot never touches it again.

  SearchBox box;
  QObject input;
  QObject::connect(&input, &QObject::objectNameChanged, &box, &SearchBox::textChanged);
  QTimer::singleShot(0, [&] {
    for (const char *typed : {"s", "si", "sing"}) input.setObjectName(typed);
  });
  return QCoreApplication::exec();
}
