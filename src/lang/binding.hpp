#pragma once

#include <optional>
#include <string>

#include "table/schema.hpp"

namespace weir {

/// What a name in a rule or program stands for.
struct NameBinding {
  std::string name;
  std::string column;
  /// In place of a column: a value, written as a cell would hold it.
  std::optional<std::string> constant;
  /// What the column or constant is read as. kAny takes it as it is.
  Type type = Type::kAny;
};

}  // namespace weir
