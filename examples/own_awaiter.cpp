// Two ways to make a type awaitable: give it an awaiter's three members, or, if it belongs to
// someone else, specialise `awaitable_traits`.
#include <movenext/async.hpp>

#include <cstdio>
#include <functional>
#include <utility>

// Pauses whoever awaits it until a value is sent.
class Mailbox {
public:
  bool is_completed() const { return value_ != 0; }
  void on_completed(movenext::continuation next) { waiting_ = next; }
  int get_result() { return std::exchange(value_, 0); }

  void send(int value) {
    value_ = value;
    if (waiting_) std::exchange(waiting_, {})();
  }

private:
  int value_ = 0;
  movenext::continuation waiting_;
};

// Awaiting a std::function runs it on the thread pool.
template <class Result> struct movenext::awaitable_traits<std::function<Result()>> {
  struct awaiter {
    bool is_completed() const { return false; }
    void on_completed(continuation next) { default_pool().post(next); }
    Result get_result() { return function(); }

    std::function<Result()> function;
  };

  static awaiter get_awaiter(std::function<Result()> function) { return {std::move(function)}; }
};

[[async]] movenext::task<int> square_of_mail(Mailbox &mailbox) {
  std::puts("waiting for mail");
  const int number = await mailbox;
  const std::function<int()> square = [number] { return number * number; };
  return await square;
}

int main() {
  Mailbox mailbox;
  movenext::task<int> result = square_of_mail(mailbox);
  std::puts("sending");
  mailbox.send(12);
  std::printf("got %d\n", result.get());
}
