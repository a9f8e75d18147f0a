#pragma once

#include <readstat.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "base/error.hpp"

// ReadStat's C callbacks as C++ that may throw.

namespace weir {

/// The bytes that ReadStat is shown in place of a file, for one parse.
class SasView {
 public:
  virtual ~SasView() = default;
  [[nodiscard]] virtual std::uint64_t size() const = 0;
  /// Fills `into`, which ends within size().
  virtual void read(std::uint64_t offset, std::span<char> into) = 0;
  /// Call once for each row, as ReadStat starts to report it.
  [[nodiscard]] virtual bool next_row_is_deleted() { return false; }
  /// Call after the last row. Throws if ReadStat, which trusts the count that a file states, stopped too soon.
  virtual void finish() {}
};

/// Text reaches these in the file's encoding. Without `value`, the parse ends after the last variable.
struct SasHandlers {
  std::function<void(readstat_metadata_t&)> metadata;
  /// Returns whether the variable's values are wanted.
  std::function<bool(readstat_variable_t&)> variable;
  std::function<void(std::size_t column, const readstat_value_t&)> value;
};

using ReadStatFormat = readstat_error_t (*)(readstat_parser_t*, const char*, void*);

/// Runs `readstat_parse_xport` or the like. What the view or a handler throws comes out here.
[[nodiscard]] readstat_error_t parse_with_readstat(ReadStatFormat parse, SasView& view,
                                                   const SasHandlers& handlers);

[[nodiscard]] inline Error damaged_sas_file(const std::string& name, const std::string& reason) {
  return Error(name + " is damaged or cut short: " + reason, "copy it again, in binary mode");
}

}  // namespace weir
