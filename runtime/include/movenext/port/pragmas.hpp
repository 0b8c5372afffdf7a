// The pragmas that lowered code puts around a machine.
#pragma once

// Go around the fields, which need the alignment that they would have on the stack.
#define MOVENEXT_BEGIN_UNPACKED _Pragma("pack(push)") _Pragma("pack()")
#define MOVENEXT_END_UNPACKED _Pragma("pack(pop)")

#if defined(__GNUC__) || defined(__clang__)

// Silences what only the lowering gives cause for: captures repeat the names of the fields that
// they bind, a `decltype` repeats an expression with its side effects, a capture loses those of
// its initialiser, and a field has the type of a local, which may be private to its file, or a
// vector. An alias that is made for a lambda's sake may go unused.
#if defined(__clang__)
#define MOVENEXT_IGNORE_FIELD_TYPES                                                                \
  _Pragma("clang diagnostic ignored \"-Wunevaluated-expression\"")                                 \
      _Pragma("clang diagnostic ignored \"-Wunused-lambda-capture\"")
#elif __GNUC__ == 7 // It overlooks the uses in a discarded `if constexpr` too.
#define MOVENEXT_IGNORE_FIELD_TYPES                                                                \
  _Pragma("GCC diagnostic ignored \"-Wsubobject-linkage\"")                                        \
      _Pragma("GCC diagnostic ignored \"-Wignored-attributes\"")                                   \
          _Pragma("GCC diagnostic ignored \"-Wunused-but-set-variable\"")
#else
#define MOVENEXT_IGNORE_FIELD_TYPES                                                                \
  _Pragma("GCC diagnostic ignored \"-Wsubobject-linkage\"")                                        \
      _Pragma("GCC diagnostic ignored \"-Wignored-attributes\"")
#endif
#define MOVENEXT_BEGIN_MACHINE                                                                     \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"")                    \
      _Pragma("GCC diagnostic ignored \"-Wunused-local-typedefs\"") MOVENEXT_IGNORE_FIELD_TYPES
#define MOVENEXT_END_MACHINE _Pragma("GCC diagnostic pop")

// Go around what repeats the user's words, with each warning that the function ignores anywhere.
// That may be one that only the other compiler has.
#define MOVENEXT_BEGIN_IGNORING                                                                    \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wpragmas\"")                   \
      _Pragma("GCC diagnostic ignored \"-Wunknown-warning-option\"")
#define MOVENEXT_END_IGNORING _Pragma("GCC diagnostic pop")

#else

#define MOVENEXT_BEGIN_MACHINE
#define MOVENEXT_END_MACHINE
#define MOVENEXT_BEGIN_IGNORING
#define MOVENEXT_END_IGNORING

#endif

// Go around a template's friend that is meant not to be a template.
#if defined(__GNUC__) && !defined(__clang__)
#define MOVENEXT_BEGIN_PLAIN_FRIEND                                                                \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wnon-template-friend\"")
#define MOVENEXT_END_PLAIN_FRIEND _Pragma("GCC diagnostic pop")
#else
#define MOVENEXT_BEGIN_PLAIN_FRIEND
#define MOVENEXT_END_PLAIN_FRIEND
#endif
