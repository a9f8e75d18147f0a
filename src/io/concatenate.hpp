#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "table/source.hpp"

namespace weir {

struct TablePiece {
  std::unique_ptr<Source> table;
  /// Columns that its path gives, as `year=2024` does. An empty value is missing.
  std::vector<std::pair<std::string, std::string>> partition;
};

/// The pieces one after another, as their readers found them. Columns match by name, and are missing where a piece
/// lacks them; one whose type differs between pieces becomes raw text.
[[nodiscard]] std::unique_ptr<Source> concatenate(std::string name, std::vector<TablePiece> pieces);

}  // namespace weir
