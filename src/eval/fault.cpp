#include "eval/fault.hpp"

#include <fmt/format.h>

namespace weir {

std::string describe_failed_conversion(const Expr& conversion) {
  if (conversion.function->info.name == " to whole")
    return fmt::format("{} is not a whole number", conversion.span.text());
  // A date is turned into a number by way of being read as a date.
  const Type type = conversion.arguments[0].meaning() == Type::kDate ? Type::kDate : conversion.type;
  return fmt::format("{} is not a {}", conversion.span.text(), is_numeric(type) ? "number" : type_name(type));
}

Fault fault_at(const Expr& origin, Value value) {
  return {origin.span,
          value.tag == Tag::kError ? std::string(value.as_text()) : describe_failed_conversion(origin)};
}

}  // namespace weir
