#pragma once

#include "table/cell.hpp"
#include "table/sink.hpp"

// A typed format needs one type for each column, and text or computed numbers have none until every cell is seen.

namespace weir {

/// Finds the narrowest type that holds every cell of a column without loss: integer, real, date, boolean, else
/// text.
class TypeFit {
 public:
  explicit TypeFit(const Field& field) : reader_(field) {}

  /// Whether the column's type can be known only from its cells.
  [[nodiscard]] static bool is_needed(const Field& field);

  void add(Value cell);
  void merge(const TypeFit& other);
  /// The field with that type as both `type` and `kind`. Its cells must then be passed through
  /// CellReader::meaning(), or through cell_text() if the type is text.
  [[nodiscard]] Field fitted() const;

 private:
  CellReader reader_;
  Arena arena_;
  unsigned seen_ = 0;
};

/// A sink that opens `typed` with fitted and distinctly named columns. If a fit is needed, it holds the rows until
/// then.
[[nodiscard]] std::unique_ptr<Sink> fit_types(Schema schema, const SinkOpener& typed);

/// The same columns, with "_2" and so on added to repeated names.
[[nodiscard]] Schema with_distinct_names(Schema schema);

}  // namespace weir
