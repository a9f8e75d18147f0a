#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weir {

/// How many bad rows are tolerated: a count, or a percentage. By default, none.
struct Allowance {
  double amount = 0;
  bool is_percentage = false;

  /// Reads "10" or "0.5%".
  static Allowance parse(std::string_view text);

  [[nodiscard]] bool covers(std::uint64_t bad, std::uint64_t total) const;
  [[nodiscard]] std::string text() const;
};

}  // namespace weir
