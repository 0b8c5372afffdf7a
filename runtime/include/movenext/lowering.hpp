// Everything that generated code refers to. What only generated code needs is in `movenext::gen`,
// so that its short names stay out of the way of `using namespace movenext`.
#pragma once

#include <movenext/closure.hpp>
#include <movenext/compact_builder.hpp>
#include <movenext/description.hpp>
#include <movenext/edition.hpp>
#include <movenext/fused.hpp>
#include <movenext/generic.hpp>
#include <movenext/packs.hpp>
#include <movenext/part_owner.hpp>
#include <movenext/stack_builder.hpp>
#include <movenext/storage.hpp>
#include <movenext/task_builder.hpp>
