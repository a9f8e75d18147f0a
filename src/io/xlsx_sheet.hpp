#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "io/xlsx_workbook.hpp"
#include "table/chunk_store.hpp"

namespace weir {

struct SheetRow {
  std::size_t number = 0;
  /// By column, counted from 1. Each is text, NULL, or kError for a formula that has no saved result.
  std::vector<Value> cells;

  [[nodiscard]] Value operator[](std::size_t column) const {
    return column < cells.size() ? cells[column] : Value{};
  }
};

/// The rows of a sheet that hold something within a range. Beyond a small, fixed amount of memory they live in a
/// temporary file.
///
/// A row whose only content is one empty inline string is among them, with no values. As `"",,,` does in a text
/// file, that tells a row of missing values from a blank one.
class SheetRows {
 public:
  SheetRows(ZipReader& zip, const Workbook& book, const Workbook::Sheet& sheet, const CellRange& range);

  /// Visits the rows from the top until `visit` returns false. A row lives until the next.
  void for_each(const std::function<bool(const SheetRow&)>& visit) const;
  /// The numbers of the rows, ascending.
  [[nodiscard]] const std::vector<std::uint32_t>& numbers() const { return numbers_; }
  /// The first and last columns that hold something in or below a row. The last is 0 if none does.
  [[nodiscard]] std::pair<std::size_t, std::size_t> columns_from(std::size_t row) const;

 private:
  class Parser;

  ChunkStore store_{std::size_t{4} << 20};
  std::vector<Chunk> chunks_;
  std::vector<std::uint32_t> numbers_;
  /// For each column, the last row that has something in it.
  std::vector<std::size_t> last_rows_;
};

/// Reads only as far as the first value.
[[nodiscard]] bool holds_data(ZipReader& zip, const Workbook::Sheet& sheet);

}  // namespace weir
