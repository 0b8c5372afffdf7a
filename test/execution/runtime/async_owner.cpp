// A member of an async_owner does not go on once its object is gone.
// RUN: %lower_and_run -Wall -Wextra -Werror | FileCheck %s --match-full-lines --implicit-check-not=never
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx -O2 -Wall -Wextra -Werror %t.cpp -o %t && %t | FileCheck %s --match-full-lines --implicit-check-not=never
// RUN: FileCheck %s --check-prefix=TEXT < %t.cpp
#include <movenext/async.hpp>

#include <cstdio>
#include <memory>
#include <vector>

using namespace movenext;

struct noisy {
  const char* name;
  ~noisy() { std::printf("end %s\n", name); }
};

template <class T> void report(const char* what, task<T>& ended) {
  const char* names[] = {"running", "completed", "faulted", "canceled"};
  std::printf("%s: %s\n", what, names[static_cast<int>(ended.status())]);
}

// TEXT-LABEL: struct {{free_machine}}
// TEXT-NOT: {{owner_watch}}
[[async]] static task<int> free(task<int> input) {
  const int value = await input;
  std::puts("the callee goes on");
  return value;
}

[[async]] static task<> fill(std::vector<int>& items, channel<int>& from, cancellation_token token) {
  {
    while (const auto item = await from.receive(token)) items.push_back(*item);
  }
  [[finally]] { std::printf("the child stops after %d\n", items.back()); }
}

struct plain {
  [[async]] task<int> get(task<int> input) { return await input; }
};

// TEXT: class {{widget}}
class widget : async_owner {
public:
  int base = 40;
  task_source<int> own;
  channel<int> inbox{1};
  std::vector<task_source<int>> indirect{1};

  [[async]] task<int> add(task<int> input) const {
    noisy local{"local"};
    try {
      return base + await input;
    } catch (...) {
      std::puts("never caught");
      throw;
    }
  }
  [[async]] task<int> through_callee(task<int> input) {
    const int value = await free(std::move(input));
    return base + value;
  }
  [[async]] task<> without_this(task<int> input) {
    {
      await input;
    }
    [[finally]] { std::puts("never finally"); }
  }
  [[async]] void slot(task<int> input) {
    try {
      std::printf("never %d\n", base + await input);
    } catch (...) {
    }
  }
  [[async]] lazy_task<int> later() { return base + await from_result(1); }
  [[async]] stream<int> items() {
    for (;;) await emit(base);
  }
  [[async]] task<> collect(channel<int>& from, task<int> input) {
    std::vector<int> items{7};
    task_group group;
    group.add(fill(items, from, group.token()));
    await input;
    group.cancel();
  }
  [[async]] task<> wait_for_own() {
    task<int> reply = own.get_task();
    std::printf("never %d\n", await reply);
  }
  [[async]] task<> drain() {
    while (await inbox.receive()) {}
    std::printf("never %d\n", base);
  }
};

[[async]] static task<> caller(widget& object, task<int> input) {
  try {
    std::printf("got %d\n", await object.add(std::move(input)));
  } catch (const operation_canceled&) {
    std::puts("the caller catches it");
  }
}

template <class Base> struct mixin : Base {
  [[async]] task<int> get(task<int> input) { return await input; }
};

struct early : async_owner {
  task_source<int> source;
  ~early() {
    abandon_members();
    source.set_result(1);
  }
  [[async]] task<> wait() { std::printf("never %d\n", await source.get_task()); }
};

// Someone else's class, which can tell that it has ended.
struct foreign {
  std::shared_ptr<int> token = std::make_shared<int>();
  [[async]] task<int> get(task<int> input);
};
template <> struct movenext::owner_traits<foreign> {
  struct watch {
    explicit watch(const foreign* object) : token(object->token) {}
    bool is_gone() const noexcept { return token.expired(); }
    std::weak_ptr<int> token;
  };
};
[[async]] task<int> foreign::get(task<int> input) { return await input; }

