// How many threads of the process can run at once.
#pragma once

#include <movenext/port/system.hpp>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace movenext::detail {

// The CPU quotas of Linux's control groups, of either version.
class cpu_quota {
public:
  // In cores, rounded up: the least of the process's groups and those around them. Zero for none.
  static long in_cores(const char* groups = "/proc/self/cgroup",
                       const char* mounts = "/proc/self/mountinfo") noexcept {
    cpu_quota found;
    // A line is `number:controllers:path`, and version 2 lists no controllers.
    for (text_file file(groups); char* line = file.next_line();) {
      next_field(line, ':');
      const char* const controllers = next_field(line, ':');
      if (!*controllers || lists_cpu(controllers)) found.visit_mounts(mounts, line, !*controllers);
    }
    return found.least_;
  }

private:
  static constexpr std::size_t longest = 4096;

  class text_file {
  public:
    explicit text_file(const char* path) noexcept : file_(std::fopen(path, "re")) {}
    text_file(const text_file&) = delete;
    text_file& operator=(const text_file&) = delete;
    ~text_file() {
      if (file_) std::fclose(file_);
    }

    // Null at the end.
    char* next_line() noexcept {
      if (!file_ || !std::fgets(line_, sizeof line_, file_)) return nullptr;
      line_[std::strcspn(line_, "\n")] = '\0';
      return line_;
    }

  private:
    std::FILE* file_;
    char line_[longest];
  };

  static char* next_field(char*& rest, char separator) noexcept {
    char* const end = std::strchr(rest, separator);
    if (end) *end = '\0';
    return swap_in(rest, end ? end + 1 : rest + std::strlen(rest));
  }

  // The table of mounts writes a space as `\040`.
  static char* unescaped(char* path) noexcept {
    char* to = path;
    for (const char* from = path; *from; ++to) {
      const bool is_escape = *from == '\\' && std::strspn(from + 1, "01234567") >= 3;
      *to = is_escape ? static_cast<char>((from[1] & 7) << 6 | (from[2] & 7) << 3 | (from[3] & 7))
                      : *from;
      from += is_escape ? 4 : 1;
    }
    *to = '\0';
    return path;
  }

  static bool lists_cpu(const char* list) noexcept {
    for (const char* at = list; (at = std::strstr(at, "cpu")) != nullptr; ++at)
      if ((at == list || at[-1] == ',') && (!at[3] || at[3] == ',')) return true;
    return false;
  }

  // A line is `id parent device root point options... - type source options`.
  void visit_mounts(const char* mounts, const char* group, bool is_unified) noexcept {
    for (text_file file(mounts); char* line = file.next_line();) {
      char* kind = std::strstr(line, " - ");
      if (!kind) continue;
      kind += 3;
      if (std::strcmp(next_field(kind, ' '), is_unified ? "cgroup2" : "cgroup") != 0) continue;
      next_field(kind, ' ');
      if (!is_unified && !lists_cpu(kind)) continue;
      for (int skipped = 0; skipped < 3; ++skipped) next_field(line, ' ');
      const char* const root = unescaped(next_field(line, ' '));
      const std::size_t shared = root[0] && root[1] ? std::strlen(root) : 0;
      if (std::strncmp(group, root, shared) == 0 && (!group[shared] || group[shared] == '/'))
        visit_groups(unescaped(next_field(line, ' ')), group + shared, is_unified);
    }
  }

  void visit_groups(const char* point, const char* group, bool is_unified) noexcept {
    for (int length = static_cast<int>(std::strlen(group)); length >= 0; --length) {
      if (group[length] && group[length] != '/') continue;
      // Without a quota, a file has `max` or -1.
      const auto number = [&](const char* name, int position) {
        char path[longest];
        if (std::snprintf(path, longest, "%s%.*s/%s", point, length, group, name) >= int{longest})
          return 0L;
        text_file file(path);
        char* line = file.next_line();
        if (line && position > 0) next_field(line, ' ');
        return line ? std::strtol(line, nullptr, 10) : 0L;
      };
      const long quota = number(is_unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
      if (quota <= 0) continue;
      const long period = is_unified ? number("cpu.max", 1) : number("cpu.cfs_period_us", 0);
      if (period <= 0) continue;
      const long cores = (quota - 1) / period + 1;
      if (least_ == 0 || cores < least_) least_ = cores;
    }
  }

  long least_ = 0;
};

// Less than one if it is unknown.
inline long usable_cores(const affinity& allowed) noexcept {
  long cores = allowed.count();
  if (cores == 0) cores = online_cores();
#if defined(__linux__)
  if (const long quota = cpu_quota::in_cores(); quota > 0 && quota < cores) return quota;
#endif
  return cores;
}

} // namespace movenext::detail
