// One function for each section of the tutorial.
#include <movenext/async.hpp>

#include <cstdio>
#include <stdexcept>
#include <string>

using movenext::task;

// These two stand for a network. Each finishes later, on another thread.
task<std::string> fetch(const std::string& key) {
  return movenext::run([&key] {
    if (key == "missing") throw std::runtime_error("no such key");
    return "<" + key + ">";
  });
}

task<> send(std::string text) {
  return movenext::run([text] { std::printf("sent %s\n", text.c_str()); });
}

[[async]] task<std::size_t> relay(std::string key) {
  std::string page = await fetch(key);
  await send(page);
  return page.size();
}

[[async]] task<std::size_t> total_size(std::string key, int times) {
  std::size_t total = 0;
  for (int i = 0; i < times; ++i) {
    std::string page = await fetch(key);
    total += page.size();
  }
  return total;
}

std::string heading() { return "title: "; }

[[async]] task<std::string> title() {
  return heading() + await fetch("home");
}

[[async]] task<std::string> fetch_or_report(std::string key) {
  try {
    return await fetch(key);
  } catch (const std::exception& error) {
    await send(error.what());
  }
  return "nothing";
}

[[async]] task<std::string> session(std::string key) {
  {
    return await fetch(key);
  }
  [[finally]] {
    await send("goodbye");
  }
}

// begin: lambda
task<> greet_later(std::string name) {
  auto greet = [name] [[async]] () -> task<> {
    await movenext::yield();
    std::printf("hello, %s\n", name.c_str());
  };
  return greet();
}
// end: lambda

[[async]] task<int> twice(int n) {
  await movenext::yield();
  return 2 * n;
}

[[async]] task<int> twice_plus_one(int n) {
  return await twice(n) + 1;
}

[[async]] int main() {
  task<std::size_t> relayed = relay("news");
  std::printf("relay: %zu\n", await relayed);
  task<std::size_t> total = total_size("news", 3);
  std::printf("total_size: %zu\n", await total);
  task<std::string> text = title();
  std::printf("%s\n", (await text).c_str());
  text = fetch_or_report("missing");
  std::printf("fetch_or_report: %s\n", (await text).c_str());
  text = session("news");
  std::printf("session: %s\n", (await text).c_str());
  await greet_later("world");
  task<int> number = twice_plus_one(20);
  std::printf("twice_plus_one: %d\n", await number);
}
