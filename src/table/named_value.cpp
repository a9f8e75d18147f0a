#include "table/named_value.hpp"

#include "base/text.hpp"
#include "table/cell.hpp"

namespace weir {

NamedValue NamedValue::of(std::string name, Value cell, const Field& field) {
  if (cell.is_null()) return {.name = std::move(name)};
  Arena arena;
  return {std::move(name), cell_text(cell, field), CellReader(field).meaning(cell, arena).tag == Tag::kText};
}

std::string NamedValue::shown() const { return text ? (is_text ? enclose(*text, '\'') : *text) : "missing"; }

std::string NamedValue::describe() const { return name + (text ? " = " : " is ") + shown(); }

std::string describe(const std::vector<NamedValue>& values) {
  std::string text;
  for (const NamedValue& value : values) text += (text.empty() ? "" : ", ") + value.describe();
  return text;
}

}  // namespace weir
