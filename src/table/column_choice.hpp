#pragma once

#include <string>
#include <utility>
#include <vector>

#include "table/sink.hpp"

namespace weir {

/// Which columns an output keeps, and what it calls them. By default, all as they are.
struct ColumnChoice {
  std::vector<std::string> keep;
  std::vector<std::string> drop;
  /// Old and new names. `keep` and `drop` use the old ones.
  std::vector<std::pair<std::string, std::string>> rename;
  /// The columns come as `keep` lists them, not as the table has them.
  bool orders = false;

  /// Reduces `schema` to the chosen columns, and returns where each was. A name that fits none is an Error.
  std::vector<std::size_t> apply(Schema& schema) const;
};

/// An opener that passes the chosen columns on to `open`.
[[nodiscard]] SinkOpener choose_columns(ColumnChoice choice, SinkOpener open);

}  // namespace weir
