#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "base/arena.hpp"
#include "base/date.hpp"
#include "base/number.hpp"

// The cell that a value of a typed format becomes.

namespace weir {

inline Value real_cell(double x) { return std::isnan(x) ? Value::missing("NaN") : Value::real(x); }

/// `text` must be valid UTF-8.
inline Value text_cell(std::string_view text) { return text.empty() ? Value::missing("") : Value::text(text); }

/// `ticks` since 1970, of which there are `per_second` in a second. What 64 bits cannot hold becomes their limit.
inline Value timestamp_cell(std::int64_t ticks, std::int64_t per_second) {
  if (per_second > kMicrosPerSecond) return Value::date((ticks / 1000) - (ticks % 1000 < 0 ? 1 : 0));
  std::int64_t micros = 0;
  if (__builtin_mul_overflow(ticks, kMicrosPerSecond / per_second, &micros))
    micros = ticks < 0 ? INT64_MIN : INT64_MAX;
  return Value::date(micros);
}

inline Value day_cell(std::int32_t days) { return timestamp_cell(std::int64_t{days} * 86'400, 1); }

[[nodiscard]] Value long_decimal_cell(std::int64_t units, int scale, Arena& arena);

/// units / 10^scale.
[[nodiscard]] inline Value decimal_cell(std::int64_t units, int scale, Arena& arena) {
  constexpr std::int64_t kFifteenDigits = 1'000'000'000'000'000;
  if (scale == 0) return Value::integer(units);
  if (scale < 0 || scale > 15 || units <= -kFifteenDigits || units >= kFifteenDigits)
    return long_decimal_cell(units, scale, arena);
  return Value::real(static_cast<double>(units) / kPowersOfTen[static_cast<std::size_t>(scale)]);
}
/// The same, with the units in big-endian two's complement.
[[nodiscard]] Value decimal_cell(std::string_view units, int scale, Arena& arena);

/// Bytes as their text if they are UTF-8, and otherwise as `\x` and hexadecimal digits.
[[nodiscard]] Value binary_cell(std::string_view bytes, Arena& arena);
/// The bytes that binary_cell() gave this text for.
[[nodiscard]] std::string_view cell_bytes(std::string_view text, Arena& arena);

}  // namespace weir
