// A signal that the program blocks and waits for is not taken by the runtime's own threads.
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx %t.cpp -o %t && %t
#include <movenext/async.hpp>
#include <csignal>
#include <cstdio>
#include <unistd.h>
using namespace movenext;
using namespace std::chrono_literals;

[[async]] task<> start_up() { await delay(1ms); }

int main() {
  alarm(120);
  event_loop().run(start_up); // The program itself has started no thread.
  sigset_t wanted;
  sigemptyset(&wanted);
  sigaddset(&wanted, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &wanted, nullptr);
  kill(getpid(), SIGTERM);
  usleep(100000);
  int number = 0;
  sigwait(&wanted, &number);
  if (number != SIGTERM) return 1;
  std::puts("ok");
}
