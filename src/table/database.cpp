#include "table/database.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "table/cell.hpp"

namespace weir {

std::string Database::literal(Value value) const {
  if (value.is_null()) return "NULL";
  const std::string text = cell_text(value, {});
  if (text.contains('\0')) throw Error("a parameter holds the character 0, which SQL text cannot");
  // Without the brackets, a negative number after a minus sign would start a comment.
  return is_number(value.tag) || is_boolean(value.tag) ? "(" + text + ")" : enclose(text, '\'');
}

}  // namespace weir
