#pragma once

#include "llvm/ADT/Twine.h"
#include "llvm/Support/raw_ostream.h"

#include <string>
#include <vector>

namespace movenext {

/// Columns of text for a terminal. A column of numbers is aligned to the right.
class Table {
public:
  using Row = std::vector<std::string>;

  explicit Table(Row Headings) : Rows{std::move(Headings)} {}

  void add(Row Cells) { Rows.push_back(std::move(Cells)); }
  /// Prints a blank line, the title and the rows; or nothing, if there are no rows.
  void print(const llvm::Twine &Title, llvm::raw_ostream &Out) const;

private:
  std::vector<Row> Rows;
};

} // namespace movenext
