#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/value.hpp"

// Reading, printing and comparing numbers without blurring them. A "number" is a Value whose tag is_number().

namespace weir {

/// Every integer up to this size is exact as a double.
inline constexpr std::int64_t kExactIntegers = std::int64_t{1} << 53;

[[nodiscard]] Value parse_unusual_number(std::string_view text);

/// Reads a sign, digits, a point and an exponent, with white space around; NULL for anything else.
/// A kDecimal result points into `text`.
[[nodiscard]] inline Value parse_number(std::string_view text) {
  constexpr std::size_t kExactDigits = 15;
  static constexpr double kScale[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                      1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  if (text.empty() || text.size() > kExactDigits) return parse_unusual_number(text);
  const bool negative = text[0] == '-';
  const std::size_t first = negative ? 1 : 0;
  std::size_t point = 0;
  std::int64_t digits = 0;
  for (std::size_t at = first; at < text.size(); ++at) {
    const auto digit = static_cast<unsigned char>(text[at] - '0');
    if (digit <= 9) {
      digits = (digits * 10) + digit;
    } else if (text[at] == '.' && point == 0 && at > first) {
      point = at;
    } else {
      return parse_unusual_number(text);
    }
  }
  if (first == text.size()) return {};
  if (negative) digits = -digits;
  if (point == 0) return Value::integer(digits);
  return Value::real(static_cast<double>(digits) / kScale[text.size() - point - 1]);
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
