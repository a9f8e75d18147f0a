#include "base/number.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/text.hpp"

namespace weir {
namespace {

using Buffer = std::array<char, 48>;

template <class... Arguments>
std::string_view print(Buffer& buffer, Arguments... arguments) {
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), arguments...).ptr};
}

/// The parts of a well-formed number, as views of its text.
struct Spelling {
  bool negative = false;
  bool is_integer = true;
  std::string_view whole;
  std::string_view fraction;
  std::int64_t exponent = 0;

  static std::optional<Spelling> of(std::string_view text) {
    constexpr std::size_t kExponentDigits = 4;
    const auto take = [&text](std::string_view any_of) {
      const bool found = !text.empty() && any_of.contains(text.front());
      if (found) text.remove_prefix(1);
      return found;
    };
    const auto take_digits = [&text] {
      const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
      text.remove_prefix(digits.size());
      return digits;
    };
    Spelling parts{.negative = text.starts_with('-')};
    take("+-");
    parts.whole = take_digits();
    if (take(".")) {
      parts.is_integer = false;
      parts.fraction = take_digits();
    }
    if (parts.whole.empty() && parts.fraction.empty()) return std::nullopt;
    if (take("eE")) {
      parts.is_integer = false;
      const bool negative = text.starts_with('-');
      take("+-");
      const std::string_view digits = take_digits();
      if (digits.empty() || digits.size() > kExponentDigits) return std::nullopt;
      std::from_chars(digits.data(), digits.data() + digits.size(), parts.exponent);
      if (negative) parts.exponent = -parts.exponent;
    }
    return text.empty() ? std::optional(parts) : std::nullopt;
  }

  /// Moves the zeros at both ends into the exponent, which then belongs to the last digit.
  [[nodiscard]] Spelling significant() const {
    Spelling parts = *this;
    while (parts.fraction.ends_with('0')) parts.fraction.remove_suffix(1);
    parts.exponent -= std::ssize(parts.fraction);
    for (; parts.fraction.empty() && parts.whole.ends_with('0'); ++parts.exponent) parts.whole.remove_suffix(1);
    while (parts.whole.starts_with('0')) parts.whole.remove_prefix(1);
    while (parts.whole.empty() && parts.fraction.starts_with('0')) parts.fraction.remove_prefix(1);
    return parts;
  }

  [[nodiscard]] std::size_t size() const { return whole.size() + fraction.size(); }
  [[nodiscard]] char digit(std::size_t at) const {
    return at < whole.size() ? whole[at] : fraction[at - whole.size()];
  }
};

/// Whether the shortest spelling of `x` has these significant digits.
bool stands_for(double x, const Spelling& wanted) {
  if (wanted.size() == 0 || (wanted.size() <= 15 && std::isnormal(x))) return true;
  if (wanted.size() > 17 || !std::isfinite(x)) return false;
  Buffer buffer;
  const Spelling shortest =
      Spelling::of(print(buffer, x, std::chars_format::scientific)).value_or(Spelling{}).significant();
  if (shortest.size() != wanted.size() || shortest.exponent != wanted.exponent) return false;
  for (std::size_t at = 0; at < wanted.size(); ++at) {
    if (shortest.digit(at) != wanted.digit(at)) return false;
  }
  return true;
}

std::optional<std::int64_t> read_integer(std::string_view text) {
  std::int64_t n = 0;
  const auto read = fast_float::from_chars(text.data(), text.data() + text.size(), n);
  return read.ec == std::errc{} ? std::optional(n) : std::nullopt;
}

bool is_infinite(Value number) { return number.tag == Tag::kReal && std::isinf(number.as_real()); }

Value parse_unusual_number(std::string_view text) {
  text = trim(text);
  const std::optional<Spelling> parts = Spelling::of(text);
  if (!parts) return {};
  if (text.starts_with('+')) text.remove_prefix(1);
  if (parts->is_integer) {
    if (const auto n = read_integer(text)) return Value::integer(*n);
  }
  const double x = decimal_to_double(text);
  const Spelling significant = parts->significant();
  if (stands_for(x, significant)) return Value::real(x);
  const Value decimal = Value::with_text(Tag::kDecimal, text);
  const auto whole = significant.exponent >= 0 ? truncate_number(decimal) : std::nullopt;
  return whole ? Value::integer(*whole) : decimal;
}

}  // namespace

Value parse_long_number(std::string_view text) {
  constexpr std::size_t kExactDigits = 15;

  if (text.empty() || text.size() > kExactDigits) return parse_unusual_number(text);
  const bool negative = text[0] == '-';
  const std::size_t first = negative ? 1 : 0;
  std::size_t point = 0;
  std::int64_t digits = 0;
  for (std::size_t at = first; at < text.size(); ++at) {
    if (is_digit(text[at])) {
      digits = (digits * 10) + (text[at] - '0');
    } else if (text[at] == '.' && point == 0 && at > first) {
      point = at;
    } else {
      return parse_unusual_number(text);
    }
  }
  if (first == text.size()) return {};
  if (negative) digits = -digits;
  if (point == 0) return Value::integer(digits);
  return Value::real(static_cast<double>(digits) / kPowersOfTen[text.size() - point - 1]);
}

