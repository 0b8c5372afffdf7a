// The parts of the thread pool. test/execution/runtime/fork_join.cpp has it as a whole.
#include "support.hpp"

#include <algorithm>
#if __has_include(<filesystem>)
#include <filesystem>
#endif
#include <fstream>
#include <random>

#include <unistd.h>

namespace testing_support {

// Each side writes its own number and then reads the other's. They must never both miss.
TEST(ProcessBarrier, FencesTheOtherThreadWhereItIsEnabled) {
  if (!detail::process_barrier::enable()) GTEST_SKIP();
  alignas(64) std::atomic<unsigned> often{0}, seldom{0};
  std::vector<unsigned> seen_often(1'000'000), seen_seldom(1);
  std::thread frequent([&] {
    while (seldom == 0) std::this_thread::yield();
    for (unsigned round = 1; round < seen_often.size(); ++round) {
      often.store(round, std::memory_order_relaxed);
      std::atomic_signal_fence(std::memory_order_seq_cst);
      seen_often[round] = seldom.load(std::memory_order_relaxed);
    }
  });
  while (seen_seldom.back() + 1 < seen_often.size()) {
    seldom.store(static_cast<unsigned>(seen_seldom.size()), std::memory_order_relaxed);
    detail::process_barrier::pass();
    seen_seldom.push_back(often.load(std::memory_order_relaxed));
  }
  frequent.join();
  for (std::size_t round = 1; round + 1 < seen_seldom.size(); ++round)
    ASSERT_GE(seen_often[seen_seldom[round] + 1], round);
}

// The owner takes jobs from anywhere in its deque, while thieves steal and seize.
TEST(JobDeque, EachJobIsTakenOnce) {
  static constexpr detail::job_kind kind{};
  for (const bool has_barrier : {false, detail::process_barrier::enable()}) {
    detail::job_deque jobs(has_barrier);
    std::vector<int> times_taken(40'000); // Not atomic, so that ThreadSanitizer checks the order.
    const auto count = [](detail::job taken) {
      if (taken) ++*static_cast<int*>(taken.state);
    };
    std::atomic<bool> is_over{false};
    const auto thief = [&] {
      for (unsigned round = 0; !is_over; ++round) count(round % 4 ? jobs.steal() : jobs.seize());
    };
    std::thread first(thief), second(thief);

    std::minstd_rand random(1); // NOLINT(bugprone-random-generator-seed)
    for (std::size_t pushed = 0; pushed < times_taken.size();) {
      for (auto burst = random() % (random() % 500 ? 4 : 1000);
           burst > 0 && pushed < times_taken.size(); --burst) {
        const detail::job added{&kind, &(times_taken[pushed++] = 0)};
        if (!jobs.try_push(added)) jobs.push(added);
      }
      if (pushed == 0) continue;
      const int* const recent = &times_taken[pushed - 1 - random() % 40 % pushed];
      if (const detail::job* newest = jobs.try_take_newest(&times_taken[pushed - 1]))
        count(*newest);
      count(jobs.take([=](detail::job each) { return each.state == recent; }, 32));
      if (random() % 8 == 0) count(jobs.take_oldest());
      if (random() % 8 == 0) jobs.offer();
      if (random() % 2 == 0) count(jobs.take_newest());
      jobs.shrink();
    }
    while (!jobs.is_empty()) count(jobs.take_newest());
    is_over = true;
    first.join(), second.join();
    EXPECT_EQ(std::count(times_taken.begin(), times_taken.end(), 1), 40'000);
  }
}

// Bursts overflow the ring. The owner sees its share of the items in order.
TEST(WorkerQueue, EachItemIsTakenOnceAndInOrder) {
  for (const bool has_thieves : {false, true}) {
    detail::worker_queue queue(/*has_barrier=*/has_thieves);
    std::vector<int> times_taken(40'000);
    const auto count = [](void* item) { ++*static_cast<int*>(item); };
    std::atomic<bool> is_over{!has_thieves};
    const auto thief = [&] {
      for (unsigned prompt_thefts = 0; !is_over;)
        if (const continuation work = queue.steal(prompt_thefts)) work();
    };
    std::thread first(thief), second(thief);

    std::minstd_rand random(1); // NOLINT(bugprone-random-generator-seed)
    const void* last = nullptr;
    const auto pop = [&] {
      const continuation work = queue.try_pop();
      if (!work) return;
      EXPECT_LT(std::exchange(last, work.argument()), work.argument());
      work();
    };
    for (int& item : times_taken) {
      queue.push({count, &(item = 0)});
      if (random() % 50 != 0) continue;
      for (auto burst = random() % 200; burst > 0; --burst) pop();
    }
    while (!queue.is_empty()) pop();
    is_over = true;
    first.join(), second.join();
    EXPECT_EQ(std::count(times_taken.begin(), times_taken.end(), 1), 40'000);
  }
}

// Only Linux has these limits, and the tests need the <filesystem> that GCC 7 lacks.
#if defined(__linux__) && defined(MOVENEXT_GNU) && __has_include(<filesystem>)
// Files in the form of those under /proc and /sys. An `@` stands for their folder.
class CpuQuota : public testing::Test {
protected:
  ~CpuQuota() override { std::filesystem::remove_all(folder_); }

  void write(const std::string& name, std::string text) const {
    for (std::size_t at; (at = text.find('@')) != std::string::npos;) text.replace(at, 1, folder_);
    const std::filesystem::path path = folder_ + "/" + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text;
  }

  long cores() const {
    return detail::cpu_quota::in_cores((folder_ + "/groups").c_str(),
                                       (folder_ + "/mounts").c_str());
  }

private:
  std::string folder_ = testing::TempDir() + "movenext-quota-" + std::to_string(::getpid());
};

TEST_F(CpuQuota, IsTheLeastOfAGroupAndThoseAroundIt) {
  EXPECT_EQ(cores(), 0);
  write("groups", "0::/outer/inner\n");
  write("mounts", "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                  "30 20 0:26 / @/two\\040words rw shared:4 - cgroup2 cgroup2 rw\n");
  write("two words/outer/inner/cpu.max", "max 100000\n");
  EXPECT_EQ(cores(), 0);
  write("two words/outer/inner/cpu.max", "800000 100000\n");
  EXPECT_EQ(cores(), 8);
  write("two words/outer/cpu.max", "250000 100000\n");
  EXPECT_EQ(cores(), 3);
  write("two words/cpu.max", "1000 100000\n");
  EXPECT_EQ(cores(), 1);
}

TEST_F(CpuQuota, IsFoundInAContainerWithTheFirstVersion) {
  write("groups", "5:cpuset:/elsewhere\n4:cpu,cpuacct:/docker/abc\n0::/\n");
  write("mounts", "30 20 0:26 /docker/abc @/cpuset ro - cgroup cgroup rw,cpuset\n"
                  "31 20 0:27 /docker/ab @/other ro - cgroup cgroup rw,cpu,cpuacct\n"
                  "32 20 0:27 /docker/abc @/cpu ro - cgroup cgroup rw,cpu,cpuacct\n");
  for (const std::string place : {"cpuset", "other", "cpu"}) {
    write(place + "/cpu.cfs_period_us", "50000\n");
    write(place + "/cpu.cfs_quota_us", place == "cpu" ? "-1\n" : "50000\n");
  }
  EXPECT_EQ(cores(), 0);
  write("cpu/cpu.cfs_quota_us", "200000\n");
  EXPECT_EQ(cores(), 4);
}

TEST(UsableCores, AreNoMoreThanTheAffinityAllows) {
  cpu_set_t allowed, one;
  ASSERT_EQ(sched_getaffinity(0, sizeof allowed, &allowed), 0);
  CPU_ZERO(&one);
  CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
  detail::affinity narrow;
  narrow.capture();
  ASSERT_EQ(sched_setaffinity(0, sizeof allowed, &allowed), 0);
  EXPECT_EQ(detail::usable_cores(narrow), 1);
}
#endif

} // namespace testing_support
