#pragma once

#include "FunctionContext.h"

namespace movenext {

/// Notes the scopes that the function is defined in.
void findScopes(FunctionContext &Context);

/// Works out how far down the definition could move. The signature must have been built.
void findLimit(FunctionContext &Context);

} // namespace movenext