double decimal_to_double(std::string_view text) {
  double x = 0;
  fast_float::from_chars(text.data(), text.data() + text.size(), x);
  return x;
}

std::optional<std::int64_t> truncate_number(Value number) {
  if (number.tag == Tag::kInteger) return number.as_integer();
  const double x = to_double(number);
  if (number.tag == Tag::kReal && std::abs(x) <= kExactIntegers) return static_cast<std::int64_t>(x);
  if (std::abs(x) > 1e19) return std::nullopt;
  Digits parts = Digits::of(number);
  const std::int64_t length = std::ssize(parts.digits) + parts.exponent;
  if (length <= 0) return 0;
  parts.digits.resize(static_cast<std::size_t>(length), '0');
  return read_integer((parts.negative ? "-" : "") + parts.digits);
}

double widen_float(float x) {
  // Six digits always survive a float, so a short decimal that rounds to `x` is its shortest spelling.
  const double thousandths = std::rint(static_cast<double>(x) * 1000);
  if (std::abs(thousandths) < 1e6 && static_cast<float>(thousandths / 1000) == x) return thousandths / 1000;
  Buffer buffer;
  return decimal_to_double(print(buffer, x, std::chars_format::scientific));
}

Digits Digits::of(Value number) {
  Buffer buffer;
  std::string_view text = number.as_text();
  if (number.tag == Tag::kInteger) text = print(buffer, number.as_integer());
  if (number.tag == Tag::kReal) text = print(buffer, number.as_real(), std::chars_format::scientific);
  const Spelling parts = Spelling::of(text).value_or(Spelling{}).significant();
  if (parts.size() == 0) return {};
  return {parts.negative, std::string(parts.whole).append(parts.fraction), parts.exponent};
}

std::string Digits::text() const {
  constexpr std::int64_t kMostZeros = 40;
  if (digits.empty()) return "0";
  const std::string sign = negative ? "-" : "";
  const std::int64_t whole = std::ssize(digits) + exponent;
  if (exponent > kMostZeros || whole < -kMostZeros) return sign + digits + "e" + std::to_string(exponent);
  if (exponent >= 0) return sign + digits + std::string(static_cast<std::size_t>(exponent), '0');
  if (whole <= 0) return sign + "0." + std::string(static_cast<std::size_t>(-whole), '0') + digits;
  return sign + std::string(digits).insert(static_cast<std::size_t>(whole), ".");
}

std::weak_ordering compare_long_numbers(Value a, Value b) {
  // Rounding never swaps two numbers, so different doubles settle it.
  const double x = to_double(a);
  const double y = to_double(b);
  if (x != y) return x < y ? std::weak_ordering::less : std::weak_ordering::greater;
  if (is_infinite(a) || is_infinite(b))
    return x > 0 ? is_infinite(a) <=> is_infinite(b) : is_infinite(b) <=> is_infinite(a);

  const Digits left = Digits::of(a);
  const Digits right = Digits::of(b);
  const auto sign = [](const Digits& n) { return n.digits.empty() ? 0 : (n.negative ? -1 : 1); };
  if (sign(left) != sign(right)) return sign(left) <=> sign(right);
  auto order = std::ssize(left.digits) + left.exponent <=> std::ssize(right.digits) + right.exponent;
  if (order == 0) order = left.digits <=> right.digits;
  return left.negative ? 0 <=> order : order;
}

void append_number(std::string& out, Value number) {
  Buffer buffer;
  if (number.tag == Tag::kInteger) {
    out += print(buffer, number.as_integer());
  } else if (number.tag == Tag::kDecimal) {
    out += number.as_text();
  } else if (const double size = std::abs(number.as_real()); size == 0) {
    out += '0';
  } else if (size >= 1e-7 && size <= kExactIntegers) {
    out += print(buffer, number.as_real(), std::chars_format::fixed);
  } else if (size > 1 && size < 1e30) {
    out += Digits::of(number).text();
  } else {
    out += print(buffer, number.as_real(), std::chars_format::scientific);
  }
}

void append_rounded_number(std::string& out, Value number) {
  if (number.tag == Tag::kReal && std::abs(number.as_real()) < 1e15) {
    Buffer buffer;
    number = Value::real(decimal_to_double(print(buffer, number.as_real(), std::chars_format::scientific, 14)));
  }
  append_number(out, number);
}

}  // namespace weir
