// run and delay work in a forked child after the parent has used them.
// RUN: %gxx %s -o %t && %t
#include <movenext/async.hpp>
#include <cstdio>
#include <sys/wait.h>
#include <unistd.h>
using namespace std::chrono_literals;
int main() {
  alarm(120);
  movenext::run([] {}).get(), movenext::delay(1ms).get();
  for (int timer : {0, 1}) {
    if (fork() == 0) {
      alarm(60);
      (timer ? movenext::delay(1ms) : movenext::run([] {})).get();
      _exit(0);
    }
    int status;
    if (wait(&status); status) return std::printf("%s did not work in the child: status %d\n", timer ? "delay" : "run", status), 1;
  }
  std::puts("ok");
}
