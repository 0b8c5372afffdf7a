// Building an aggregate member by member, with awaits in between.
#pragma once

#include <movenext/gen/storage.hpp>

namespace movenext::gen {

// Destroys a member that has been built, unless it is released because the whole is complete.
class part_owner {
public:
  template <class T>
  explicit part_owner(T& part) noexcept
      : part_(at(part)),
        destroy_([](void* address) { inner::destroy(*static_cast<T*>(address)); }) {}
  part_owner(const part_owner&) = delete;
  part_owner& operator=(const part_owner&) = delete;
  ~part_owner() noexcept(false) {
    if (part_) destroy_(part_);
  }

  void release() noexcept { part_ = nullptr; }

private:
  void* part_;
  void (*destroy_)(void*);
};

} // namespace movenext::gen
