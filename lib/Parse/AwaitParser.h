// Adds `await` to Clang's grammar: `await e` is parsed as a unary expression, and becomes the call
// `movenext::detail::parsing_await(e)`, which covers the same tokens. Any of C++'s own prefix
// operators would have the right precedence too, but the operand's class could overload it.
#pragma once

#include "Clang.h"

namespace movenext {

/// Makes the parser that reads from `PP` understand what `markAwait` hands it. Call it once, during
/// the parse.
void installAwaitParser(clang::Preprocessor &PP);

/// Call when the parser is about to receive the `await` at this place as the keyword `operator`.
/// Queues the tokens that have to follow.
void markAwait(clang::Preprocessor &PP, clang::SourceLocation Await);

} // namespace movenext
