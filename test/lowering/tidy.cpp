// The output has no braces, aliases or suffixes that the function does not need.
// RUN: %movenext %s --no-line-directives | grep -v '^ *// [A-Z]*CHECK\|^// RUN' | FileCheck %s --implicit-check-not="{{(turn|done|resume0|awaiter0)_1}}"
// RUN: %movenext %s | grep -v '^ *// [A-Z]*CHECK\|^// RUN' | FileCheck %s --check-prefix=LINESCHECK
#include <movenext/async.hpp>

#include <string>

movenext::task<int> next(const std::string &from);

[[async]] movenext::task<int> tidy(std::string &first_long_name, std::string second_long_name) {
  int total = 0; // The running sum.
  while (int size = await next("queue")) total += size;
  await [&total] [[async]] () -> movenext::task<> { total += await next({}); }();
  return total;
}
// CHECK-NOT:  using total_type = int;
// CHECK:      make_lambda0 = [](int& total) {
// CHECK-NEXT:   return [&total]
// CHECK:        resume0:
// CHECK:      struct tidy_machine {
// CHECK:      std::string &first_long_name;
// CHECK:      tidy_machine(std::string &first_long_name_, std::string&& second_long_name_){{$}}
// CHECK-NEXT:     : first_long_name(first_long_name_),
// CHECK:      total = 0; // The running sum.
// CHECK-NEXT: while (true) {
// CHECK-NEXT:   // await next("queue")
// CHECK-NEXT:   std::string("queue");
// CHECK:        resume0:
// CHECK:        if (!size) break;
// CHECK-NEXT:   total += size;
// CHECK-NEXT: }

// With line directives, the steps of a pause share one, through a macro.
// LINESCHECK:      struct tidy_machine
// LINESCHECK:      ::new (at(awaiter0))
// LINESCHECK-NEXT: #define MOVENEXT_STEPS {{.*}}\
// LINESCHECK-NEXT:   if (!awaiter0.is_completed()) { \
// LINESCHECK-NEXT:     state = 0; \
// LINESCHECK-NOT:  #line
// LINESCHECK:        if (builder.forward_exception(
// LINESCHECK-NEXT: #line 12
// LINESCHECK-NEXT:   MOVENEXT_STEPS
// LINESCHECK-NEXT: #undef MOVENEXT_STEPS
