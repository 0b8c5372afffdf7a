// The awaiters and the root of native_task.hpp, for movenext.
#pragma once

#include <movenext/async.hpp>

#include <vector>

// Volatile, so that the optimizer can neither drop a suspension path nor fold a loop.
inline volatile bool cache_hit = true;
inline volatile long input = 3;

inline movenext::continuation parked;
inline std::vector<movenext::continuation> parked_list;

struct Park {
  bool is_completed() const noexcept { return false; }
  void on_completed(movenext::continuation next) const noexcept { parked = next; }
  void get_result() const noexcept {}
};

struct ParkUnlessCached : Park {
  bool is_completed() const noexcept { return cache_hit; }
};

struct ParkInList : Park {
  void on_completed(movenext::continuation next) const { parked_list.push_back(next); }
};

template <class T> using Task = movenext::task<T>;
using movenext::when_all;

// A task has already run up to its first pause.
class Started {
public:
  explicit Started(Task<long> root) : task(std::move(root)) {}
  long result() { return task.get(); }

private:
  Task<long> task;
};
