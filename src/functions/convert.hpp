#pragma once

#include <compare>
#include <optional>

#include "base/arena.hpp"
#include "table/schema.hpp"

namespace weir {

/// EEL's conversion of a computed value. NULL and blank text give NULL; what does not convert gives kUnreadable.
[[nodiscard]] Value convert(Value value, Type type, Arena& arena);

/// The type of a value that is no fault.
[[nodiscard]] Type type_of(Value value);

/// The type in which EEL compares values of these two types.
[[nodiscard]] Type comparison_type(Type a, Type b);

/// Compares two values of any types as EEL does; nothing if either is NULL or does not convert.
[[nodiscard]] std::optional<std::weak_ordering> compare_values(Value a, Value b, Arena& arena);

}  // namespace weir
