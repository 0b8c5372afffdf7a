// The first line of a file whose target has a source with the functions of precompiled.hpp.
#pragma once

#define MOVENEXT_COMPILED_ELSEWHERE
