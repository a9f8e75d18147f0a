#pragma once

#include <vector>

#include "table/sink.hpp"
#include "table/source.hpp"

namespace weir {

struct SortColumn {
  std::size_t column = 0;
  bool descends = false;
};

/// Writes the rows of `table` to `sink` in order, by DuckDB; rows that tie keep their order, and with `first_only`
/// only the first of them stays. Missing values are the lowest, and cells that do not fit their column's kind the
/// highest. Text goes by character code. The sink is not finished.
ReadSummary sort_rows(const Source& table, const std::vector<SortColumn>& order, bool first_only,
                      const Resources& resources, Sink& sink);

}  // namespace weir
