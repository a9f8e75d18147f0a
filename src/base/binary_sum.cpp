#include "base/binary_sum.hpp"

#include <array>
#include <cmath>

namespace weir {
namespace {

__extension__ using Magnitude = unsigned __int128;

constexpr int kWordBits = 64;

std::array<std::uint64_t, 2> words_of(Magnitude n) {
  return {static_cast<std::uint64_t>(n), static_cast<std::uint64_t>(n >> kWordBits)};
}

Magnitude magnitude(Wide n) { return n < 0 ? -static_cast<Magnitude>(n) : static_cast<Magnitude>(n); }

}  // namespace

void BinarySum::add_word(std::uint64_t word, bool is_negative, int exponent) {
  if (word == 0) return;
  const int bin = exponent >> 6;
  if (bins_.empty()) first_bin_ = bin;
  if (bin < first_bin_) {
    bins_.insert(bins_.begin(), static_cast<std::size_t>(first_bin_ - bin), 0);
    first_bin_ = bin;
  }
  auto at = static_cast<std::size_t>(bin - first_bin_);
  if (at + 2 > bins_.size()) bins_.resize(at + 2);
  for (const Wide part : words_of(Magnitude{word} << (exponent & (kWordBits - 1))))
    bins_[at++] += is_negative ? -part : part;
}

void BinarySum::add_to_bins(Wide a, Wide b, int exponent) {
  const bool is_negative = (a < 0) != (b < 0);
  for (const std::uint64_t left : words_of(magnitude(a))) {
    int place = exponent;
    for (const std::uint64_t right : words_of(magnitude(b))) {
      const auto [low, high] = words_of(Magnitude{left} * right);
      add_word(low, is_negative, place);
      place += kWordBits;
      add_word(high, is_negative, place);
    }
    exponent += kWordBits;
  }
}

void BinarySum::add(const BinarySum& a, Wide b, int exponent) {
  add(a.near_, b, exponent);
  exponent += a.first_bin_ * kWordBits;
  for (const Wide bin : a.bins_) {
    add(bin, b, exponent);
    exponent += kWordBits;
  }
}

void BinarySum::subtract_square(const BinarySum& other) {
  for (const Limb& limb : other.limbs()) add(other, -limb.digit, limb.exponent);
}

std::vector<BinarySum::Limb> BinarySum::limbs() const {
  BinarySum all = *this;
  all.add_to_bins(near_, 1, 0);
  all.bins_.push_back(0);
  std::vector<Limb> limbs;
  // A borrow out of the top shows that the sum is negative; its opposite has none.
  for (const int sign : {1, -1}) {
    limbs.clear();
    Wide carry = 0;
    int exponent = all.first_bin_ * kWordBits;
    for (const Wide bin : all.bins_) {
      carry += sign * bin;
      if (const Wide digit = static_cast<std::uint64_t>(carry); digit != 0)
        limbs.push_back({sign * digit, exponent});
      carry >>= kWordBits;
      exponent += kWordBits;
    }
    if (carry == 0) break;
  }
  return limbs;
}

std::optional<Wide> BinarySum::whole() const {
  constexpr Magnitude kLimit = Magnitude{1} << 126;
  if (bins_.empty()) return magnitude(near_) < kLimit ? std::optional(near_) : std::nullopt;
  Wide sum = 0;
  for (const auto [digit, exponent] : limbs()) {
    if (exponent < 0 || exponent > kWordBits || magnitude(digit) >= (kLimit >> exponent)) return std::nullopt;
    sum += digit * (Wide{1} << exponent);
  }
  return sum;
}

long double BinarySum::rounded() const {
  long double sum = 0;
  for (const auto [digit, exponent] : limbs()) sum += std::ldexp(static_cast<long double>(digit), exponent);
  return sum;
}

}  // namespace weir
