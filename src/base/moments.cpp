#include "base/moments.hpp"

#include <cmath>

namespace weir {

void Moments::add_squares(ExactSum::Term term, std::uint64_t weight) {
  BinarySum weighted;
  weighted.add(term.billionths, weight, 0);
  squares_.add(weighted, term.billionths, 2 * term.exponent);
}

void Moments::merge(const Moments& other) {
  count_ += other.count_;
  sum_.merge(other.sum_);
  squares_.add(other.squares_, 1, 0);
}

std::optional<double> Moments::mean() const {
  if (count_ == 0) return std::nullopt;
  const double mean = sum_.mean(count_);
  return std::isnan(mean) ? std::nullopt : std::optional(mean);
}

std::optional<double> Moments::stddev() const {
  if (count_ < 2 || !sum_.is_finite()) return std::nullopt;
  BinarySum spread;
  spread.add(squares_, count_, 0);
  spread.subtract_square(sum_.billionths());
  return static_cast<double>(std::sqrt(spread.rounded() / count_ / (count_ - 1)) / ExactSum::kBillion);
}

}  // namespace weir
