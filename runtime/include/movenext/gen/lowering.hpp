// What the machine of a `task` or `void` function needs. The builders of `main`, streams and lazy
// tasks have headers of their own, which async.hpp adds. Helpers with short names are in
// `movenext::gen`, out of the way of `using namespace movenext`.
#pragma once

#include <movenext/gen/closure.hpp>
#include <movenext/gen/companion.hpp>
#include <movenext/gen/debug_notes.hpp>
#include <movenext/gen/description.hpp>
#include <movenext/gen/disposal.hpp>
#include <movenext/gen/edition.hpp>
#include <movenext/gen/forking.hpp>
#include <movenext/gen/fused.hpp>
#include <movenext/gen/generic.hpp>
#include <movenext/gen/header_callee.hpp>
#include <movenext/gen/packs.hpp>
#include <movenext/gen/part_owner.hpp>
#include <movenext/gen/storage.hpp>
#include <movenext/port/throwing.hpp>
#include <movenext/task_builder.hpp>
