#pragma once

#include <string>

#include "lang/program.hpp"

namespace weir {

/// Why an evaluation gave kUnreadable or kError, and where.
struct Fault {
  Span span;
  std::string message;
};

/// "Age is not a number", for a conversion that failed.
[[nodiscard]] std::string describe_failed_conversion(const Expr& conversion);

/// The Fault of the call `origin`, whose arguments were sound and whose result was `value`.
[[nodiscard]] Fault fault_at(const Expr& origin, Value value);

}  // namespace weir
