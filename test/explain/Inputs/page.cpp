// </script><script>document.title = "injected"</script> <!-- <script> @SCRIPT@ &amp; é
#include <movenext/async.hpp>

#include <cstdio>
#include <thread>

movenext::task_source<int> replies[2];

[[async]] movenext::task<int> sum() {
  int total = 0;
  for (int i = 0; i < 2; ++i) {
    try {
      total += await replies[i].get_task();
    } catch (...) {
      await movenext::from_result("</script><img src=x>");
    }
  }
  return total;
}

[[async]] movenext::task<> idle() {}

int main() {
  movenext::task<int> result = sum();
  std::puts("<b>paused</b>");
  replies[0].set_result(40);
  std::thread([] { replies[1].set_result(2); }).join();
  std::printf("%d\n", result.get());
}
