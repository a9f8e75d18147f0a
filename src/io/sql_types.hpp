#pragma once

#include <string>
#include <string_view>

// Drivers refuse some types and garble others: an infinite date becomes a random one, a UUID raw bytes.

namespace weir {

/// An expression that the driver gives faithfully.
struct Selection {
  std::string sql;
  /// It gives text, which spells numbers.
  bool spells_numbers = false;
};

/// `type` is the database's own name for that of `column`.
[[nodiscard]] Selection select_postgres(const std::string& column, std::string_view type);
[[nodiscard]] Selection select_duckdb(const std::string& column, std::string_view type);

/// A query in brackets, to select from.
[[nodiscard]] std::string subquery(std::string_view sql);

}  // namespace weir
