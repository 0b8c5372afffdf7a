// The lowering, as passes over the tree. Each leaves a function that `printBody` can show.
#pragma once

#include "movenext/IR/Function.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace movenext {

/// Moves each caller below the callees that it fuses, or else gives the call an obstacle. Returns
/// the functions in an order that has those callees first.
std::vector<ir::Function *> arrangeFunctions(ir::Unit &Input);

/// Takes each await out of the header of its loop.
void lowerLoops(ir::Function &Fn);

/// Decides how `this` and an async lambda's captures reach the machine.
void lowerCaptures(ir::Function &Fn);

/// Gives each variable with `dispose_async` a `[[finally]]` that awaits it.
void addDisposals(ir::Function &Fn);

/// Makes the function wait for each of its task groups when it is abandoned too.
void addGroupWaits(ir::Function &Fn);

/// Moves each `[[finally]]`, and each handler that awaits, out of its `try`.
void lowerHandlers(ir::Function &Fn);

/// Picks the slot that holds each reference, should it become a field.
void chooseStorage(ir::Function &Fn);

/// Gives each await a statement of its own, storing what was evaluated before it in temporaries.
void spillAwaits(ir::Function &Fn);

/// Decides which variables become fields, and names them and their types.
void hoistVariables(ir::Function &Fn);

/// Lets each lambda reach the fields that it names.
void bindClosures(ir::Function &Fn);

/// Embeds the machine of each directly awaited callee in its caller's.
void fuseCalls(ir::Function &Fn);

/// Adds the macros by which a header offers a companion, and by which a caller does without one.
void defineCompanionMacros(ir::Function &Fn);

/// Settles how the type of each field is written.
void settleDeclarations(ir::Function &Fn);

/// Numbers the awaits, and adds the guards, scopes and switches that let `move_next` resume.
void buildStates(ir::Function &Fn);

/// Lets the awaits of a function that forks run their jobs in place.
void addJoins(ir::Function &Fn);

/// Decides where the body, and that of each fused callee, is worth a copy.
void tuneMachine(ir::Function &Fn, bool Compact);

/// Without a heap, lets each awaited call that is not fused borrow memory if it finds no frame.
void letCalleesBorrow(ir::Function &Fn);

/// Without a heap, settles how many static frames each function has.
void countFrames(ir::Unit &Input);

/// Gives each way of lowering an inline function or a template symbols of its own.
void nameEditions(llvm::ArrayRef<ir::Function *> CalleesFirst);

struct LoweringOptions {
  bool Fusion = true;
  bool Compact = false; ///< Copy bodies only in the functions that are marked hot.
};

/// Is shown each function as the frontend built it, under the name "tree", and after each pass
/// that works on one function.
using PassObserver = llvm::function_ref<void(llvm::StringRef Pass, const ir::Function &)>;

/// Runs every pass on every function. What cannot be lowered is left in `Function::Errors`.
void lower(ir::Unit &Input, const LoweringOptions &Options, PassObserver AfterPass = {});

} // namespace movenext
