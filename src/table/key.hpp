#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "table/cell.hpp"
#include "table/rows.hpp"

// A key is the packed values of its parts, each in a form in which equal values have equal bytes.

namespace weir {

[[nodiscard]] std::uint64_t hash_key(std::string_view key);

void add_long_number_to_key(Bytes& key, Value number);

/// Appends one part: a cell's meaning, or a computed value.
inline void add_to_key(Bytes& key, Value part) {
  if (part.tag == Tag::kText) {
    key.add(part);
  } else if (part.tag == Tag::kReal && std::abs(part.as_real()) <= kExactIntegers) {
    const auto whole = static_cast<std::int64_t>(part.as_real());
    key.add(static_cast<double>(whole) == part.as_real() ? Value::integer(whole) : part);
  } else if (part.tag == Tag::kReal || part.tag == Tag::kDecimal) {
    add_long_number_to_key(key, part);
  } else {
    key.add(part.is_null() ? Value{} : part);
  }
}

/// What a cell means as part of a key within its own table. Where the table leaves that open, its text serves.
[[nodiscard]] inline Value key_part(CellReader& reader, Value cell, Arena& arena) {
  const Value meant = reader.meaning(cell, arena);
  return meant.tag == Tag::kError ? cell : meant;
}

}  // namespace weir
