#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "functions/function.hpp"

namespace weir {

/// The functions that describe a whole table or group.
inline constexpr std::string_view kAggregateFamily = "Aggregates";

/// Every function, operator and method, in the order of the reference.
[[nodiscard]] std::span<const Function> all_functions();

/// The overloads of a lower-case name, the preferred one first; none if there is no such function.
[[nodiscard]] std::span<const Function> find_function(std::string_view name);

/// The function that converts a value of any type to `type`. For kAny, it gives a cell's meaning.
[[nodiscard]] const Function& conversion_to(Type type);

/// Whether `function` is one that conversion_to() returns.
[[nodiscard]] bool is_conversion(const Function& function);

}  // namespace weir
