// Every name of the runtime that the output uses, other than the members of builders, awaiters and
// turns. Those are the protocol that docs/runtime.md describes.
#pragma once

#include <string>

namespace movenext::runtime {

// In the namespace `movenext`, since every reader of the output meets them.
inline const std::string AwaiterFor = "movenext::awaiter_for";
inline const std::string BuilderFor = "movenext::builder_for";
inline const std::string FusedAwaiter = "movenext::fused_awaiter";
inline const std::string MachinePlace = "movenext::machine_place";
inline const std::string MainBuilder = "movenext::main_builder";
inline const std::string RunningMachine = "movenext::running_machine";
inline const std::string StartsOnTheStack = "movenext::starts_on_the_stack";
inline const std::string UnevaluatedAwait = "movenext::unevaluated_await";

// In `movenext::gen`.
inline const std::string Absent = "movenext::gen::absent";
inline const std::string Allocation = "movenext::gen::allocation";
inline const std::string AnyDisposable = "movenext::gen::any_disposable";
inline const std::string AnyObject = "movenext::gen::any_object";
inline const std::string Arrow = "movenext::gen::arrow";
inline const std::string At = "movenext::gen::at";
inline const std::string AtMostFrames = "movenext::gen::at_most_frames";
inline const std::string BackingArray = "movenext::gen::backing_array";
inline const std::string BaseCase = "movenext::gen::base_case";
inline const std::string BeginOf = "movenext::gen::begin_of";
inline const std::string BoundAs = "movenext::gen::bound_as";
inline const std::string BuiltElements = "movenext::gen::built_elements";
inline const std::string CallLast = "movenext::gen::call_last";
inline const std::string CaptureList = "movenext::gen::capture_list";
inline const std::string CaptureOwner = "movenext::gen::capture_owner";
inline const std::string Captured = "movenext::gen::captured";
inline const std::string Cell = "movenext::gen::cell";
inline const std::string CellType = "movenext::gen::cell_type";
inline const std::string Companion = "movenext::gen::companion";
inline const std::string ConstLike = "movenext::gen::const_like";
inline const std::string Constant = "movenext::gen::constant";
inline const std::string CopyOfArray = "movenext::gen::copy_of_array";
inline const std::string DirectCall = "movenext::gen::direct_call";
inline const std::string Dispose = "movenext::gen::dispose";
inline const std::string DisposeIfAny = "movenext::gen::dispose_if_any";
inline const std::string Edition = "movenext::gen::edition";
inline const std::string Element = "movenext::gen::element";
inline const std::string ElementT = "movenext::gen::element_t";
inline const std::string EndOf = "movenext::gen::end_of";
inline const std::string ErrorPointer = "movenext::gen::error_ptr";
inline const std::string Expand = "movenext::gen::expand";
inline const std::string Fails = "movenext::gen::fails";
inline const std::string FileKey = "movenext::gen::file_key";
inline const std::string Found = "movenext::gen::found";
inline const std::string Frames = "movenext::gen::frames";
inline const std::string GroupWait = "movenext::gen::group_wait";
inline const std::string HasBaseCases = "movenext::gen::has_base_cases";
inline const std::string Job = "movenext::gen::job";
inline const std::string Join = "movenext::gen::join";
inline const std::string ListOver = "movenext::gen::list_over";
inline const std::string MachineFor = "movenext::gen::machine_for";
inline const std::string MemberOf = "movenext::gen::member_of";
inline const std::string Moved = "movenext::gen::moved";
inline const std::string Note = "movenext::gen::note";
inline const std::string ObjectCopy = "movenext::gen::object_copy";
inline const std::string Offer = "movenext::gen::offer";
inline const std::string OnStackWith = "movenext::gen::on_stack_with";
inline const std::string OutOfReach = "movenext::gen::out_of_reach";
inline const std::string OwnerWatch = "movenext::gen::owner_watch";
inline const std::string Parameter = "movenext::gen::parameter";
inline const std::string PartOwner = "movenext::gen::part_owner";
inline const std::string PartialResultsOf = "movenext::gen::partial_results_of";
inline const std::string Pass = "movenext::gen::pass";
inline const std::string PendingResult = "movenext::gen::pending_result";
inline const std::string PointerTo = "movenext::gen::pointer_to";
inline const std::string Probed = "movenext::gen::probed";
inline const std::string Reaches = "movenext::gen::reaches";
inline const std::string ReferenceSlot = "movenext::gen::reference_slot";
inline const std::string ReturnedBy = "movenext::gen::returned_by";
inline const std::string ScalarSlot = "movenext::gen::scalar_slot";
inline const std::string ScopeGuard = "movenext::gen::scope_guard";
inline const std::string ShareCaptures = "movenext::gen::share_captures";
inline const std::string Slot = "movenext::gen::slot";
inline const std::string StartOnce = "movenext::gen::start_once";
inline const std::string TakePack = "movenext::gen::take_pack";
inline const std::string TurnFor = "movenext::gen::turn_for";
inline const std::string UncancellableTask = "movenext::gen::use_uncancellable_task";
inline const std::string WithPack = "movenext::gen::with_pack";

// Macros.
inline const std::string BeginIgnoring = "MOVENEXT_BEGIN_IGNORING";
inline const std::string BeginMachine = "MOVENEXT_BEGIN_MACHINE";
inline const std::string BeginUnpacked = "MOVENEXT_BEGIN_UNPACKED";
inline const std::string EndIgnoring = "MOVENEXT_END_IGNORING";
inline const std::string EndMachine = "MOVENEXT_END_MACHINE";
inline const std::string EndUnpacked = "MOVENEXT_END_UNPACKED";
inline const std::string FileIsLowered = "MOVENEXT_FILE_IS_LOWERED";
inline const std::string Inline = "MOVENEXT_INLINE";
inline const std::string JoinNames = "MOVENEXT_JOIN";
inline const std::string NumberOf = "MOVENEXT_NUMBER_OF";
inline const std::string RequireLoweredFile = "MOVENEXT_REQUIRE_LOWERED_FILE";
inline const std::string Throw = "MOVENEXT_THROW";
inline const std::string Unreachable = "MOVENEXT_UNREACHABLE";

// The member of a machine that a backtrace calls.
inline const std::string PlaceFunction = "movenext_place";

// The member of a machine that says whether it can start on the stack after all.
inline const std::string StartCondition = "movenext_start";

// The members of a machine that give its static memory, and its name for when that runs out.
inline const std::string FramesAlias = "movenext_frames";
inline const std::string NameFunction = "movenext_name";

// Begins a file that leaves the runtime's shared functions to another.
inline const std::string CompiledElsewhereHeader = "<movenext/gen/compiled_elsewhere.hpp>";

// Only traced output has these.
inline const std::string TraceHeader = "<movenext/gen/trace.hpp>";
inline const std::string TraceAt = "movenext::trace::at";
inline const std::string TraceCall = "movenext::trace::call";
inline const std::string TraceStep = "movenext::trace::step";
inline const std::string TraceWatch = "movenext::trace::watch";

} // namespace movenext::runtime
