// A parameter and a result are moved, so a class that is seen to keep its own address is refused.
// RUN: %verify %s -std=c++20
#include "Inputs/common.hpp"

#include <cstring>
#include <filesystem>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

struct Parser {
  std::string text;
  std::string_view rest = text;
};
struct Assigned {
  Assigned() { rest = text; }
  std::string text;
  std::string_view rest;
};
struct Buffer {
  Buffer() : next(bytes + 1) {}
  char bytes[64];
  char* next;
};
struct Spanned {
  int numbers[8];
  std::span<int> all{numbers};
};
struct Callback {
  int count;
  std::function<int()> read = [this] { return count; };
};
struct Reader {
  explicit Reader(const std::string& from) : source(from) {}
  const std::string& source;
};
struct Composed {
  std::string text;
  Reader reader{text};
};
struct AtEnd {
  std::list<int> items;
  std::list<int>::iterator position = items.end();
};
// It has no move, so its vector is copied.
struct Copied {
  ~Copied() {}
  std::vector<int> items{1};
  int* first = items.data();
};
template <class T> struct Wrapper : T {};

[[async]] task<> parser(Parser) { await step(); }     // error: 'Parser' keeps its own address
[[async]] movenext::stream<Parser> each() { await step(); } // error: keeps its own address
[[async]] task<> assigned(Assigned) { await step(); } // error: keeps its own address
[[async]] task<> buffer(Buffer) { await step(); }     // error: keeps its own address
[[async]] task<> spanned(Spanned) { await step(); }   // error: keeps its own address
[[async]] task<> callback(Callback) { await step(); } // error: keeps its own address
[[async]] task<> composed(Composed) { await step(); } // error: keeps its own address
[[async]] task<> at_end(AtEnd) { await step(); }      // error: keeps its own address
[[async]] task<> copied(Copied) { await step(); }     // error: keeps its own address
[[async]] task<> wrapped(std::optional<Wrapper<Parser>>) { await step(); } // error: keeps its own
[[async]] task<Parser> result() { // error: return it in a 'std::unique_ptr'
  await step();
  return {};
}
template <class T> [[async]] task<> generic(T) { await step(); } // error: keeps its own address
template task<> generic(Buffer); // note: in the instantiation

// The address takes a longer way.
using Views = std::vector<std::string_view>;
struct Text {
  std::string text;
};
struct ThroughLocal : Text {
  ThroughLocal() {
    std::string_view view;
    view = text;
    auto [first, second] = std::pair(view, 0);
    rest = first;
  }
  std::string_view rest;
};
struct ThroughLambda : Text {
  ThroughLambda() { [&] { at = &text; }(); }
  std::string* at;
};
struct ThroughVirtual : Text {
  ThroughVirtual() { reset(); }
  virtual void reset() { colon = std::strchr(text.c_str(), ':'); }
  const char* colon;
};
struct ThroughHelper : Text {
  static Views split(std::string_view all) {
    Views found;
    found.push_back(all.substr(1));
    return found;
  }
  Views words = split(text);
};
Views split_elsewhere(std::string_view);
struct ThroughUnseen : Text {
  Views words = split_elsewhere(text);
};
struct Emplaced : Text {
  Emplaced() { words.emplace_back(text); }
  Views words;
};
struct Keyed : Text {
  Keyed() { counts[text] = 1; }
  std::map<std::string_view, int> counts;
};
struct Tied : Text {
  std::tuple<std::string&> both{text};
};
struct Parent {
  struct Child {
    Parent& owner;
  };
  std::unique_ptr<Child> child = std::make_unique<Child>(*this);
};
[[async]] task<> longer_ways(ThroughLocal,   // error: keeps its own address
                             ThroughLambda,  // error: keeps its own address
                             ThroughVirtual, // error: keeps its own address
                             ThroughHelper,  // error: keeps its own address
                             ThroughUnseen,  // error: keeps its own address
                             Emplaced,       // error: keeps its own address
                             Keyed,          // error: keeps its own address
                             Tied,           // error: keeps its own address
                             Parent) {       // error: keeps its own address
  await step();
}

// What these members are made from does not stay in them.
struct Point {
  int x, y;
};
struct Derived {
  std::filesystem::path file, folder = file.parent_path();
  std::weak_ptr<int> weak;
  std::shared_ptr<int> strong = weak.lock();
  std::function<Point()> make;
  Point made = make(), corners[2];
  std::vector<Point> copies{corners, corners + 2};
  std::string name;
  std::map<std::string, int*> places{{name, nullptr}};
};
[[async]] task<> derived(Derived) { await step(); }

struct Mended {
  Mended() : next(bytes) {}
  Mended(Mended&&) : next(bytes) {}
  char bytes[64];
  char* next;
};
// A move leaves memory on the heap where it is.
struct OnHeap {
  std::vector<int> items{1};
  std::span<int> all{items.data(), items.size()};
  std::unique_ptr<int> owned;
  int* first = &items[0];
  int* other = owned.get();
};
struct Cleared {
  Cleared() {
    std::memset(bytes, 0, sizeof bytes);
    for (char& byte : bytes) byte = 1;
    length = std::strlen(name.c_str());
    copy = name;
  }
  char bytes[8];
  const char* label = "none";
  std::string name, copy;
  std::size_t length;
};
struct Unseen {
  Unseen();
  void* data;
};
[[async]] task<Mended> harmless(Mended, OnHeap, Cleared, Unseen, const Parser&, std::vector<Parser>) {
  await step();
  return {};
}

int now();
[[async]] task<> skipped() {
  struct Sample {
    int before = now();
    const int& value;
  };
  Sample sample{.value = await number()}; // error: a member that these braces skip
}

[[async]] task<> statement_value() {
  Parser parser = ({ await step(); Parser{"text"}; }); // error: may hold its own address
}

[[async]] task<> per_thread(int size) {
  thread_local std::vector<int> before(size);
  use(before.size());
  thread_local std::vector<int> across(size); // error: would not have built this thread_local
  await step();
  use(across.size());
}
