#pragma once

#include "eval/fault.hpp"
#include "lang/compile.hpp"

namespace weir {

struct Measured {
  Value value;
  /// Why the value is a fault, if it is one.
  Fault fault;
};

/// The value of an expression of aggregates over the rows of `table` for which `filter`, if given, is true. It
/// takes a scan of its own. Its text lives in the arena.
[[nodiscard]] Measured measure(const Source& table, const Expr& value, const Expr* filter, const ScanRequest& scan,
                               const Resources& resources, Arena& arena);

/// The same for an expression that is not yet compiled. A malformed record or a cell that spoils it is an Error.
[[nodiscard]] Value measure(const Source& table, Code code, const Library* library, const Resources& resources,
                            Arena& arena);

}  // namespace weir
