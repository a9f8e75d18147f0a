#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace weir {

/// A HyperLogLog: estimates how many distinct hashes it was given, in 2^`bits` bytes.
class DistinctSketch {
 public:
  explicit DistinctSketch(int bits) : bits_(bits), registers_(std::size_t{1} << bits) {}

  void add(std::uint64_t hash) {
    const auto rank = static_cast<std::uint8_t>(std::countl_zero((hash << bits_) | 1) + 1);
    std::uint8_t& highest = registers_[hash >> (64 - bits_)];
    highest = std::max(highest, rank);
  }
  /// `other` must have as many bits.
  void merge(const DistinctSketch& other);

  [[nodiscard]] double estimate() const;
  /// The standard error, as a share of the estimate.
  [[nodiscard]] double error() const;

 private:
  int bits_;
  std::vector<std::uint8_t> registers_;
};

}  // namespace weir
