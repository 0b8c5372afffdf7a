// Making two older kinds of API awaitable: a C function that takes a callback, and an event.
#include <movenext/async.hpp>

#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>

using movenext::task;

// The callback API: answers on a thread of its own, with a port or -1.
void lookUpPort(const char *service, void (*done)(void *context, int port), void *context) {
  const int port = std::string(service) == "http" ? 80 : -1;
  std::thread(done, context, port).detach();
}

task<int> portOf(const char *service) {
  using Source = movenext::task_source<int>;
  auto source = std::make_unique<Source>();
  task<int> answer = source->get_task();
  const auto done = [](void *context, int port) {
    const std::unique_ptr<Source> owned(static_cast<Source *>(context));
    if (port < 0)
      owned->set_exception(std::make_exception_ptr(std::runtime_error("unknown service")));
    else
      owned->set_result(port);
  };
  lookUpPort(service, done, source.release());
  return answer;
}

// The event API: calls its subscribers on every key press.
class Keyboard {
public:
  int subscribe(std::function<void(char)> handler) {
    handlers_[++lastId_] = std::move(handler);
    return lastId_;
  }
  void unsubscribe(int id) { handlers_.erase(id); }
  std::size_t subscribers() const { return handlers_.size(); }

  void press(char key) const {
    const auto snapshot = handlers_; // A handler may unsubscribe.
    for (const auto &entry : snapshot) entry.second(key);
  }

private:
  std::map<int, std::function<void(char)>> handlers_;
  int lastId_ = 0;
};

// The key and the token race, so each side only tries to set the source.
[[async]] task<char> nextKey(Keyboard &keyboard, movenext::cancellation_token token) {
  const movenext::task_source<char> source;
  const auto registration = token.on_cancel([source] { source.try_set_canceled(); });
  const int subscription = keyboard.subscribe([source](char key) { source.try_set_result(key); });
  {
    return await source.get_task();
  }
  [[finally]] { keyboard.unsubscribe(subscription); }
}

[[async]] int main() {
  std::printf("http is port %d\n", await portOf("http"));
  try {
    await portOf("gopher");
  } catch (const std::runtime_error &error) {
    std::printf("gopher: %s\n", error.what());
  }

  Keyboard keyboard;
  const movenext::cancellation_source patience;
  task<char> key = nextKey(keyboard, patience.token());
  keyboard.press('y');
  std::printf("pressed %c\n", await key);

  patience.cancel_after(std::chrono::milliseconds(10));
  try {
    await nextKey(keyboard, patience.token());
  } catch (const movenext::operation_canceled &) {
    std::printf("no key, and %zu subscribers left\n", keyboard.subscribers());
  }
}
