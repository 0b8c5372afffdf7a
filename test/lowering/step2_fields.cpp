// The machine holds the parameters, the awaiters, and only the locals that cross an await.
// RUN: %movenext %s --no-line-directives | grep -v '^ *// [A-Z]*CHECK\|^// RUN' | FileCheck %s
#include "Inputs/client.hpp"

int measure(const std::string &text);

[[async]] task<int> page_size(Client &client, std::string url) {
  int before = measure(url);
  std::string html = await client.get(url.substr(before));
  int size = measure(html);
  await client.log(html);
  int after = size + 1;
  return after;
}
// CHECK:      struct page_size_machine {
// CHECK-NEXT:   int state = -1;
// CHECK-NEXT:   {{.*}} builder;
// CHECK-NEXT:   Client &{{ ?}}client;
// CHECK-NEXT:   std::string url;
// CHECK-NOT:    int {{before|after}};
// CHECK-DAG:    std::string html;
// CHECK-DAG:    int size;
// CHECK-DAG:    awaiter_for<decltype(client.log(html))> awaiter1;
// CHECK-NOT:    int {{before|after}};
// CHECK:        void move_next(
// CHECK:          int before = measure(url);
// CHECK:          int after = size + 1;
