#include "base/arithmetic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/number.hpp"

namespace weir {
namespace {

__extension__ using Wide = __int128;

/// The largest exact power of ten that keeps `size` below 10^15, or 0 if `size` is not below it.
double grid_scale(double size) {
  if (!(size < 1e15)) return 0;
  // log10(2) is about 1233 / 4096; the estimate is at most one too high.
  const auto binary_exponent = static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52) - 1023;
  const auto index = static_cast<std::size_t>(std::clamp(14 - ((binary_exponent * 1233) >> 12), 0, 22));
  return size * kPowersOfTen[index] < 1e15 ? kPowersOfTen[index] : kPowersOfTen[index - 1];
}

/// Two amounts as whole multiples of 1 / scale, on which double arithmetic is exact.
struct Grid {
  double a;
  double b;
  double scale;

  static std::optional<Grid> of(double a, double b) {
    const double scale = grid_scale(std::max(std::abs(a), std::abs(b)));
    if (scale == 0) return std::nullopt;
    const Grid grid{nearest_whole(a * scale), nearest_whole(b * scale), scale};
    return grid.a / scale == a && grid.b / scale == b ? std::optional(grid) : std::nullopt;
  }
};

/// The 15-digit decimal next to `x` if only the rounding of one operation and its operands lies between them.
double snap(double x) {
  const double scale = grid_scale(std::abs(x));
  if (scale == 0) return x;
  const double snapped = nearest_whole(x * scale) / scale;
  return std::abs(snapped - x) <= std::abs(x) * 0x1p-51 ? snapped : x;
}

/// units × 10^exponent, for numbers too long for a double.
struct Fixed {
  static constexpr std::int64_t kDigits = 37;
  Wide units = 0;
  std::int64_t exponent = 0;

  static std::optional<Fixed> of(const Digits& number, std::int64_t exponent) {
    if (std::ssize(number.digits) + number.exponent - exponent > kDigits) return std::nullopt;
    Wide units = 0;
    for (const char digit : number.digits) units = (units * 10) + (digit - '0');
    for (std::int64_t zeros = number.exponent - exponent; zeros > 0; --zeros) units *= 10;
    return Fixed{number.negative ? -units : units, exponent};
  }

  [[nodiscard]] Value value(Arena& arena) const {
    const std::string text = fmt::format("{}e{}", units, exponent);
    return arena.keep(parse_number(Digits::of(Value::with_text(Tag::kDecimal, text)).text()));
  }
};

/// Both numbers in the same unit, if either needs it and both fit.
std::optional<std::pair<Fixed, Fixed>> align_long(Value a, Value b) {
  if ((fits_double(a) && fits_double(b)) || std::isinf(to_double(a)) || std::isinf(to_double(b)))
    return std::nullopt;
  const Digits left = Digits::of(a);
  const Digits right = Digits::of(b);
  const std::int64_t exponent = std::min({left.exponent, right.exponent, std::int64_t{0}});
  const auto x = Fixed::of(left, exponent);
  const auto y = Fixed::of(right, exponent);
  return x && y ? std::optional(std::pair(*x, *y)) : std::nullopt;
}

Value round_digits(Digits number, std::int64_t places, Rounding rounding, Arena& arena) {
  const std::int64_t kept = std::ssize(number.digits) + number.exponent + places;
  bool grows = (rounding == Rounding::kUp) != number.negative;
  if (rounding == Rounding::kHalfAwayFromZero)
    grows = kept >= 0 && number.digits[static_cast<std::size_t>(kept)] >= '5';
  number.digits = "0" + number.digits.substr(0, static_cast<std::size_t>(std::max<std::int64_t>(kept, 0)));
  for (auto digit = number.digits.rbegin(); grows; ++digit) {
    grows = *digit == '9';
    *digit = grows ? '0' : static_cast<char>(*digit + 1);
  }
  number.exponent = -places;
  return arena.keep(parse_number(number.text()));
}

}  // namespace

double add_reals(double a, double b) {
  const auto grid = Grid::of(a, b);
  return grid ? (grid->a + grid->b) / grid->scale : a + b;
}

double multiply_reals(double a, double b) { return snap(a * b); }

Value add_mixed(Value a, Value b, Arena& arena) {
  if (const auto pair = align_long(a, b))
    return Fixed{pair->first.units + pair->second.units, pair->first.exponent}.value(arena);
  return real_or_null(add_reals(to_double(a), to_double(b)));
}

Value multiply_mixed(Value a, Value b, Arena& arena) {
  if (const auto pair = align_long(a, b)) {
    Wide product = 0;
    if (!__builtin_mul_overflow(pair->first.units, pair->second.units, &product)) {
      return Fixed{product, 2 * pair->first.exponent}.value(arena);
    }
  }
  return real_or_null(multiply_reals(to_double(a), to_double(b)));
}

Value negate(Value number, Arena& arena) {
  if (number.tag == Tag::kReal) return Value::real(-number.as_real());
  if (number.tag == Tag::kInteger)
    return number.as_integer() == INT64_MIN ? Value{} : Value::integer(-number.as_integer());
  Digits digits = Digits::of(number);
  digits.negative = !digits.negative;
  return arena.keep(parse_number(digits.text()));
}

Value absolute(Value number, Arena& arena) {
  if (number.tag == Tag::kReal) return Value::real(std::abs(number.as_real()));
  return compare_numbers(number, Value::integer(0)) < 0 ? negate(number, arena) : number;
}

Value divide(Value a, Value b) {
  const double x = to_double(a);
  const double y = to_double(b);
  if (both_integers(a, b)) return real_or_null(x / y);
  const auto grid = Grid::of(x, y);
  return real_or_null(grid ? grid->a / grid->b : snap(x / y));
}

Value remainder_mixed(Value a, Value b, Arena& arena) {
  const Value dividend = round_number(a, 0, Rounding::kDown, arena);
  const auto divisor = truncate_number(round_number(b, 0, Rounding::kDown, arena));
  if (!divisor || *divisor == 0 || (a.tag == Tag::kReal && std::isinf(a.as_real()))) return {};
  if (const auto n = truncate_number(dividend))
    return remainder(Value::integer(*n), Value::integer(*divisor), arena);
  // Long division, so that a check digit such as an IBAN's `% 97` works at any length.
  Digits number = Digits::of(dividend);
  number.digits.append(static_cast<std::size_t>(number.exponent), '0');
  Wide rest = 0;
  for (const char digit : number.digits) rest = ((rest * 10) + (digit - '0')) % *divisor;
  return Value::integer(static_cast<std::int64_t>(number.negative ? -rest : rest));
}

Value round_number(Value number, std::int64_t places, Rounding rounding, Arena& arena) {
  places = std::clamp<std::int64_t>(places, -400, 400);
  if (number.tag == Tag::kInteger && places >= 0) return number;
  if (number.tag == Tag::kReal) {
    const double x = number.as_real();
    if (std::isinf(x)) return number;
    if (places >= 0 && places < std::ssize(kPowersOfTen)) {
      const double scale = kPowersOfTen[static_cast<std::size_t>(places)];
      const double scaled = places == 0 ? x : multiply_reals(x, scale);
      if (std::abs(scaled) < 1e14) {
        if (rounding == Rounding::kHalfAwayFromZero) return Value::real(std::round(scaled) / scale);
        return Value::real((rounding == Rounding::kUp ? std::ceil(scaled) : std::floor(scaled)) / scale);
      }
    }
  }
  const Digits digits = Digits::of(number);
  return digits.digits.empty() || digits.exponent >= -places ? number
                                                             : round_digits(digits, places, rounding, arena);
}

}  // namespace weir
