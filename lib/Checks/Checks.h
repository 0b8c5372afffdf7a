// The checks, each in the file of its name. Those that take a Body are run on each function of the
// main file: on a template's instantiations, or on the template itself if it has none.
#pragma once

#include "Library.h"
#include "Program.h"

namespace movenext {

/// Rewords or hides those of Clang's errors that show how the tool parses.
void rewordClangErrors(Program &P);
/// Call last. Shows a follow-on error for each function in which no other error explains it.
void settleFollowOns(Program &P);

// What errors have done to the tree; see Damage.cpp.
/// Adds the place of each error so far to `ParsedFile::Faults`.
void markErrors(AnalysedFile &File, const FindingLog &Findings);
/// The same, and marks the functions whose trees lack parts, or cannot be built.
void markDamage(Program &P);
/// Whether the type, or what it refers to, has an error in its definition.
bool isBroken(clang::QualType Type);
/// Whether the function names the variable in code that an error has spoilt.
bool hasLostUse(const Program &P, const Body &Function, const clang::ValueDecl &Var);

// What the language refuses.
void checkPlacement(Program &P);
void checkAsyncSignature(Program &P, const Body &Function);
void checkUnusableDisposal(Program &P, const Body &Function);
void checkMisplacedEmit(Program &P, const Body &Function);
void checkMisplacedFrames(Program &P, const Body &Function);
void checkHiddenTemporary(AnalysedFile &File);

// Errors.
void checkDanglingReference(Program &P, const Body &Function);
void checkLockAcrossAwait(Program &P, const Body &Function);

// Warnings.
void checkDiscardedTask(Program &P, const Body &Function);
void checkUnusedTask(Program &P, const Body &Function);
void checkMissedDisposal(Program &P, const Body &Function);
void checkAsyncWithoutAwait(Program &P, const Body &Function);
void checkAsyncVoidLambda(Program &P, const Body &Function);
void checkCallbackDropsTask(Program &P, const Body &Function);
void checkAsyncVoidException(Program &P, const Body &Function);
void checkBlockingCall(Program &P, const Body &Function);
void checkTaskOutlivesLocal(Program &P);
void checkThreadLocalAcrossAwait(Program &P, const Body &Function);

// Remarks.
void checkTailAwait(Program &P, const Body &Function);
void checkRunWrapper(Program &P, const Body &Function);
void checkLargeFrame(Program &P, const Body &Function);

/// The text of the error for an await on a value of this type.
std::string whyNotAwaitable(Program &P, clang::QualType Type);

/// Whether it is an async lambda with no `-> R`.
bool lacksReturnType(const Body &Function);

} // namespace movenext
