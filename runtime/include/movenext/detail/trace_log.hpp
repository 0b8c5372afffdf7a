// Puts the events of a traced program in order, and writes each as it happens, so that a crash or
// a hang loses none. They go to stderr as text, unless MOVENEXT_TRACE_LOG names a file: that gets
// one JSON object a line, up to MOVENEXT_TRACE_LIMIT of them, for the tool to read.
#pragma once

#include <movenext/port/config.hpp>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

namespace movenext::trace {

using call_id = unsigned long long;

enum class kind : unsigned char { start, suspend, resume, ready, end, thrown, forward };

struct function {
  unsigned id;
  const char* name;
  int first_line, last_line;
};

struct position {
  int state, line;
  std::string values; // The members of a JSON object.
};

// One call of `move_next`.
struct activation {
  call_id call = 0;
  unsigned long long serial = 0;
  call_id outer = 0; // The call whose `move_next` is next on the thread's stack.
};

class MOVENEXT_SHARED log {
public:
  // Never destroyed, since functions may still run while the program exits.
  static log& instance() {
    MOVENEXT_STATIC_PER_PROCESS(log* const, only, new log);
    return *only;
  }

  activation enter(call_id& id, function traced) {
    const exclusive access(*this);
    const bool is_new = id == 0;
    if (is_new) id = ++last_call_;
    thread& here = this_thread();
    record& entered = calls_[id];
    write_overtaken_pause(id);
    if (const auto outer = calls_.find(here.innermost);
        outer != calls_.end() && outer->second.is_fusing && outer->second.thread == here.number)
      outer->second.callee = id;

    if (is_new) entered.at = {-1, traced.first_line, {}};
    entered.traced = traced;
    entered.thread = here.number;
    entered.depth = here.depth++;
    entered.serial = ++last_serial_;
    write(is_new ? kind::start : kind::resume, id, entered);
    return {id, entered.serial, std::exchange(here.innermost, id)};
  }

  void reach(const activation& running, position await, bool is_fused) {
    const exclusive access(*this);
    record& reaching = calls_[running.call];
    reaching.at = std::move(await);
    reaching.is_fusing = is_fused;
  }

  void pass(const activation& running, bool has_paused) {
    const exclusive access(*this);
    record& passing = calls_[running.call];
    passing.is_fusing = false;
    passing.callee = 0;
    if (!has_paused) write(kind::ready, running.call, passing);
  }

  // An exception is from `thrown_at`, or else from the last await.
  void leave(const activation& running, kind how, int thrown_at = 0) {
    const exclusive access(*this);
    --this_thread().depth;
    this_thread().innermost = running.outer;
    const auto found = calls_.find(running.call);
    if (found == calls_.end() || found->second.serial != running.serial) return;
    record& leaving = found->second;
    leaving.serial = 0;
    const int line = how == kind::end ? leaving.traced.last_line
                     : thrown_at      ? thrown_at
                                      : leaving.at.line;
    if (how != kind::suspend) leaving.at = {-2, line, {}};
    write(how, running.call, leaving);
    if (how != kind::suspend) calls_.erase(found);
  }

private:
  struct record {
    function traced{};
    position at{};
    unsigned long long serial = 0; // Of the activation that runs it, or 0 while it is paused.
    int thread = 0, depth = 0;
    bool is_fusing = false; // It is at a fused await, of `callee`.
    call_id callee = 0;
  };

  struct thread {
    int number, depth;
    call_id innermost;
  };

  // Holds the lock, and hides the log's own calls from a program that is about to read errno.
  class exclusive {
  public:
    explicit exclusive(log& owner) : lock_(owner.mutex_) {}
    ~exclusive() { errno = saved_; }

  private:
    int saved_ = errno;
    std::lock_guard<std::mutex> lock_;
  };

  log() {
    if (const char* path = std::getenv("MOVENEXT_TRACE_LOG")) file_ = std::fopen(path, "a");
    if (const char* limit = std::getenv("MOVENEXT_TRACE_LIMIT"))
      remaining_ = std::strtoull(limit, nullptr, 10);
  }

  thread& this_thread() {
    MOVENEXT_STATIC_PER_THREAD(thread, self, {++last_thread_, 0, 0});
    return self;
  }

  // A function may be resumed before the `move_next` that paused it has returned on another thread.
  void write_overtaken_pause(call_id id) {
    const auto found = calls_.find(id);
    if (found == calls_.end() || found->second.serial == 0) return;
    write_overtaken_pause(found->second.callee);
    found->second.serial = 0;
    write(kind::suspend, id, found->second);
  }

  void write(kind what, call_id id, const record& call) {
    static constexpr const char* names[] = {"start", "suspend", "resume", "ready",
                                            "end",   "throw",   "forward"};
    if (remaining_ == 0) return;
    --remaining_;
    const char* name = names[static_cast<int>(what)];
    std::fflush(stdout); // What the program has printed so far comes before this event.
    if (!file_) {
      std::fprintf(stderr, "[trace] thread %-2d %-7s  state %2d  line %-4d %*s%s#%llu%s\n",
                   call.thread, name, call.at.state, call.at.line, 2 * call.depth, "",
                   call.traced.name, id, what == kind::ready ? " (did not pause)" : "");
      return;
    }
    const std::chrono::nanoseconds time = std::chrono::steady_clock::now() - origin_;
    std::fprintf(file_,
                 R"({"kind":"%s","function":%u,"call":%llu,"state":%d,"line":%d,"thread":%d,)"
                 R"("depth":%d,"nanoseconds":%lld,"printed":%ld,"values":{%s}})"
                 "\n",
                 name, call.traced.id, id, call.at.state, call.at.line, call.thread, call.depth,
                 static_cast<long long>(time.count()), std::ftell(stdout), call.at.values.c_str());
    std::fflush(file_);
  }

  std::mutex mutex_;
  std::unordered_map<call_id, record> calls_;
  call_id last_call_ = 0;
  unsigned long long last_serial_ = 0, remaining_ = ~0ULL;
  int last_thread_ = 0;
  std::FILE* file_ = nullptr;
  std::chrono::steady_clock::time_point origin_ = std::chrono::steady_clock::now();
};

} // namespace movenext::trace
