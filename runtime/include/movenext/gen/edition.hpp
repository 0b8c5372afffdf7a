// Several files may define one inline function or template, and lower it in different ways.
#pragma once

#include <movenext/gen/debug_notes.hpp>
#include <movenext/port/config.hpp>

#include <cstdint>

// The edition of a machine that holds one from a header ends in the header's, which is a macro.
#define MOVENEXT_JOIN(stem, edition) MOVENEXT_JOIN_EXPANDED(stem, edition)
#define MOVENEXT_JOIN_EXPANDED(stem, edition) stem##_##edition
#define MOVENEXT_NUMBER_OF(edition) MOVENEXT_NUMBER_OF_EXPANDED(edition)
#define MOVENEXT_NUMBER_OF_EXPANDED(edition) movenext::gen::file_key(#edition)

namespace movenext::gen {

// As the type of a lambda's parameter, gives the lambda symbols of its own in each lowering.
template <std::uint32_t Hash> struct edition {};

// Starts the machine of a function that has statics or local types. This has the same symbol in
// each lowering and is never copied into a caller, so the linker picks the one that all calls run.
template <class Make> MOVENEXT_OPAQUE auto start_once(Make make) {
  return decltype(decltype(make())::builder)::start(make);
}

} // namespace movenext::gen
