#include "profile/distinct_sketch.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

namespace weir {

void DistinctSketch::add(std::span<const std::uint64_t> hashes) {
  const int bits = bits_;
  std::uint8_t* const registers = registers_.data();
  for (const std::uint64_t hash : hashes) {
    std::uint8_t& highest = registers[hash >> (64 - bits)];
    highest = static_cast<std::uint8_t>(std::max<int>(highest, std::countl_zero((hash << bits) | 1) + 1));
  }
}

void DistinctSketch::merge(const DistinctSketch& other) {
  for (std::size_t i = 0; i < registers_.size(); ++i) registers_[i] = std::max(registers_[i], other.registers_[i]);
}

// Ertl's estimator, whose term for the empty registers removes the bias of small counts.
double DistinctSketch::estimate() const {
  std::array<double, 65> with_rank{};
  for (const std::uint8_t rank : registers_) ++with_rank.at(rank);
  const auto size = static_cast<double>(registers_.size());
  if (with_rank[0] == size) return 0;
  double sum = 0;
  for (std::size_t rank = with_rank.size() - 1; rank > 0; --rank) sum = (sum + with_rank.at(rank)) / 2;
  double power = with_rank[0] / size;
  sum += with_rank[0];
  for (int step = 0; power > 0; ++step) {
    power *= power;
    sum += std::ldexp(size * power, step);
  }
  return size * size / (2 * std::numbers::ln2 * sum);
}

double DistinctSketch::error() const { return 1.04 / std::sqrt(registers_.size()); }

}  // namespace weir
