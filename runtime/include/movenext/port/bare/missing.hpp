// What bare metal lacks, declared so that a use of it gets an error that says why.
#pragma once

#if defined(__clang__) || __GNUC__ >= 12
#define MOVENEXT_MISSING(why) __attribute__((unavailable(why)))
#else
#define MOVENEXT_MISSING(why) __attribute__((deprecated(why)))
#endif
#define MOVENEXT_NEEDS_SYSTEM                                                                      \
  MOVENEXT_MISSING("it needs a heap and threads, and this build is for bare metal")

namespace movenext {

class MOVENEXT_NEEDS_SYSTEM thread_pool;
class MOVENEXT_NEEDS_SYSTEM timer_scheduler;
class MOVENEXT_NEEDS_SYSTEM scheduler;
class MOVENEXT_NEEDS_SYSTEM scheduler_scope;

template <class T> class async_local {
  static_assert(!detail::is_bare_metal<T>,
                "async_local needs a heap and threads, and this build is for bare metal");
};

template <class = void> MOVENEXT_NEEDS_SYSTEM void default_pool();
template <class = void> MOVENEXT_NEEDS_SYSTEM void async_backtrace();
template <class Function>
MOVENEXT_NEEDS_SYSTEM auto run(Function&& function) -> decltype(function());
template <class Scheduler> MOVENEXT_NEEDS_SYSTEM void switch_to(Scheduler&);

template <class Handler>
MOVENEXT_MISSING("it needs a heap: define movenext::board::halt instead")
void set_unhandled_exception_handler(Handler);
template <class Handler>
MOVENEXT_MISSING("it needs a heap: define movenext::board::warn instead")
void set_unobserved_exception_handler(Handler);

} // namespace movenext
