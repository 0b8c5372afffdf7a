#include "plugin.hpp"
#include "support.hpp"

namespace testing_support {

TEST(SharedLibrary, SeesTheSameRuntimeAsTheProgram) {
  unobserved_log log;
  async_local<int> local;
  event_loop loop;
  local.set(8);
  EXPECT_EQ(plugin::read(local), 8);
  EXPECT_EQ(loop.run(plugin::context), &loop);
  EXPECT_EQ(&plugin::pool(), &default_pool());
  EXPECT_THROW(loop.run(plugin::cancel), operation_canceled);
  plugin::drop_a_fault();
  EXPECT_EQ(log.messages(), strings{"plugin"});
}

} // namespace testing_support
