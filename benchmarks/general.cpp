// Workloads of other shapes than the headline ones.
#include "harness.hpp"
#include "in_header.hpp"

#include <optional>
#include <string>
#include <vector>

namespace {

struct Account {
  long balance = 0;
  ASYNC Task<long> deposit(long amount) {
    PADDING;
    AWAIT ParkUnlessCached{};
    RETURN balance += amount + input;
  }
};

ASYNC Task<long> member_call(long count) {
  PADDING;
  Account account;
  for (long i = 0; i < count; ++i) AWAIT account.deposit(i);
  RETURN account.balance;
}

template <class T> ASYNC Task<T> generic_child(T x) {
  PADDING;
  AWAIT ParkUnlessCached{};
  RETURN x + static_cast<T>(input);
}

ASYNC Task<long> template_call(long count) {
  PADDING;
  long sum = 0;
  for (long i = 0; i < count; ++i) sum += AWAIT generic_child(i);
  RETURN sum;
}

ASYNC Task<long> header_call(long count) {
  PADDING;
  long sum = 0;
  for (long i = 0; i < count; ++i) sum += AWAIT header_child(i);
  RETURN sum;
}

ASYNC Task<std::string> name_of(long) {
  PADDING;
  AWAIT ParkUnlessCached{};
  RETURN std::string(static_cast<std::size_t>(input), 'x');
}

ASYNC Task<long> string_result(long count) {
  PADDING;
  long sum = 0;
  for (long i = 0; i < count; ++i) {
    const std::string name = AWAIT name_of(i);
    sum += static_cast<long>(name.size());
  }
  RETURN sum;
}

ASYNC Task<std::vector<long>> list_of(long x) {
  PADDING;
  AWAIT ParkUnlessCached{};
  RETURN std::vector<long>(static_cast<std::size_t>(input), x);
}

ASYNC Task<long> vector_result(long count) {
  PADDING;
  long sum = 0;
  for (long i = 0; i < count; ++i) {
    const std::vector<long> list = AWAIT list_of(i);
    sum += list.back();
  }
  RETURN sum;
}

ASYNC Task<long> inside_try(long count) {
  PADDING;
  long sum = 0;
  for (long i = 0; i < count; ++i) {
    try {
      sum += AWAIT generic_child(i);
    } catch (int) {
      sum = -1;
    }
  }
  RETURN sum;
}

struct Counted {
  static inline long alive = 0;
  Counted() { ++alive; }
  Counted(const Counted &) = delete;
  ~Counted() { --alive; }
};

ASYNC Task<long> guarded_child(long x) {
  PADDING;
  const Counted first, second;
  AWAIT Park{};
  RETURN x + Counted::alive;
}

ASYNC Task<long> destructors(long count) {
  PADDING;
  long sum = 0;
  for (long i = 0; i < count; ++i) {
    const Counted outer;
    sum += AWAIT guarded_child(i);
  }
  RETURN sum;
}

// Members that are defined outside their class, as in most source files.
struct Link {
  Task<long> outer(long x), middle(long x), inner(long x);
};
ASYNC Task<long> Link::outer(long x) {
  PADDING;
  RETURN 1 + AWAIT middle(x);
}
ASYNC Task<long> Link::middle(long x) {
  PADDING;
  RETURN 1 + AWAIT inner(x);
}
ASYNC Task<long> Link::inner(long x) {
  PADDING;
  AWAIT Park{};
  RETURN x + input;
}

ASYNC Task<long> member_chain(long count) {
  PADDING;
  Link link;
  long sum = 0;
  for (long i = 0; i < count; ++i) sum += AWAIT link.outer(i);
  RETURN sum;
}

// A virtual call that takes a string and gives a small class.
struct Cache {
  virtual ~Cache() = default;
  ASYNC virtual Task<std::optional<long>> find(std::string key) {
    PADDING;
    AWAIT ParkUnlessCached{};
    if (key.empty()) RETURN std::nullopt;
    RETURN static_cast<long>(key.size());
  }
};

ASYNC Task<long> virtual_call(long count) {
  PADDING;
  Cache cache, *const volatile hidden = &cache;
  long sum = 0;
  for (long i = 0; i < count; ++i) sum += (AWAIT hidden->find("key")).value_or(0);
  RETURN sum;
}

// A complete binary tree, in which node n has the children 2n and 2n + 1.
std::vector<long> tree;

ASYNC Task<long> tree_walk(long node) {
  PADDING;
  if (node >= static_cast<long>(tree.size())) RETURN 0;
  AWAIT ParkUnlessCached{};
  const long left = AWAIT tree_walk(2 * node);
  const long right = AWAIT tree_walk(2 * node + 1);
  RETURN left + right + tree[static_cast<std::size_t>(node)];
}

ASYNC Task<long> descend(long depth) {
  PADDING;
  if (depth > 0) RETURN 1 + AWAIT descend(depth - 1);
  AWAIT Park{};
  RETURN 0;
}

} // namespace

int main() {
  constexpr long calls = 50'000, nodes = 1 << 15;
  tree.assign(nodes, 1);
  const Workload workloads[] = {
      {"member_call", member_call, calls, calls, 0, series(calls, input), 50},
      {"template_call", template_call, calls, calls, 0, series(calls, input), 50},
      {"header_call", header_call, calls, calls, 0, series(calls, input), 50},
      {"string_result", string_result, calls, calls, 0, calls * input, 20},
      {"vector_result", vector_result, calls, calls, 0, series(calls, 0), 20},
      {"inside_try", inside_try, calls, calls, 0, series(calls, input), 50},
      {"destructors", destructors, calls, calls, calls, series(calls, 3), 20},
      {"member_chain", member_chain, calls, calls, calls, series(calls, input + 2), 20},
      {"virtual_call", virtual_call, calls, calls, 0, calls * 3, 20},
      {"tree_walk", tree_walk, 1, nodes, 0, nodes - 1, 20},
      {"descend_500", descend, 500, 500, 1, 500, 500},
      {"descend_5000", descend, 5000, 5000, 1, 5000, 50},
  };
  for (const Workload &workload : workloads) measure(workload);
}

CROWD
