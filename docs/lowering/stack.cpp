// Why is the caller not on the stack?
#include <movenext/async.hpp>

#include <cstdio>
#include <string>

using movenext::task;

// The ordinary functions that are on the stack, each of which says so with an `on_stack`.
std::string callers;

class on_stack {
public:
  explicit on_stack(const char* function = __builtin_FUNCTION()) : outer_(callers.size()) {
    callers += std::string(function) + " > ";
  }
  ~on_stack() { callers.resize(outer_); }

private:
  std::size_t outer_;
};

// The compiler itself supplies the name of the calling function.
void print_stack(const char* when, const char* function = __builtin_FUNCTION()) {
  std::printf("%-7s %s%s\n", when, callers.c_str(), function);
}

// begin: puzzle
movenext::task_source<> reply;

[[async]] task<> download() {
  print_stack("before:");
  await reply.get_task();
  print_stack("after:");
}

task<> on_click() {
  on_stack here;
  return download();
}

void on_network_event() {
  on_stack here;
  reply.set_result();
}

int main() {
  on_stack here;
  task<> running = on_click();
  on_network_event();
  running.get();
}
// end: puzzle
