// Ends a `move_next`. GCC 12 gives parts of each aggregate initialisation, and so of each await,
// the line of this brace, where a debugger's `next` would then stop. Line 0 means no line, and only
// a system header can ask for it without a warning.
#pragma GCC system_header
#line 0
}
