// RUN: %verify %s -std=c++20
#include "Inputs/lowered.hpp"

#include <memory>
#include <span>

std::string text();

[[async]] task<> late(const std::string& s) {
  await step();
  use(s); // note: 'late' uses it here
}
[[async]] task<> early(const std::string& s) {
  std::string copy = s;
  await step();
  use(copy);
  (void)s;
}
[[async]] task<> owning(std::string s) {
  await step();
  use(s);
}
[[async]] task<> view(std::string_view s) {
  await step();
  use(s);
}
[[async]] task<> view_size(std::string_view s) {
  await step();
  use(s.size());
}
[[async]] task<> view_rebound(std::string_view s) {
  std::string copy(s);
  s = copy;
  await step();
  use(s);
}
[[async]] task<> elements(std::span<const int> list) {
  for (int n : list) await step();
}
[[async]] task<> characters(const char* s) {
  await step();
  use(s);
}
[[async]] task<> in_loop(const std::string& s) {
  while (chance()) {
    use(s);
    await step();
  }
}
[[async]] task<> other_branch(const std::string& s) {
  if (chance()) {
    await step();
    return;
  }
  use(s);
}
[[async]] task<> in_handler(const std::string& s) {
  try {
    await step();
    return;
  } catch (...) {
    use(s);
  }
}
[[async]] task<> in_finally(const std::string& s) {
  {
    await step();
    return;
  } [[finally]] {
    use(s);
  }
}
[[async]] task<> aliased(const std::string& s) {
  std::string_view alias = s;
  await step();
  use(alias);
}
void both(const std::string&, int);
[[async]] task<> same_call(const std::string& s) { both(s, await number()); }
[[async]] task<> passes_late(const std::string& s) { await late(s); }
[[async]] task<> passes_early(const std::string& s) { await early(s); }
task<> forwards(const std::string& s) { return late(s); }
[[async]] task<> recursive(const std::string& s) {
  if (chance()) await recursive(s);
}
[[async]] task<> with_default(const std::string& s = "default") {
  await step();
  use(s);
}
[[async]] lazy_task<> lazy(const std::string& s) { use(s); }
[[async]] task<> passes_lazy(const std::string& s) { await lazy(s); }
[[async]] stream<int> items(const std::string& s) { await emit(int(s.size())); }
[[async]] void fire(const int& n) {
  await yield();
  use(n);
}
template <class T> [[async]] task<> generic(T&& value) {
  await step();
  use(value);
}

struct Client {
  int id = 0;
  [[async]] task<> late() {
    await step();
    use(id);
  }
  [[async]] task<> early() {
    use(id);
    await step();
  }
  [[async]] virtual task<> open(const std::string& s) {
    await step();
    use(s);
  }
};
struct Stateless {
  void log();
  [[async]] task<> late() {
    await step();
    log();
  }
};

[[async]] task<> marked(const std::string&);
task<> unmarked(const std::string&);

[[async]] task<> temporaries(std::vector<task<>>& all, task_group& group, Client& client) {
  auto t = late(text());             // error: this temporary 'std::string' is destroyed
  t = late("literal");               // error: 'late' uses it later
  all.push_back(view(text()));       // error: temporary
  group.add(late(text() + "!"));     // error: temporary
  late(text()).forget();             // error: temporary
  late(text());                      // error: await the call in this statement
  (void)late(text());                // error: temporary
  t = elements(std::vector{1, 2});   // error: temporary
  t = characters(text().c_str());    // error: temporary
  t = in_loop(text());               // error: temporary
  t = in_handler(text());            // error: temporary
  t = in_finally(text());            // error: temporary
  t = aliased(text());               // error: temporary
  t = same_call(text());             // error: temporary
  t = passes_late(text());           // error: temporary
  t = forwards(text());              // error: temporary
  t = with_default();                // error: temporary
  t = generic(text());               // error: temporary
  t = late_in_header(text());        // error: temporary
  t = Client().late();               // error: this temporary 'Client'
  t = std::make_unique<Client>()->late(); // error: temporary
  t = with_timeout(late(text()), 1s);     // error: temporary
  t = chance() ? step() : late(text());   // error: temporary
  auto pair = when_all(step(), late(text())); // error: temporary
  auto cold = lazy(text());                   // error: temporary
  auto list = items(text());                  // error: temporary
  fire(1 + 1);                                // error: temporary
  t = marked(text());      // warning: 'marked' may use it later
  t = client.open(text()); // warning: [-Wunchecked-temporary]
  await when_any(t, pair);
  await cold;
  await list.next();
}

[[async]] task<> sound(const std::string& kept, std::shared_ptr<Client> (*shared)()) {
  await late(text());
  await when_all(late(text()), view(text()));
  await Client().late();
  await lazy(text());
  task<> t = late(kept);
  t = early(text());
  t = owning(text());
  t = view("literal");
  t = view(std::string_view(kept));
  t = view_size(text());
  t = view_rebound(text());
  t = other_branch(text());
  t = passes_early(text());
  t = passes_lazy(text());
  t = recursive(text());
  t = early_in_header(text());
  t = unmarked(text());
  t = lazy(text()).start();
  t = Client().early();
  t = Stateless().late();
  t = shared()->late();
  t = [s = text()] [[async]] () -> task<> {
    await step();
    use(s);
  }();
  await (t = late(text()));
}
void blocks() { late(text()).get(); }

struct Service {
  task<> running;
  Service() : running(late(text())) {} // error: temporary
  explicit Service(const std::string& kept) : running(late(kept)) {}
};

task<> returns_filled_vector(bool waits) {
  std::string s = text(), kept = text();
  std::vector<task<>> tasks, finished;
  finished.push_back(late(kept));
  finished.back().wait();
  if (waits) return movenext::when_all(std::move(finished));
  tasks.push_back(late(s)); // error: the returned task refers to 's'
  return movenext::when_all(std::move(tasks));
}

task<> returns_local() {
  std::string s = text();
  return late(s); // error: the returned task refers to 's'
}
task<> returns_parameter(std::string s) { return view(s); } // error: refers to 's'
task<> returns_temporary() { return late(text()); }         // error: temporary
task<> returns_object() {
  Client client;
  return client.late(); // error: refers to 'client'
}
task<> returns_variable(std::string s) {
  auto started = late(s); // error: refers to 's'
  return started;
}
task<int> returns_run(int n) {
  return run([&] { return n; }); // error: refers to 'n'
}
task<> returns_lambda(int n) {
  return [&] [[async]] () -> task<> { // error: refers to 'n'
    await step();
    use(n);
  }();
}

task<> returns_static() {
  static std::string s;
  return late(s);
}
task<> returns_view(std::string_view s) { return view(s); }
task<> returns_early(std::string s) { return early(s); }
task<int> returns_copy(int n, int& kept) {
  return run([n, &kept] { return n + kept; });
}
task<> returns_finished(std::string s) {
  auto started = late(s);
  started.wait();
  return started;
}
task<> returns_owner(std::unique_ptr<Client> client) {
  Client& held = *client;
  return held.late().then([owner = std::move(client)](task<>) {});
}
void returns_to_loop(event_loop& loop, std::string s) {
  loop.run([&] { return late(s); });
}
