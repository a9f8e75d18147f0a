#pragma once

#include <string>
#include <vector>

#include "table/sink.hpp"
#include "table/source.hpp"

// For both, a malformed record is an Error.

namespace weir {

struct IdCounts {
  std::uint64_t rows = 0;
  /// IDs that several rows have.
  std::uint64_t duplicates = 0;
  /// Rows in which some part of the ID is NULL or blank. They are not compared.
  std::uint64_t missing = 0;
};

/// Writes each repeated ID as its first row spells it, with its `occurrence`, in the order of those rows.
[[nodiscard]] IdCounts find_repeated_ids(const Source& table, const std::vector<std::string>& names,
                                         const SinkOpener& output, const Resources& resources);

/// Writes the table with a last column `name`, which it must not have: the rows' numbers from 1, or random UUIDs.
/// Returns the number of rows.
std::uint64_t add_ids(const Source& table, const std::string& name, bool are_uuids, const SinkOpener& output,
                      const Resources& resources);

}  // namespace weir
