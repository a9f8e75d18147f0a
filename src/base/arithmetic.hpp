#pragma once

#include <cmath>
#include <cstdint>

#include "base/arena.hpp"
#include "base/number.hpp"

// Arithmetic that gives the decimal answer on amounts of up to 15 significant digits: 0.1 + 0.2 is 0.3.
// Sums and differences of longer decimals are exact up to 37 digits. Operands are numbers. A result that does not
// exist (integer overflow, division by zero) is NULL. A kDecimal result lives in the arena.

namespace weir {

/// As std::rint() below 2^51, which without SSE4 is a library call.
[[nodiscard]] inline double nearest_whole(double x) { return (x + 0x1.8p52) - 0x1.8p52; }

[[nodiscard]] double add_reals(double a, double b);
[[nodiscard]] double multiply_reals(double a, double b);
[[nodiscard]] Value add_mixed(Value a, Value b, Arena& arena);
[[nodiscard]] Value multiply_mixed(Value a, Value b, Arena& arena);
[[nodiscard]] Value negate(Value number, Arena& arena);
[[nodiscard]] Value absolute(Value number, Arena& arena);
[[nodiscard]] Value divide(Value a, Value b);
[[nodiscard]] Value remainder_mixed(Value a, Value b, Arena& arena);

[[nodiscard]] inline Value real_or_null(double x) { return std::isfinite(x) ? Value::real(x) : Value{}; }
[[nodiscard]] inline bool both_fit_doubles(Value a, Value b) { return fits_double(a) && fits_double(b); }
[[nodiscard]] inline bool both_integers(Value a, Value b) {
  return a.tag == Tag::kInteger && b.tag == Tag::kInteger;
}

[[nodiscard]] inline Value add(Value a, Value b, Arena& arena) {
  if (!both_integers(a, b))
    return both_fit_doubles(a, b) ? real_or_null(add_reals(to_double(a), to_double(b))) : add_mixed(a, b, arena);
  std::int64_t sum = 0;
  return __builtin_add_overflow(a.as_integer(), b.as_integer(), &sum) ? Value{} : Value::integer(sum);
}

[[nodiscard]] inline Value subtract(Value a, Value b, Arena& arena) {
  if (!both_integers(a, b)) {
    if (both_fit_doubles(a, b)) return real_or_null(add_reals(to_double(a), -to_double(b)));
    const Value opposite = negate(b, arena);
    return opposite.is_null() ? opposite : add_mixed(a, opposite, arena);
  }
  std::int64_t difference = 0;
  return __builtin_sub_overflow(a.as_integer(), b.as_integer(), &difference) ? Value{}
                                                                             : Value::integer(difference);
}

[[nodiscard]] inline Value multiply(Value a, Value b, Arena& arena) {
  if (!both_integers(a, b))
    return both_fit_doubles(a, b) ? real_or_null(multiply_reals(to_double(a), to_double(b)))
                                  : multiply_mixed(a, b, arena);
  std::int64_t product = 0;
  return __builtin_mul_overflow(a.as_integer(), b.as_integer(), &product) ? Value{} : Value::integer(product);
}

/// Floors both operands first. The result has the sign of `a`.
[[nodiscard]] inline Value remainder(Value a, Value b, Arena& arena) {
  if (!both_integers(a, b)) return remainder_mixed(a, b, arena);
  if (b.as_integer() == 0) return {};
  return Value::integer(b.as_integer() == -1 ? 0 : a.as_integer() % b.as_integer());
}

enum class Rounding : std::uint8_t { kDown, kUp, kHalfAwayFromZero };

/// Rounds the decimal that `number` stands for, so 2.675 to two places is 2.68. Negative places round left of the
/// point.
[[nodiscard]] Value round_number(Value number, std::int64_t places, Rounding rounding, Arena& arena);

}  // namespace weir
