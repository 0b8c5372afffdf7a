// How a caller that cannot pause waits for a task.
#pragma once

#include <movenext/detail/blocking.hpp>
