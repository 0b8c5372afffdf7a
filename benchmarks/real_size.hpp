// With -DREAL_SIZE the workloads stand in a file of real size, and have that size themselves.
// -DCROWDED gives only the first.
#pragma once

#if defined(REAL_SIZE)
#include <cstdio>

// A branch of 600 tokens that is never taken.
#define PADDING                                                                                    \
  if (input < 0) {                                                                                 \
    long trouble = input;                                                                          \
    FOUR(FIVE(COMPLAIN))                                                                           \
  }
#define COMPLAIN                                                                                   \
  trouble = trouble * 31 + input % 7;                                                              \
  if (trouble % 3 == 0) std::fprintf(stderr, "%ld\n", trouble ^ input);
#define FOUR(text) text text text text
#define FIVE(text) FOUR(text) text
#else
#define PADDING
#endif

#if defined(REAL_SIZE) || defined(CROWDED)
// 120 other functions, which nothing calls.
#define CROWD TWENTY(a) TWENTY(b) TWENTY(c) TWENTY(d) TWENTY(e) TWENTY(f)
#define TWENTY(id) BYSTANDERS(id##a) BYSTANDERS(id##b) BYSTANDERS(id##c) BYSTANDERS(id##d)
#define BYSTANDERS(id)                                                                             \
  BYSTANDER(id##0) BYSTANDER(id##1) BYSTANDER(id##2) BYSTANDER(id##3) BYSTANDER(id##4)
#define BYSTANDER(id)                                                                              \
  ASYNC Task<long> bystander_##id(long key) {                                                      \
    AWAIT ParkUnlessCached{};                                                                      \
    RETURN key + input;                                                                            \
  }
#else
#define CROWD
#endif
