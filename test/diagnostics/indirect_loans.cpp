// A task borrows through a holder, a shared_ptr that nothing shares, or std::invoke.
// RUN: %verify %s
// RUN: %verify %s -std=c++20
#include "Inputs/common.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <tuple>

int forever;

struct Context {
  int& total;
  int* extra = nullptr;
  void bump() const { ++total; }
};
struct Outer {
  int id;
  Context inner;
};
struct Derived : Context {
  int& other;
};
class Cursor {
public:
  explicit Cursor(int& at) : at_(&at) {}
  int read() const { return *at_; }

private:
  int* at_;
};
struct Request {
  std::string_view path;
};
struct Copier {
  explicit Copier(const int& from) : value(from) {}
  int value;
};

[[async]] task<> plain(int& total) { await delay(1s); ++total; }
[[async]] task<> by_value(int total) { await delay(1s); use(total); }
[[async]] task<> member(Context c) { await delay(1s); ++c.total; }
[[async]] task<> pointer(Context c) { await delay(1s); ++*c.extra; }
[[async]] task<> method(Context c) { await delay(1s); c.bump(); }
[[async]] task<> nested(Outer o) { await member(o.inner); }
[[async]] task<> built(Cursor c) { await delay(1s); use(c.read()); }
[[async]] task<> viewed(Request r) { await delay(1s); use(r.path); }
[[async]] task<> paired(std::pair<int*, int*> p) { await delay(1s); ++*p.second; }
[[async]] task<> tupled(std::tuple<int, int&> t) { await delay(1s); ++std::get<1>(t); }
[[async]] task<> maybe(std::optional<int*> o) { await delay(1s); if (o) ++**o; }
[[async]] task<> called(std::function<void()> f) { await delay(1s); f(); }
template <class F> [[async]] task<> generic(F f) { await delay(1s); f(); }
[[async]] task<> early(Context c) { ++c.total; await delay(1s); }
[[async]] task<> calls_early(std::function<void()> f) { f(); await delay(1s); }
[[async]] task<> tests(Context c) { await delay(1s); use(c.extra != nullptr); }
[[async]] task<> rebinds(Context c) { c.extra = &forever; await delay(1s); ++*c.extra; }
[[async]] task<> copied(Copier c) { await delay(1s); use(c.value); }
task<> forwards(const Context& c) { return member(c); }

[[async]] task<> holders(int total, std::string path) {
  await with_timeout(member(Context{total}), 1ms);                      // error: 'total'
  await with_timeout(pointer({forever, &total}), 1ms);                  // error: 'total'
  await with_timeout(method({total}), 1ms);                             // error: 'total'
  await with_timeout(nested({1, {total}}), 1ms);                        // error: 'total'
  await with_timeout(built(Cursor(total)), 1ms);                        // error: 'total'
  await with_timeout(viewed({path}), 1ms);                              // error: 'path'
  await with_timeout(paired({&forever, &total}), 1ms);                  // error: 'total'
  await with_timeout(tupled({1, total}), 1ms);                          // error: 'total'
  await with_timeout(maybe(&total), 1ms);                               // error: 'total'
  await with_timeout(called([&] { ++total; }), 1ms);                    // error: 'total'
  await with_timeout(generic([&] { ++total; }), 1ms);                   // error: 'total'
  await with_timeout(forwards({total}), 1ms);                           // error: 'total'
  await with_timeout(tupled(std::make_tuple(1, std::ref(total))), 1ms); // error: 'total'
  Context named{total};
  await with_timeout(member(named), 1ms);                   // error: 'total'
  await with_timeout(plain(named.total), 1ms);              // error: 'total'
  await with_timeout(run([named] { ++named.total; }), 1ms); // error: 'total'
}
[[async]] task<> gives_up(Context c) { await with_timeout(member(c), 1ms); }
[[async]] task<> lends_to_one_that_gives_up(int total) {
  await gives_up({total}); // error: 'total'
}
task<> returned(int total) {
  return member({total}); // error: the returned task refers to 'total'
}

[[async]] task<> harmless_holders(int total, int& callers) {
  await member({total});
  await with_timeout(member({callers, &total}), 1ms);
  await with_timeout(pointer({total, &forever}), 1ms);
  await with_timeout(paired({&total, &forever}), 1ms);
  await with_timeout(viewed({"literal"}), 1ms);
  await with_timeout(early({total}), 1ms);
  await with_timeout(tests({forever, &total}), 1ms);
  await with_timeout(rebinds({forever, &total}), 1ms);
  await with_timeout(copied(Copier(total)), 1ms);
  await with_timeout(called([total] { use(total); }), 1ms);
  await with_timeout(calls_early([&] { ++total; }), 1ms);
  await with_timeout(member(Derived{{forever}, total}), 1ms);
  Context changed{forever, &total};
  changed.extra = &forever;
  await with_timeout(pointer(changed), 1ms);
  std::function<void()> replaced = [&] { ++total; };
  replaced = [] {};
  await with_timeout(called(replaced), 1ms);
}

struct Session {
  int total = 0;
  [[async]] task<> serve() {
    await delay(1s);
    ++total;
  }
};
struct KeptSession : std::enable_shared_from_this<KeptSession> {
  int total = 0;
  [[async]] task<> serve() {
    const auto self = shared_from_this();
    await delay(1s);
    ++total;
  }
};
std::shared_ptr<int> kept;

[[async]] task<> sole_owner() {
  auto total = std::make_shared<int>();
  await with_timeout(plain(*total), 1ms); // error: 'total'
  const auto session = std::make_shared<Session>();
  await with_timeout(session->serve(), 1ms); // error: 'session'
}
[[async]] task<> other_owners(std::shared_ptr<int> given) {
  await with_timeout(plain(*given), 1ms);
  auto total = std::make_shared<int>();
  kept = total;
  await with_timeout(plain(*total), 1ms);
  auto copy = kept;
  await with_timeout(plain(*copy), 1ms);
  auto session = std::make_shared<KeptSession>();
  await with_timeout(session->serve(), 1ms);
}

[[async]] task<> invokes(int total, Session session) {
  await with_timeout(std::invoke(plain, total), 1ms);                 // error: 'total'
  await with_timeout(std::invoke(&plain, std::ref(total)), 1ms);      // error: 'total'
  await with_timeout(std::invoke(&Session::serve, session), 1ms);     // error: 'session'
  await with_timeout(std::invoke([&] { return plain(total); }), 1ms); // error: 'total'
}
[[async]] task<> harmless_invokes(int total, std::shared_ptr<Session> session) {
  await std::invoke(plain, total);
  await with_timeout(std::invoke(by_value, total), 1ms);
  await with_timeout(std::invoke(plain, std::ref(forever)), 1ms);
  await with_timeout(std::invoke(&Session::serve, session), 1ms);
}
