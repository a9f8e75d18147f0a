#pragma once

#include <memory>
#include <string>
#include <vector>

#include "project/form.hpp"
#include "table/source.hpp"

// A table inside a published version. It has the keys `columns`, with all that decides what the cells mean, and
// `rows`, a block of text with a JSON list on each line.

namespace weir {

struct FrozenTable {
  /// The two keys, indented as in a definition.
  std::string yaml;
  std::uint64_t rows = 0;
};

/// Throws Error if the table has a malformed record, or is too large for a version.
[[nodiscard]] FrozenTable freeze_table(const Source& table, const std::vector<std::size_t>& columns,
                                       const Resources& resources);

/// The keys that read a frozen table into `table`, which messages will call `name`.
[[nodiscard]] Keys frozen_table_keys(const std::string& name, std::shared_ptr<const Source>& table);

}  // namespace weir
