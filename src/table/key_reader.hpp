#pragma once

#include <span>
#include <vector>

#include "table/key.hpp"
#include "table/key_index.hpp"
#include "table/source.hpp"

namespace weir {

/// Makes the keys that some columns give the rows of one table, for one thread.
class KeyReader {
 public:
  KeyReader(const Source& table, std::vector<std::size_t> columns);

  /// Lives until the next call.
  [[nodiscard]] std::string_view key(const Batch& batch, std::size_t row) {
    key_.clear();
    arena_.clear();
    for (std::size_t i = 0; i < columns_.size(); ++i)
      add_to_key(key_, key_part(readers_[i], batch.columns[columns_[i]][row], arena_));
    return key_.view();
  }

  /// The number that `groups` gives each row's key; the list lives until the next call. Pass the same index every
  /// time, and call forget() when it is cleared.
  std::span<const std::uint32_t> number_groups(const Batch& batch, KeyIndex& groups);
  void forget() { dictionary_id_ = 0; }

 private:
  std::vector<std::size_t> columns_;
  std::vector<CellReader> readers_;
  Bytes key_;
  Arena arena_;
  std::vector<std::uint32_t> numbers_;
  std::uint64_t dictionary_id_ = 0;
  std::vector<std::uint32_t> by_entry_;
};

}  // namespace weir
