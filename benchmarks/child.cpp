// Callees in a translation unit of their own, so that they cannot be inlined into the workloads.
#include "dialect.hpp"

ASYNC Task<long> external_child(long x) {
  PADDING;
  AWAIT ParkUnlessCached{};
  RETURN x + input;
}

// A volatile pointer hides each link from its caller, as a virtual call or another file would.
template <int Depth> ASYNC Task<long> opaque_link(long x) {
  PADDING;
  if constexpr (Depth > 1) {
    static Task<long> (*volatile const next)(long) = opaque_link<Depth - 1>;
    RETURN 1 + AWAIT next(x);
  } else {
    AWAIT Park{};
    RETURN 1 + x + input;
  }
}

Task<long> external_chain(long x) { return opaque_link<8>(x); }
