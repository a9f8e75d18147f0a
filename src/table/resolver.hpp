#pragma once

#include <string>
#include <string_view>

#include "table/source.hpp"

namespace weir {

/// A table that gives a value for each key.
struct LookupTable {
  const Source* table = nullptr;
  /// Empty for the first column, and for the first other one.
  std::string key;
  std::string value;
};

/// Finds the other tables that rules name. They live as long as it does. One that is unknown or cannot be opened
/// is an Error.
class Resolver {
 public:
  virtual ~Resolver() = default;
  [[nodiscard]] virtual const Source& table(std::string_view name) = 0;
  [[nodiscard]] virtual LookupTable lookup(std::string_view name) = 0;
};

}  // namespace weir
