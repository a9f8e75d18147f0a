#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/value.hpp"

// Reading, printing and comparing numbers without blurring them. A "number" is a Value whose tag is_number().

namespace weir {

/// Every integer up to this size is exact as a double.
inline constexpr std::int64_t kExactIntegers = std::int64_t{1} << 53;

/// The powers of ten that a double holds exactly.
inline constexpr auto kPowersOfTen = [] {
  std::array<double, 23> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

[[nodiscard]] Value parse_long_number(std::string_view text);

/// Reads a sign, digits, a point and an exponent, with white space around; NULL for anything else.
/// A kDecimal result points into `text`.
[[nodiscard]] inline Value parse_number(std::string_view text) {
  // Up to 8 digits and a point are read as one word, without a loop whose length could not be predicted.

  if (text.empty() || text.size() > 8) return parse_long_number(text);
  const std::size_t padding = 8 * (8 - text.size());
  std::uint64_t digits = right_aligned_word(text) ^ (std::uint64_t{0x3030303030303030} << padding);
  const std::uint64_t others = (digits | (digits + 0x7676767676767676)) & 0x8080808080808080;
  const auto whole = [&digits] {
    digits = ((digits * 10) + (digits >> 8)) & 0x00FF00FF00FF00FF;
    digits = ((digits * 100) + (digits >> 16)) & 0x0000FFFF0000FFFF;
    return static_cast<std::int64_t>(((digits * 10'000) + (digits >> 32)) & 0xFFFFFFFF);
  };
  if (others == 0) return Value::integer(whole());
  const int point = std::countr_zero(others) - 7;
  if ((others & (others - 1)) != 0 || ((digits >> point) & 0xFF) != ('.' ^ '0') || text.size() == 1)
    return parse_long_number(text);
  const std::uint64_t before_point = (std::uint64_t{1} << point) - 1;
  digits = ((digits & before_point) << 8) | (digits & (~before_point << 8));
  return Value::real(static_cast<double>(whole()) / kPowersOfTen[static_cast<std::size_t>(7 - (point / 8))]);
}

[[nodiscard]] double decimal_to_double(std::string_view text);

/// The nearest double.
[[nodiscard]] inline double to_double(Value number) {
  if (number.tag == Tag::kReal) return number.as_real();
  return number.tag == Tag::kInteger ? static_cast<double>(number.as_integer())
                                     : decimal_to_double(number.as_text());
}

/// Whether to_double() loses nothing.
[[nodiscard]] inline bool fits_double(Value number) {
  return number.tag == Tag::kReal ||
         (number.tag == Tag::kInteger && number.bits + kExactIntegers <= 2 * kExactIntegers);
}

/// The number without its fraction, if that fits 64 bits.
[[nodiscard]] std::optional<std::int64_t> truncate_number(Value number);

/// The double that stands for the same decimal as `x` does: 0.1f gives 0.1.
[[nodiscard]] double widen_float(float x);

/// A number as significant digits and a power of ten: 1200.5 is "12005" and -1. Zero has no digits.
struct Digits {
  bool negative = false;
  std::string digits;
  std::int64_t exponent = 0;

  /// `number` must be finite.
  static Digits of(Value number);
  /// Text that parse_number() reads back as this number; the same for equal numbers.
  [[nodiscard]] std::string text() const;
  bool operator==(const Digits&) const = default;
};

[[nodiscard]] std::weak_ordering compare_long_numbers(Value a, Value b);

/// Exact for any two numbers.
[[nodiscard]] inline std::weak_ordering compare_numbers(Value a, Value b) {
  if (a.tag == Tag::kInteger && b.tag == Tag::kInteger) return a.as_integer() <=> b.as_integer();
  if (!fits_double(a) || !fits_double(b)) return compare_long_numbers(a, b);
  const double x = to_double(a);
  const double y = to_double(b);
  if (x < y) return std::weak_ordering::less;
  return x > y ? std::weak_ordering::greater : std::weak_ordering::equivalent;
}

/// Appends text that reads back as exactly this number. Whole values have no ".0".
void append_number(std::string& out, Value number);

/// As append_number(), but a real shows 15 significant digits at most.
void append_rounded_number(std::string& out, Value number);

}  // namespace weir
