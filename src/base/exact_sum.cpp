#include "base/exact_sum.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/arithmetic.hpp"

namespace weir {

ExactSum::Term ExactSum::admit(Value number) {
  if (number.tag == Tag::kDecimal) {
    Digits amount = Digits::of(number);
    if (amount.exponent >= -9 && std::ssize(amount.digits) + amount.exponent <= 22) {
      amount.digits.append(static_cast<std::size_t>(amount.exponent + 9), '0');
      Wide units = 0;
      for (const char digit : amount.digits) units = (units * 10) + (digit - '0');
      return {amount.negative ? -units : units};
    }
  }
  const double x = to_double(number);
  std::size_t places = 9;
  while (places > 0 && std::abs(x) * kPowersOfTen[places] >= 1e15) --places;
  if (const double units = nearest_whole(x * kPowersOfTen[places]);
      std::abs(x) < 1e15 && units / kPowersOfTen[places] == x) {
    return {Wide{static_cast<std::int64_t>(units)} * static_cast<std::int64_t>(kPowersOfTen[9 - places])};
  }
  has_only_amounts_ = false;
  if (std::isinf(x)) {
    (x < 0 ? has_lowest_ : has_highest_) = true;
    return {};
  }
  int exponent = 0;
  const auto mantissa = static_cast<std::int64_t>(std::frexp(x, &exponent) * 0x1p53);
  return {Wide{mantissa} * kBillion, exponent - 53};
}

void ExactSum::merge(const ExactSum& other) {
  billionths_.add(other.billionths_, 1, 0);
  has_only_amounts_ &= other.has_only_amounts_;
  has_highest_ |= other.has_highest_;
  has_lowest_ |= other.has_lowest_;
}

Value ExactSum::value(Arena& arena) const {
  if (!is_finite())
    return has_highest_ && has_lowest_ ? Value{} : Value::real(has_highest_ ? HUGE_VAL : -HUGE_VAL);
  const std::optional<Wide> units = has_only_amounts_ ? billionths_.whole() : std::nullopt;
  if (!units) return Value::real(multiply_reals(static_cast<double>(billionths_.rounded() / kBillion), 1));
  const auto narrow = static_cast<std::int64_t>(*units);
  if (narrow == *units && narrow % kBillion == 0) return Value::integer(narrow / kBillion);
  if (const std::int64_t fourth_places = narrow / 100'000; narrow == *units && narrow % 100'000 == 0)
    return Value::real(static_cast<double>(fourth_places) / 1e4);
  const std::string text = fmt::format("{}e-9", *units);
  return arena.keep(parse_number(Digits::of(Value::with_text(Tag::kDecimal, text)).text()));
}

double ExactSum::mean(std::uint64_t count) const {
  Arena arena;
  const Value sum = value(arena);
  if (sum.is_null()) return NAN;
  if (!is_finite()) return sum.as_real();
  const Value quotient = divide(sum, Value::integer(static_cast<std::int64_t>(count)));
  // The sum may be too large for a double where the mean is not.
  return quotient.is_null() ? static_cast<double>(billionths_.rounded() / kBillion / count) : to_double(quotient);
}

}  // namespace weir
