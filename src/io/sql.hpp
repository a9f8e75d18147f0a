#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "table/source.hpp"

namespace weir {

using NamedTables = std::vector<std::pair<std::string, const Source*>>;

/// Runs DuckDB SQL over tables that weir has read; it can reach nothing else. The result can be scanned once.
/// `read` gets what reading each table found.
[[nodiscard]] std::unique_ptr<Source> run_sql(const std::string& sql, const NamedTables& tables,
                                              const Resources& resources, std::vector<TableSummary>& read);

}  // namespace weir
