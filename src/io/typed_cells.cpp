#include "io/typed_cells.hpp"

#include <arrow/util/decimal.h>
#include <fmt/format.h>

#include <array>
#include <charconv>

#include "base/text.hpp"
#include "io/arrow_status.hpp"

namespace weir {
namespace {

constexpr std::string_view kHexPrefix = "\\x";

Value widest_decimal_cell(const arrow::Decimal256& units, int scale, Arena& arena) {
  const std::string text = fmt::format("{}e{}", units.ToIntegerString(), -scale);
  return arena.keep(parse_number(Digits::of(Value::with_text(Tag::kDecimal, text)).text()));
}

}  // namespace

Value long_decimal_cell(std::int64_t units, int scale, Arena& arena) {
  return widest_decimal_cell(units, scale, arena);
}

Value decimal_cell(std::string_view units, int scale, Arena& arena) {
  if (units.empty()) throw ArrowFailure("a decimal has no digits");
  const char sign = static_cast<signed char>(units[0]) < 0 ? '\xFF' : '\0';
  while (units.size() > 8 && units[0] == sign && (units[1] ^ sign) >= 0) units.remove_prefix(1);
  if (units.size() > 8) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(units.data());
    return widest_decimal_cell(
        require(arrow::Decimal256::FromBigEndian(bytes, static_cast<std::int32_t>(units.size()))), scale, arena);
  }
  std::uint64_t word = sign == 0 ? 0 : UINT64_MAX;
  for (const char byte : units) word = (word << 8) | static_cast<unsigned char>(byte);
  return decimal_cell(static_cast<std::int64_t>(word), scale, arena);
}

Value binary_cell(std::string_view bytes, Arena& arena) {
  if (!bytes.starts_with(kHexPrefix) && !find_invalid_utf8(bytes)) return text_cell(bytes);
  char* const start = arena.allocate(kHexPrefix.size() + (2 * bytes.size()));
  char* out = copy_bytes(start, kHexPrefix);
  for (const char byte : bytes) out = fmt::format_to(out, "{:02x}", static_cast<unsigned char>(byte));
  return Value::text({start, out});
}

std::string_view cell_bytes(std::string_view text, Arena& arena) {
  if (!text.starts_with(kHexPrefix) || text.size() % 2 != 0) return text;
  char* const start = arena.allocate(text.size() / 2);
  char* out = start;
  for (const char* digits = text.data() + kHexPrefix.size(); digits != text.data() + text.size(); digits += 2) {
    unsigned char byte = 0;
    if (std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) return text;
    *out++ = static_cast<char>(byte);
  }
  return {start, out};
}

}  // namespace weir
