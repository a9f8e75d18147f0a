#pragma once

#include <optional>
#include <string>
#include <vector>

#include "table/source.hpp"

namespace weir {

struct ColumnReading {
  std::string name;
  std::string kind;
  /// How the format holds the cells: "text", "integer", "decimal(9, 2)" and so on.
  std::string storage;
  /// For numbers kept as text: "point", "comma" or "open".
  std::optional<std::string> decimal_mark;
  /// For dates kept as text that need one: "day first", "month first", "open" or the user's pattern.
  std::optional<std::string> date_order;
  /// No value was seen, so the kind is a guess.
  bool is_blank = false;
  /// The first few different cells, as the table has them.
  std::vector<std::string> examples;
};

struct Inspection {
  std::string name;
  /// If the format tells, or the table is short.
  std::optional<std::uint64_t> rows;
  std::vector<Finding> findings;
  std::vector<ColumnReading> columns;
};

/// Reads the start of a table, and goes on only where that leaves a column's kind or date order unsettled.
[[nodiscard]] Inspection inspect_table(const Source& table);

}  // namespace weir
