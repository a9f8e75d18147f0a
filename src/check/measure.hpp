#pragma once

#include "lang/compile.hpp"

namespace weir {

/// The value of an expression of aggregates over the rows of `table` for which `filter`, if given, is true. It
/// takes a scan of its own. A cell that spoils it is a CodeError. Its text lives in the arena.
[[nodiscard]] Value measure(const Source& table, const Expr& value, const Expr* filter,
                            std::vector<std::size_t> columns, const Resources& resources, Arena& arena);

/// The same for an expression that is not yet compiled.
[[nodiscard]] Value measure(const Source& table, Code code, const Library* library, const Resources& resources,
                            Arena& arena);

}  // namespace weir