// Starts a call, destroys its object, and lets it resume.
template <class Object = widget, class Start> void orphan(const char* what, Start start) {
  task_source<int> source;
  auto object = std::make_unique<Object>();
  auto running = start(*object, source.get_task());
  object.reset();
  source.set_result(2);
  report(what, running);
}

int main() {
  {
    // CHECK: end local
    // CHECK-NEXT: got 42
    task_source<int> source;
    widget object;
    caller(object, source.get_task()).forget();
    source.set_result(2);
  }
  // CHECK-NEXT: end local
  // CHECK-NEXT: member: canceled
  orphan("member", [](widget& w, task<int> in) { return w.add(std::move(in)); });
  // CHECK-NEXT: end local
  // CHECK-NEXT: the caller catches it
  // CHECK-NEXT: fused into a caller: completed
  orphan("fused into a caller", [](widget& w, task<int> in) { return caller(w, std::move(in)); });
  // CHECK-NEXT: the callee goes on
  // CHECK-NEXT: with a fused callee: canceled
  orphan("with a fused callee", [](widget& w, task<int> in) { return w.through_callee(std::move(in)); });
  // CHECK-NEXT: without this: canceled
  orphan("without this", [](widget& w, task<int> in) { return w.without_this(std::move(in)); });
  // CHECK-NEXT: void: completed
  orphan("void", [](widget& w, task<int> in) {
    w.slot(std::move(in));
    return completed_task();
  });
  // CHECK-NEXT: owner base: canceled
  orphan<mixin<async_owner>>("owner base", [](auto& m, task<int> in) { return m.get(std::move(in)); });
  // CHECK-NEXT: other base: completed
  orphan<mixin<plain>>("other base", [](auto& m, task<int> in) { return m.get(std::move(in)); });
  // CHECK-NEXT: by its traits: canceled
  orphan<foreign>("by its traits", [](foreign& f, task<int> in) { return f.get(std::move(in)); });

  // The object's own members wake the function while they are destroyed.
  // CHECK-NEXT: end local
  // CHECK-NEXT: own source: canceled
  orphan("own source", [](widget& w, task<int>) { return w.add(w.own.get_task()); });
  // CHECK-NEXT: own channel: canceled
  orphan("own channel", [](widget& w, task<int>) { return w.drain(); });
  // CHECK-NEXT: in the destructor: canceled
  orphan<early>("in the destructor", [](early& e, task<int>) { return e.wait(); });
  // CHECK-NEXT: end local
  // CHECK-NEXT: the caller catches it
  event_loop().run([] {
    const auto object = std::make_unique<widget>();
    return caller(*object, object->indirect[0].get_task());
  });

  // CHECK-NEXT: with no fault to report: canceled
  set_unobserved_exception_handler([](const std::exception_ptr&) { std::puts("never unobserved"); });
  orphan("with no fault to report", [](widget& w, task<int>) { return w.wait_for_own(); });

  // CHECK-NEXT: the child stops after 7
  // CHECK-NEXT: with a group: canceled
  channel<int> feed(1);
  orphan("with a group", [&](widget& w, task<int> in) { return w.collect(feed, std::move(in)); });
  feed.try_send(1);

  // CHECK-NEXT: lazy: canceled
  // CHECK-NEXT: unstarted stream: canceled
  // CHECK-NEXT: started stream: canceled
  auto object = std::make_unique<widget>();
  lazy_task<int> lazy = object->later();
  auto fresh = object->items(), started = object->items(); // movenext: allow(missed-disposal)
  started.next().get();
  object.reset();
  task<int> late = lazy.start();
  report("lazy", late);
  auto first = fresh.next(), second = started.next();
  report("unstarted stream", first);
  report("started stream", second);

  // A copy has a life of its own.
  // CHECK-NEXT: copied: completed
  task_source<int> source;
  mixin<async_owner> original;
  task<int> running = original.get(source.get_task());
  std::make_unique<mixin<async_owner>>(original).reset();
  source.set_result(1);
  report("copied", running);
}
