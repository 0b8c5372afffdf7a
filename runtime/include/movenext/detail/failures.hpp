#pragma once

#include <movenext/detail/owned.hpp>
#include <movenext/detail/promise.hpp>
#include <movenext/port/error_ptr.hpp>

#include <utility>

namespace movenext::detail {

// What went wrong in several tasks that end as one. A fault beats a cancellation.
class failures {
public:
  bool any() const noexcept { return failed_; }
  bool has_fault() const noexcept { return faulted_; }

  // Takes over the exceptions of a finished task.
  template <class T> void collect(task<T>& finished) noexcept {
    outcome<T>& result = task_access::peek(finished);
    if (MOVENEXT_LIKELY(!result.has_error())) return;
    if (const owned<fault_list> several = task_access::take_fault_list(finished))
      for (const error_ptr& fault : *several) add(fault);
    else
      add(result.peek_error());
    result.take_error();
  }

  template <class List = fault_list> MOVENEXT_COLD void add(const error_ptr& error) noexcept {
    failed_ = true;
    if (is_cancellation(error)) {
      if (!first_) first_ = error;
    } else if (!swap_in(faulted_, true)) {
      first_ = error;
    } else if constexpr (has_heap<>) {
      MOVENEXT_TRY {
        if (!all_) all_.reset(new List(1, first_));
        static_cast<List&>(*all_).push_back(error);
      }
      MOVENEXT_CATCH_ALL { report_unobserved(error); }
    }
  }

  // For faults that nobody will ask for.
  void report() noexcept {
    if (faulted_) report_dropped(first_, holds::error, all_.release(), on_fault::unobserved);
  }

  // Each of these needs `any()`. The first gives the list that goes with the outcome.
  template <class T> owned<fault_list> store(outcome<T>& result) && noexcept {
    result.set_error(std::move(first_));
    return std::move(all_);
  }
  template <class T> void deliver(promise<T> done) && noexcept {
    outcome<T> result;
    done.finish(result, std::move(*this).store(result));
  }

private:
  error_ptr first_;
  owned<fault_list> all_; // Only with more than one fault.
  bool failed_ = false, faulted_ = false;
};

} // namespace movenext::detail
