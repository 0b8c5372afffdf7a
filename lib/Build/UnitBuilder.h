#pragma once

#include "Analysis/AnalysedFile.h"

namespace movenext {

/// Builds the unit's functions and regions. A function that cannot be built has no body.
void buildUnit(AnalysedFile &File, bool FindsFlow);

} // namespace movenext
