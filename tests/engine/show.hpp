#pragma once

#include <string>

#include "table/cell.hpp"

namespace weir {

/// Text that is the same for two values exactly if they mean the same.
inline std::string show(Value value) {
  if (value.is_null()) return "null";
  if (is_fault(value.tag)) return value.tag == Tag::kError ? "error" : "unreadable";
  if (is_number(value.tag)) return Digits::of(value).text();
  return (value.tag == Tag::kText ? "'" : "") + cell_text(value, {});
}

}  // namespace weir
