#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "base/value.hpp"

namespace weir {

/// A view of values stored part by part, so that a loop touches only the parts that it needs.
struct Cells {
  Tag* tags = nullptr;
  std::uint64_t* bits = nullptr;
  std::uint32_t* sizes = nullptr;

  [[nodiscard]] Value operator[](std::size_t at) const { return {bits[at], sizes[at], tags[at]}; }

  void set(std::size_t at, Value value) const {
    tags[at] = value.tag;
    bits[at] = value.bits;
    sizes[at] = value.size;
  }
};

/// The memory behind Cells. Loops that yield booleans write only the tags, and the other parts stay zero.
class CellBuffer {
 public:
  /// Room for `count` values. Growing keeps the values but ends earlier views.
  Cells reserve(std::size_t count) {
    if (count > tags_.size()) {
      tags_.resize(count);
      bits_.resize(count);
      sizes_.resize(count);
    }
    return {tags_.data(), bits_.data(), sizes_.data()};
  }

 private:
  std::vector<Tag> tags_;
  std::vector<std::uint64_t> bits_;
  std::vector<std::uint32_t> sizes_;
};

/// The cells of one column in a batch: one for each row or, with `codes`, a dictionary that rows point into.
struct Column {
  Cells cells;
  const std::uint32_t* codes = nullptr;
  std::size_t dictionary_size = 0;
  /// Stays the same from batch to batch for as long as the dictionary does.
  std::uint64_t dictionary_id = 0;

  [[nodiscard]] Value operator[](std::size_t row) const { return cells[codes == nullptr ? row : codes[row]]; }

  static std::uint64_t new_dictionary_id() {
    static std::atomic<std::uint64_t> last;
    return ++last;
  }
};

/// Consecutive rows of a table. Text points into the reader's buffers.
struct Batch {
  std::size_t size = 0;
  /// How many rows of the table come before these.
  std::uint64_t first_row = 0;
  /// By position in the schema. Only the columns that the scan asked for are filled.
  std::vector<Column> columns;
};

}  // namespace weir
