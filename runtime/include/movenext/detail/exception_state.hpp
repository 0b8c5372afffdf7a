// Kept until worker.hpp includes the new place.
#pragma once

#include <movenext/port/exception_state.hpp>
