#pragma once

#include <vector>

#include "check/check.hpp"

// Rules and functions kept in tables, as PROC EEL keeps them.

namespace weir {

/// A check for each row of a table with the columns `rule_name` and `rule`. A true rule is a violation.
[[nodiscard]] std::vector<CheckSpec> read_rules(const Source& table);

/// A function for each row of a table with the columns `declaration` (name and return type) and `function` (the
/// body).
[[nodiscard]] Library read_functions(const Source& table);

}  // namespace weir
