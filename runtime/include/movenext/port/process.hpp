// What the runtime keeps for the whole process. Each system's folder gives the same names.
#pragma once

#include <movenext/port/hosted/process.hpp>
