#pragma once

#include "machines.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace testing_support {

using namespace std::chrono_literals;
using strings = std::vector<std::string>;
using ints = std::vector<int>;

inline std::exception_ptr fault(const char* message) {
  return std::make_exception_ptr(std::runtime_error(message));
}

inline std::string message_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& known) {
    return known.what();
  }
}

inline strings messages_of(const std::vector<std::exception_ptr>& errors) {
  strings all;
  for (const std::exception_ptr& error : errors) all.push_back(message_of(error));
  return all;
}

template <class Task> std::string thrown_by(Task&& finished) {
  try {
    static_cast<void>(finished.get());
  } catch (const std::exception& known) {
    return known.what();
  }
  return "nothing";
}

// Collects what reaches the unobserved-exception handler.
class unobserved_log {
public:
  unobserved_log()
      : outer_(set_unobserved_exception_handler([this](const std::exception_ptr& error) {
          const std::lock_guard<std::mutex> hold(lock_);
          messages_.push_back(message_of(error));
        })) {}
  ~unobserved_log() { set_unobserved_exception_handler(outer_); }

  strings messages() {
    const std::lock_guard<std::mutex> hold(lock_);
    return messages_;
  }

private:
  std::mutex lock_;
  strings messages_;
  exception_handler outer_;
};

// A context that runs only when it is told to.
class manual_scheduler : public scheduler {
public:
  ~manual_scheduler() override {
    end_context();
    for (const continuation work : queue_) abandon_work(work);
  }

  void post(continuation work) override { queue_.push_back(work); }

  int drain() {
    const scheduler_scope scope(*this);
    int count = 0;
    for (; !queue_.empty(); ++count) {
      const continuation work = queue_.front();
      queue_.pop_front();
      work();
    }
    return count;
  }

private:
  std::deque<continuation> queue_;
};

template <class T> std::vector<task<T>> tasks_of(const std::vector<task_source<T>>& sources) {
  std::vector<task<T>> tasks;
  for (const task_source<T>& source : sources) tasks.push_back(source.get_task());
  return tasks;
}

} // namespace testing_support
