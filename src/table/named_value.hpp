#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/value.hpp"
#include "table/schema.hpp"

namespace weir {

/// A cell, for showing.
struct NamedValue {
  std::string name;
  /// Nothing if it is missing.
  std::optional<std::string> text;
  bool is_text = false;

  static NamedValue of(std::string name, Value cell, const Field& field);
  /// "17", "'Bo'" or "missing".
  [[nodiscard]] std::string shown() const;
  /// "Age = 17", "Name = 'Bo'" or "Zip is missing".
  [[nodiscard]] std::string describe() const;
  bool operator==(const NamedValue&) const = default;
};

[[nodiscard]] std::string describe(const std::vector<NamedValue>& values);

}  // namespace weir
