#include "base/exact_sum.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/arithmetic.hpp"

namespace weir {
namespace {

constexpr std::size_t kFiniteBins = 64;
constexpr int kBinWidth = 32;

}  // namespace

void ExactSum::add_fraction(Value number) {
  if (number.tag == Tag::kDecimal) {
    Digits amount = Digits::of(number);
    if (amount.exponent >= -9 && std::ssize(amount.digits) + amount.exponent <= 22) {
      amount.digits.append(static_cast<std::size_t>(amount.exponent + 9), '0');
      Wide units = 0;
      for (const char digit : amount.digits) units = (units * 10) + (digit - '0');
      billionths_ += amount.negative ? -units : units;
      return;
    }
  }
  const double x = to_double(number);
  std::size_t places = 9;
  while (places > 0 && std::abs(x) * kPowersOfTen[places] >= 1e15) --places;
  if (const double units = nearest_whole(x * kPowersOfTen[places]);
      std::abs(x) < 1e15 && units / kPowersOfTen[places] == x) {
    billionths_ += Wide{static_cast<std::int64_t>(units)} * static_cast<std::int64_t>(kPowersOfTen[9 - places]);
    return;
  }
  bins_.resize(kFiniteBins + 2);
  if (std::isinf(x)) {
    ++bins_[kFiniteBins + (x < 0 ? 1 : 0)];
    return;
  }
  const auto bits = std::bit_cast<std::uint64_t>(x);
  const std::uint64_t exponent = (bits >> 52) & 0x7FF;
  const std::uint64_t fraction = bits & ((std::uint64_t{1} << 52) - 1);
  const Wide term = Wide{exponent == 0 ? fraction * 2 : fraction | (std::uint64_t{1} << 52)}
                    << (exponent % kBinWidth);
  bins_[exponent / kBinWidth] += x < 0 ? -term : term;
}

void ExactSum::merge(const ExactSum& other) {
  billionths_ += other.billionths_;
  if (!other.bins_.empty()) bins_.resize(other.bins_.size());
  for (std::size_t bin = 0; bin < other.bins_.size(); ++bin) bins_[bin] += other.bins_[bin];
}

Value ExactSum::value(Arena& arena) const {
  if (bins_.empty()) {
    const auto narrow = static_cast<std::int64_t>(billionths_);
    if (narrow == billionths_ && narrow % 1'000'000'000 == 0) return Value::integer(narrow / 1'000'000'000);
    if (narrow == billionths_ && narrow % 100'000 == 0)
      return Value::real(static_cast<double>(narrow / 100'000) / 1e4);
    const std::string text = fmt::format("{}e-9", billionths_);
    return arena.keep(parse_number(Digits::of(Value::with_text(Tag::kDecimal, text)).text()));
  }
  const bool has_highest = bins_[kFiniteBins] > 0;
  const bool has_lowest = bins_[kFiniteBins + 1] > 0;
  if (has_highest || has_lowest)
    return has_highest && has_lowest ? Value{} : Value::real(has_highest ? INFINITY : -INFINITY);
  long double sum = 0;
  for (std::size_t bin = kFiniteBins; bin-- > 0;)
    sum += std::ldexp(static_cast<long double>(bins_[bin]), (static_cast<int>(bin) * kBinWidth) - 1075);
  return Value::real(multiply_reals(static_cast<double>(sum + (static_cast<long double>(billionths_) / 1e9L)), 1));
}

double ExactSum::mean(std::uint64_t count) const {
  Arena arena;
  const Value sum = value(arena);
  if (sum.is_null()) return NAN;
  const Value quotient = divide(sum, Value::integer(static_cast<std::int64_t>(count)));
  return to_double(quotient.is_null() ? sum : quotient);
}

}  // namespace weir
