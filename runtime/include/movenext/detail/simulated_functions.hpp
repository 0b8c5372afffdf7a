// The functions that have paused in a simulation and have not ended. Only those with a description
// are known; see gen/description.hpp. Any thread may end one, so the lock of the backtraces guards
// all of this.
#pragma once

#include <movenext/backtrace.hpp>
#include <movenext/detail/intrusive_list.hpp>
#include <movenext/detail/simulator.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace movenext::detail {

class simulated_functions;

inline namespace process_wide {
MOVENEXT_PER_PROCESS(intrusive_list<simulated_functions>, all_simulated_functions, {});
}

class simulated_functions : public list_node {
public:
  simulated_functions() noexcept {
    const std::lock_guard<std::mutex> hold(chain_walk::lock());
    all_simulated_functions.push_front(*this);
    note_function_end.store(&remove_anywhere, std::memory_order_relaxed);
  }
  ~simulated_functions() {
    const std::lock_guard<std::mutex> hold(chain_walk::lock());
    unlink();
    if (all_simulated_functions.empty())
      note_function_end.store(nullptr, std::memory_order_relaxed);
  }

  // `number` counts the calls. The function must not have handed its continuation over yet.
  void add(continuation resume, std::uint64_t number) noexcept {
    const std::lock_guard<std::mutex> hold(chain_walk::lock());
    MOVENEXT_TRY { paused_[resume.argument()] = {resume, number}; }
    MOVENEXT_CATCH_ALL {} // NOLINT(bugprone-empty-catch): it only goes unnamed.
  }

  std::optional<std::uint64_t> number_of(void* frame) const noexcept {
    const std::lock_guard<std::mutex> hold(chain_walk::lock());
    const auto found = paused_.find(frame);
    return found == paused_.end() ? std::nullopt : std::optional(found->second.number);
  }

  // Each chain from its innermost function on, with equal ones counted together, oldest first.
  std::string describe() const {
    std::vector<std::pair<std::string, std::size_t>> counts;
    std::unordered_map<std::string, std::size_t> places;
    for (const std::vector<async_frame>& chain : chains()) {
      const auto [place, is_new] = places.emplace(describe(chain), counts.size());
      if (is_new) counts.emplace_back(place->first, 0);
      ++counts[place->second].second;
    }
    std::string text;
    for (const auto& [lines, count] : counts)
      text += '\n' + std::to_string(count) + (count == 1 ? " chain:" : " chains:") + lines;
    return text;
  }

private:
  struct function {
    continuation resume;
    std::uint64_t number;
  };

  static void remove_anywhere(void* frame) noexcept {
    const std::lock_guard<std::mutex> hold(chain_walk::lock());
    const auto& all = all_simulated_functions;
    for (simulated_functions* next = all.front(); next; next = all.after(*next))
      if (next->paused_.erase(frame)) return;
  }

  std::vector<std::vector<async_frame>> chains() const {
    const chain_walk walk;
    std::map<std::uint64_t, continuation> by_age;
    std::unordered_set<void*> awaiting; // Those that wait for another.
    for (const auto& [frame, known] : paused_) {
      by_age.emplace(known.number, known.resume);
      visit_awaiters(frame_kind::of(known.resume, walk)->awaiters(frame), walk,
                     [&](const frame_kind&, void* outer) { return awaiting.insert(outer).second; });
    }
    std::vector<std::vector<async_frame>> found;
    std::unordered_set<void*> shown;
    // What the first round leaves are functions that wait for each other.
    for (const bool is_cycle : {false, true})
      for (const auto& numbered : by_age)
        if (!(is_cycle ? shown : awaiting).count(numbered.second.argument()))
          found.push_back(chain_from(numbered.second, walk, shown));
    return found;
  }

  static std::vector<async_frame> chain_from(continuation resume, const chain_walk& walk,
                                             std::unordered_set<void*>& shown) {
    std::vector<async_frame> frames;
    std::unordered_set<void*> in_chain;
    const auto add_function = [&](const frame_kind& kind, void* frame) {
      if (!in_chain.insert(frame).second) return false;
      shown.insert(frame);
      add_paused(frames, kind.place_of(kind.machine(frame)));
      return true;
    };
    const frame_kind& first = *frame_kind::of(resume, walk);
    add_function(first, resume.argument());
    if (!visit_awaiters(first.awaiters(resume.argument()), walk, add_function))
      frames.push_back(unknown_frame);
    return frames;
  }

  static std::string describe(const std::vector<async_frame>& chain) {
    std::string lines;
    for (std::size_t index = 0; index < chain.size(); ++index)
      lines += "\n  #" + std::to_string(index) + (index < 10 ? "  " : " ") + chain[index].function +
               " at " + chain[index].file + ':' + std::to_string(chain[index].line);
    return lines;
  }

  std::unordered_map<void*, function> paused_; // By frame.
};

} // namespace movenext::detail
