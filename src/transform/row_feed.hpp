#pragma once

#include <memory>
#include <vector>

#include "table/source.hpp"

namespace weir {

/// The rows of a table in the order in which a program is to see them.
class RowFeed {
 public:
  struct Rows {
    /// Null at the end.
    const Batch* batch = nullptr;
    /// For rows that were moved: each one's position in the table, and whether it is the first of its group.
    const std::uint64_t* positions = nullptr;
    const std::uint8_t* starts_group = nullptr;
  };

  virtual ~RowFeed() = default;
  /// The result lives until the next call.
  virtual Rows next() = 0;
  /// Call once next() has given the end.
  virtual ReadSummary summary() = 0;
};

/// Reads the table once, and then gives its groups in order of first appearance, each with its rows in table
/// order. Beyond 192 MiB the rows wait in a temporary file.
[[nodiscard]] std::unique_ptr<RowFeed> feed_by_group(const Source& table, const std::vector<std::size_t>& columns,
                                                     const std::vector<std::size_t>& key,
                                                     const Resources& resources);

[[nodiscard]] std::unique_ptr<RowFeed> feed_in_order(const Source& table, const std::vector<std::size_t>& columns,
                                                     const Resources& resources);

}  // namespace weir
