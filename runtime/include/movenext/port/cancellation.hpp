// What a cancellation_source shares with its tokens.
#pragma once

#include <movenext/detail/cancellation_state.hpp>
