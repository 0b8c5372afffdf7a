#include "Table.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Unicode.h"

namespace movenext {

static unsigned widthOf(llvm::StringRef Cell) {
  const int Columns = llvm::sys::unicode::columnWidthUTF8(Cell);
  return static_cast<unsigned>(Columns < 0 ? Cell.size() : Columns);
}

void Table::print(const llvm::Twine &Title, llvm::raw_ostream &Out) const {
  if (Rows.size() == 1) return;
  std::vector<unsigned> Widths(Rows.front().size());
  std::vector<bool> IsText(Widths.size());
  for (const Row &Cells : Rows)
    for (const auto &[Column, Cell] : llvm::enumerate(Cells)) {
      Widths[Column] = std::max(Widths[Column], widthOf(Cell));
      if (&Cells != &Rows.front() && !llvm::all_of(Cell, llvm::isDigit)) IsText[Column] = true;
    }

  Out << "\n  " << Title << "\n";
  for (const Row &Cells : Rows) {
    std::string Line = "  ";
    for (const auto &[Column, Cell] : llvm::enumerate(Cells)) {
      const std::string Padding(Widths[Column] - widthOf(Cell), ' ');
      Line += "  " + (IsText[Column] ? Cell + Padding : Padding + Cell);
    }
    Out << llvm::StringRef(Line).rtrim() << "\n";
  }
}

} // namespace movenext
