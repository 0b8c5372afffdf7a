#include "Rewrites.h"

namespace movenext {
using ir::NoToken, ir::Text, ir::TokenIndex, ir::TokenRange;

void Rewrites::replace(TokenRange Range, Text With) {
  Edit &Change = edit(Range.First);
  Change.Instead = std::move(With);
  Change.Last = Range.Last;
}

void Rewrites::addHole(TokenRange Range, std::function<Text()> Build) {
  Holes[Range.First].push_back({Range.Last, std::move(Build), std::nullopt});
}

void Rewrites::removeHole(TokenIndex First) {
  if (std::vector<Hole> &Stack = Holes[First]; !Stack.empty()) Stack.pop_back();
}

const Rewrites::Edit *Rewrites::find(TokenIndex Index) const {
  if (const auto Found = Edits.find(Index); Found != Edits.end()) return &Found->second;
  return Outer ? Outer->find(Index) : nullptr;
}

TokenIndex Rewrites::append(TokenIndex Index, TokenIndex Limit, Text &Result) {
  const auto Stack = Holes.find(Index);
  if (Stack != Holes.end() && !Stack->second.empty() && Stack->second.back().Last <= Limit) {
    Hole Newest = std::move(Stack->second.back());
    Stack->second.pop_back();
    if (!Newest.Built) Newest.Built = Newest.Build();
    Result += *Newest.Built;
    return Stack->second.emplace_back(std::move(Newest)).Last;
  }

  const Edit *Change = find(Index);
  if (!Change) {
    Result += Text::token(Index);
    return Index;
  }
  Result += Change->Before + Change->Instead.value_or(Text::token(Index)) + Change->After;
  return Change->Last == NoToken ? Index : Change->Last;
}

Text Rewrites::text(TokenRange Range, llvm::ArrayRef<TokenRange> Operands) {
  llvm::SmallDenseMap<TokenIndex, unsigned> OperandAt;
  for (const auto &[Number, Operand] : llvm::enumerate(Operands))
    if (Operand.First != NoToken) OperandAt[Operand.First] = static_cast<unsigned>(Number);

  Text Result;
  if (Range.First == NoToken || Range.Last == NoToken) return Result;
  bool NeedsGap = false; // Not at the start, nor after something that was removed.
  for (TokenIndex Index = Range.First; Index <= Range.Last; ++Index) {
    if (NeedsGap) Result += Text::gap(Index);
    const size_t Size = Result.Pieces.size();
    if (const auto Operand = OperandAt.find(Index); Operand != OperandAt.end()) {
      Result += Text::operand(Operand->second);
      Index = Operands[Operand->second].Last;
    } else {
      Index = append(Index, Range.Last, Result);
    }
    NeedsGap = Result.Pieces.size() != Size;
  }
  return Result;
}

} // namespace movenext
