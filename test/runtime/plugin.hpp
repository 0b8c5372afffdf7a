// What a shared library built with -fvisibility=hidden sees of the runtime.
#pragma once

#include <movenext/async.hpp>

#pragma GCC visibility push(default)
namespace plugin {

movenext::scheduler* context();
movenext::scheduler& pool();
int read(const movenext::async_local<int>& local);
void drop_a_fault();
movenext::task<> cancel();

} // namespace plugin
#pragma GCC visibility pop
