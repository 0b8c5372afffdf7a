// The whole runtime, for a target that compiles its shared functions once. A file that includes
// this leaves them out, and one file of the target has `MOVENEXT_COMPILE_RUNTIME` at global scope.
//
// They are the ones through which a machine reaches most of the rest. Each is a template, if only
// so that it can be `extern`.
#pragma once

#include <movenext/async.hpp>

#if defined(MOVENEXT_BARE_METAL)
#define MOVENEXT_INSTANTIATE(how)
#else
// NOLINTBEGIN(bugprone-macro-parentheses)
#define MOVENEXT_INSTANTIATE(how)                                                                  \
  namespace movenext::detail {                                                                     \
  how bool join_process<>() noexcept;                                                              \
  how frame_pool::block* frame_pool::withdraw<>(std::size_t);                                      \
  how void frame_pool::make_room<>(std::size_t) noexcept;                                          \
  how void enter_with_care<>(continuation::function_type, void*);                                  \
  how bool try_wait_in<>(shared_state_base&, void*, continuation);                                 \
  how void pause_any<>(void*, continuation, void (*)(void*, continuation)) noexcept;               \
  how void go_on<>(continuation, void*) noexcept;                                                  \
  how void wake<>(const waiter&) noexcept;                                                         \
  how continuation finish_word<void*>(void*, bare_outcome, std::uintptr_t) noexcept;               \
  how continuation finish_word_slowly<void*>(void*, bare_outcome, std::uintptr_t) noexcept;        \
  how void drop_task<void*>(bare_outcome) noexcept;                                                \
  how void drop_task<void*>(bare_outcome, on_fault) noexcept;                                      \
  how bare_outcome owned_task_strategy<void*>::collect(bare_outcome) noexcept;                     \
  how void* owned_task_strategy<void*>::value_of(bare_outcome);                                    \
  how void post_or_abandon<>(context_id, continuation) noexcept;                                   \
  how void drop_error<>(void*, holds) noexcept;                                                    \
  how void report_dropped<>(const error_ptr&, holds, fault_list*, on_fault) noexcept;              \
  how bare_outcome missing_return<>() noexcept;                                                    \
  }
// NOLINTEND(bugprone-macro-parentheses)
#endif

MOVENEXT_INSTANTIATE(extern template)

#define MOVENEXT_COMPILE_RUNTIME MOVENEXT_INSTANTIATE(template)
