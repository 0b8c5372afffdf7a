// Everything that generated code refers to.
#pragma once

#include <movenext/fused.hpp>
#include <movenext/storage.hpp>
#include <movenext/task_builder.hpp>
