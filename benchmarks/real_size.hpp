// With -DREAL_SIZE the workloads stand in a file of real size, and have that size themselves.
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

#define CROWD
#else
#define PADDING
#define CROWD
#endif
