#pragma once

#include <algorithm>
#include <atomic>

#include "table/source.hpp"

namespace weir {

/// A scan of a table whose parts and rows are known beforehand.
class CountedScan : public Scan {
 public:
  CountedScan(std::size_t parts, std::uint64_t rows) : parts_(parts), rows_(rows) {}

  [[nodiscard]] std::optional<std::size_t> claim() {
    const std::size_t part = next_++;
    return part < parts_ ? std::optional(part) : std::nullopt;
  }

  [[nodiscard]] double progress() const override {
    return std::min(1.0, static_cast<double>(next_) / static_cast<double>(parts_ + 1));
  }
  [[nodiscard]] ReadSummary summary() override { return {.rows = rows_}; }

 private:
  std::size_t parts_;
  std::uint64_t rows_;
  std::atomic<std::size_t> next_ = 0;
};

}  // namespace weir
