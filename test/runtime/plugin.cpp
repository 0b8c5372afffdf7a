#include "plugin.hpp"

#include <stdexcept>

namespace plugin {

movenext::scheduler* context() { return movenext::scheduler::current(); }
movenext::scheduler& pool() { return movenext::default_pool(); }
int read(const movenext::async_local<int>& local) { return local.get(); }

void drop_a_fault() {
  movenext::from_exception(std::make_exception_ptr(std::runtime_error("plugin"))).forget();
}

movenext::task<> cancel() {
  return movenext::run([] { throw movenext::operation_canceled(); });
}

} // namespace plugin
